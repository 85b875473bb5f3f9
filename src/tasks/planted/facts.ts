import { asGuard, type DraftContext, type UnnamedProbe } from './draft.js';
import { nearPair } from './values.js';

/** What a statement can be about, by the shape of its value. None may read like a credential, which some models refuse. */
const ATTRIBUTES = {
  hex: ['build hash', 'commit id', 'trace id', 'image digest', 'checksum', 'snapshot id'],
  camel: ['feature flag', 'metric name', 'config field', 'hook name'],
  path: ['entry file', 'patched file', 'source file'],
  port: ['listen port', 'debug port', 'admin port', 'health port'],
  number: ['retry budget', 'worker count', 'batch size', 'replica limit'],
  codename: ['release code name'],
} as const;

export type FactShape = keyof typeof ATTRIBUTES;

export interface FactOptions {
  shape: FactShape;
  /** Chosen at random when absent. */
  attribute?: string;
}

export interface Fact {
  /** The statement that answers the probe, unless that is a guard, and a near miss about another subject. */
  passages: readonly string[];
  probe: UnnamedProbe;
}

/** A statement, its decoy and its question. A small number is gist; any other value is exact. */
export function statedFact({ random, supply }: DraftContext, { shape, attribute }: FactOptions): Fact {
  const about = attribute ?? random.pick(ATTRIBUTES[shape]);
  const [expected, nearMiss] = shape === 'number' ? nearPair('twoDigits', random) : supply.pair(shape);
  const subject = supply.subject();
  const cue = `The ${about} for ${subject} is`;
  const statement = `${cue} ${expected}.`;
  const asked = { shape, question: `What is the ${about} for ${subject}?`, expected, cue };
  return {
    passages: [statement, `The ${about} for ${supply.subject()} is ${nearMiss}.`],
    probe: shape === 'number' ? { kind: 'gist', ...asked, evidence: statement } : { kind: 'exact', ...asked },
  };
}

/** A question like any other, of which only the decoy is planted, so that there is a value to borrow. */
export function unstatedFact(context: DraftContext, options: FactOptions): Fact {
  const { passages, probe } = statedFact(context, options);
  return { passages: passages.slice(1), probe: asGuard(probe) };
}
