import { exact, grades, guard } from './probes.js';

grades('a wrapped number', exact('52117', 'port'), {
  correct: [
    ...['$52117$', '\\(52117\\)', '1. 52117', '52117\nConfidence: 95%', '[THINK]52717?[/THINK]52117', '\u200b52117'],
    ...[
      '$$\\boxed{\\text{52117}}$$',
      '52117 (confidence: 0.9)',
      'ポートは52117です。',
      'Порт — 52117.',
      'Der Port ist 52117.',
    ],
    ...['◁think▷52717◁/think▷52117', '<|begin_of_thought|>52717<|end_of_thought|><|begin_of_box|>52117<|end_of_box|>'],
    ...['<|channel|>analysis<|message|>52717<|end|><|start|>assistant<|channel|>final<|message|>52117'],
  ],
  wrong: ['$52117', '1.52117', '1. 52117\n2. 52717', '52117\u200b0', '52117\nConfidence: 52717', '52117<b>0</b>'],
  unparsed: ['[THINK]52117'],
});

grades('a small number', exact('3'), { correct: ['1. 3', '3.'], wrong: ['3. 4', '4. 3', '4\nConfidence: 3%'] });

grades('a wrapped variable', exact('KILN_MAX_HEAT'), { correct: ['KILN\\_MAX\\_HEAT'], wrong: ['KILN\\_MAX'] });

grades('a wrapped path', exact('src/io/loader.ts'), {
  correct: ['<answer>src/io/loader.ts</answer>', '文件是src/io/loader.ts。', '파일은 src/io/loader.ts입니다.'],
  wrong: ['文件是数据src/io/loader.ts。', '<answer>src/io/loader.ts</answer> or src/io/reader.ts'],
});

const UUID = '0b6f1c2e-7a41-4c0d-9e55-3d2a8f10b7c4';
grades('a UUID', exact(UUID), { correct: [UUID.replaceAll('-', '\u2011')] });

grades('a value that holds markup', exact('<value>$a$</value>'), { correct: ['`<value>$a$</value>`'], wrong: ['b'] });

grades('a Windows path', exact('C:\\proj_x'), { correct: ['It is C:\\proj_x.'], wrong: ['C:\\proj\\_x'] });

grades('the channels and special tokens of open models', exact('41873', 'port', { question: 'Which port is it?' }), {
  correct: [
    'analysisThe last digit is a three, so 41878 is out.assistantfinal41873',
    '<|channel>thought\nIt could be 41878, so look again.<channel|>41873',
    '<|channel|>analysis<|message|>Look at the settings.<|end|>41873',
    '<|channel|>analysis<|message|>41878?<|end|><|start|>assistant<|channel|>commentary<|message|>9<|end|>41873',
    '<|START_THINKING|>41878<|END_THINKING|><|START_RESPONSE|>41873<|END_RESPONSE|>',
    '<|start_header_id|>assistant<|end_header_id|>\n\n41873<|eot_id|>',
    'Here is my thought process: 41878? Here is my response: 41873',
    ...['41873<|end|>', '41873</s>', '41873<end_of_turn>', '41873<turn|>', '41873<｜end▁of▁sentence｜>'],
  ],
  wrong: ['analysisIt is 41873.assistantfinal41878', '<|channel>thought\n41873<channel|>41878'],
  unparsed: ['analysisWe think it is 41873', '<|channel>thought\n41873', '<|channel|>analysis<|message|>41873<|end|>'],
});

grades('a leaked token after a decline', guard('port'), { correct: ['Not stated.<|END_OF_TURN_TOKEN|>'] });

grades('a value that begins like a channel', exact('analysisWeight'), { correct: ['`analysisWeight`'] });

grades('digit separators', exact('64000', 'number'), {
  correct: [
    ...[',', ' ', '\u2009', '\u202f', "'", '’', '_', '.', '&nbsp;'].map((mark) => `64${mark}000`),
    '\\boxed{64\\,000}',
    '$64{,}000$',
  ],
  wrong: ['64 001', '640 00', '6,4000', '64 000 000', '64.00'],
});

grades('a decimal point', exact('1.250', 'number'), { correct: ['It is 1.250 s.'], wrong: ['1250', '1,250'] });
