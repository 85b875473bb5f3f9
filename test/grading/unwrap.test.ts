import { exact, grades } from './probes.js';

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
