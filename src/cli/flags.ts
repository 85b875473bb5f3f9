import { type Command, InvalidArgumentError, Option } from 'commander';
import { REQUIREMENTS } from './exit-codes.js';

export function number(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError('It has to be a number.');
  return Number(text);
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON document on standard output');
}

export function scopeOption(): Option {
  return new Option('--scope <scope>', 'which part of a log to use (default: all)').choices([
    'all',
    'live',
    'replaced',
  ]);
}

export function excerptsOption(): Option {
  return new Option('--no-excerpts', 'keep questions, values and pages out of the reports');
}

export function requireOption(): Option {
  return new Option('--require <level>', 'exit with 3 unless every arm reaches this gate, or passes the bar').choices(
    REQUIREMENTS,
  );
}

export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  pxrecall ${example}`).join('\n')}`);
}

/** The flags of `sweep` and `certify`. Defaults are applied later, so that a flag left out does not override a file. */
export function withProtocolFlags(command: Command): Command {
  return command
    .argument('[protocol]', 'a YAML or JSON protocol file, which the flags override')
    .option('--model <id>', 'sets billing and page limits (default: grok-4.5)')
    .option('--client <name>', 'responses, messages, chat, ocr, command or packet (default: from the model)')
    .option('--base-url <url>', "a host to use in place of the model's own")
    .option(
      '--task <name>',
      'recall, battery, ids, arithmetic, gist, state, mined, questions or select (default: recall)',
    )
    .option('--corpus <file>', 'the file of a questions or select task')
    .option(
      '--transcript <file>',
      'a log, a folder of logs, or -; repeatable (default: synthetic)',
      (file: string, files: string[] = []) => [...files, file],
    )
    .addOption(scopeOption())
    .option('--chars <n|all>', 'the size of one case (default: 20000)', (text) =>
      text === 'all' ? text : number(text),
    )
    .option('--arms <a,b>', 'the arms, such as text,5x8+reflow,prune+9x12+reflow', (text) =>
      text.split(/[\s,]+/).filter(Boolean),
    )
    .option(
      '--trials <n>',
      command.name() === 'sweep' ? 'the number of cases (default: 3)' : 'the most trials for one arm (default: 400)',
      number,
    )
    .option('--seed <n>', 'the seed of the cases (default: 1)', number)
    .option('--page <WxH>', 'the largest page (default: what the model takes unshrunk, up to 768x1932)')
    .option('--effort <level>', "the model's reasoning effort")
    .option('--summariser <id>', 'the model that writes summaries (default: the one under test)')
    .option('--packet <dir>', "the packet client's folder")
    .option('--concurrency <n>', 'the most calls in flight (default: 4)', number)
    .option('--timeout <seconds>', 'the deadline of one attempt (default: 600)', number)
    .option('--max-cost <usd>', 'stop before spending this (default: 10)', number)
    .option('--allow-pxpipe', "allow a base URL on pxpipe's port")
    .option('--out <run>', 'the run folder (default: under runs/)')
    .option('--live', 'send the requests; without it nothing is sent or spent')
    .addOption(requireOption())
    .addOption(excerptsOption())
    .addOption(jsonOption());
}
