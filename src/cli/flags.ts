import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { DEFAULTS } from '../config/options/defaults.js';
import type { Price } from '../core/model.js';
import { FLAGS, flagName, type Options, PROTOCOL_KEYS } from '../core/options.js';
import { REQUIREMENTS } from './exit-codes.js';

export function number(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError('It has to be a number.');
  return Number(text);
}

export function list(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function price(text: string): Price {
  const [input = 0, output, ...rest] = list(text).map(number);
  if ((output === undefined && input !== 0) || rest.length > 0)
    throw new InvalidArgumentError('Write it like 3,15, or 0.');
  return { input, output: output ?? 0 };
}

export function shapeLimits(text: string): Record<string, number> {
  const pairs = list(text).map((pair) => pair.split(/[:=]/));
  if (pairs.length === 0 || pairs.some(({ length }) => length !== 2)) {
    throw new InvalidArgumentError('Write it like base62:0.6,hex:0.8.');
  }
  return Object.fromEntries(pairs.map(([shape, recall = '']) => [shape, number(recall)]));
}

export function repeated(text: string, earlier: unknown = []): unknown[] {
  return [earlier, text].flat();
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON document on standard output');
}

export function verboseOption(): Option {
  return new Option('--verbose', 'print every table and note');
}

const PARSERS: Record<string, (text: string, earlier: unknown) => unknown> = {
  '<n>': number,
  '<seconds>': number,
  '<usd>': number,
  '<n|all>': (text) => (text === 'all' ? text : number(text)),
  '<a,b>': list,
  '<in,out>': price,
  '<file>': repeated,
};

/** The flags for protocol keys. Defaults are only shown, so that a flag left out does not override a file. */
export function addKeyFlags(
  command: Command,
  keys: readonly (keyof Options)[],
  defaults: Partial<Record<keyof Options, unknown>> = {},
): Command {
  const shown: Record<string, unknown> = { ...DEFAULTS, ...defaults };
  for (const [key, schema] of Object.entries(PROTOCOL_KEYS)) {
    const argument = FLAGS.get(schema)?.argument;
    if (argument === undefined || !keys.some((one) => one === key)) continue;
    const byDefault = ['string', 'number'].includes(typeof shown[key]) ? ` By default ${shown[key]}.` : '';
    const help = byDefault ? schema.description?.replace(/( By default .*)?$/, byDefault) : schema.description;
    const option = new Option(`${flagName(key)} ${argument}`.trim(), help);
    const parse = PARSERS[argument];
    if (schema instanceof z.ZodEnum) option.choices(schema.options);
    command.addOption(parse ? option.argParser(parse) : option);
  }
  return command;
}

export function requireOption(): Option {
  return new Option('--require <level>', 'exit with 3 unless every arm reaches this gate, or passes the bar').choices(
    REQUIREMENTS,
  );
}

export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  pxrecall ${example}`).join('\n')}`);
}

const COMMON_FLAGS = [
  '--model',
  '--transcript',
  '--arms',
  '--task',
  '--target',
  '--chars',
  '--live',
  '--max-cost',
  '--out',
  '--verbose',
];
const FEW_FLAGS = 8;

/** Has a long help lead with the few flags that most people need. */
export function leadWithCommonFlags(command: Command): void {
  const isCommon = ({ long = '' }: Option): boolean => COMMON_FLAGS.includes(long);
  if (command.options.length <= FEW_FLAGS) return;
  for (const option of command.options) option.helpGroup(isCommon(option) ? 'Common options:' : 'Options:');
  // Groups are shown in the order of their first options.
  (command.options as Option[]).sort((a, b) => Number(isCommon(b)) - Number(isCommon(a)));
}
