import { definedFields } from '../../base/collections.js';
import { withoutPathTokens } from '../../base/url.js';
import { FLAGS, flagName, type GivenOptions, ONE_OFF_KEYS, PROTOCOL_KEYS } from '../../core/options.js';
import { maskCredentials } from '../../transcripts/mask/mask.js';

/**
 * The command-line words that give each of these options, so that a report can offer a command to paste. Undefined when
 * no flag could give one of them, as for a program's own arm.
 */
export function typedFlags(given: GivenOptions): Record<string, string[]> | undefined {
  const { protocol, command, task, certify = {}, batch, shard, price, ...rest } = definedFields(given);
  const { trialsPerArm, shapes, ...limits } = certify;
  if (Object.keys(limits).length > 0 || (typeof task === 'object' && !('corpus' in task))) return undefined;
  if (price && Object.keys(price).length > 2) return undefined;
  const shapeLimits = Object.entries(shapes ?? {}).map((limit) => limit.join(':'));
  const words: Record<string, string[]> = {
    protocol: protocol ? [protocol] : [],
    task:
      typeof task === 'object' ? ['--task', task.name, '--corpus', task.corpus ?? ''] : task ? ['--task', task] : [],
    trials: trialsPerArm ? ['--trials', String(trialsPerArm)] : [],
    shapes: shapes ? ['--shapes', shapeLimits.join()] : [],
    price: price === undefined ? [] : ['--price', price === 0 ? '0' : `${price.input},${price.output}`],
    batch: batch ? ['--batch'] : [],
    shard: shard ? ['--shard', shard] : [],
    command: command ? ['--', ...command] : [],
  };
  const schemas = new Map(Object.entries(PROTOCOL_KEYS));
  for (const [key, value] of Object.entries(rest)) {
    if (ONE_OFF_KEYS.includes(key)) continue;
    const [schema, values] = [schemas.get(key), [value].flat()];
    const argument = schema && FLAGS.get(schema)?.argument;
    if (argument === undefined || values.some((one) => typeof one === 'object')) return undefined;
    const texts =
      argument === '<a,b>'
        ? [values.join()]
        : values.map((one) => (key === 'baseUrl' ? maskCredentials(withoutPathTokens(String(one))).text : String(one)));
    words[key] = argument === '' ? (value ? [flagName(key)] : []) : texts.flatMap((text) => [flagName(key), text]);
  }
  // A command with a credential in it is not written down.
  return command && maskCredentials(command.join(' ')).count > 0 ? undefined : words;
}
