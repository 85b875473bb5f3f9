import type { Fact } from './draft.js';
import type { UniqueValues } from './unique-values.js';
import type { Pair } from './values.js';

/** What a statement can be about, by the shape of its value. None may read like a credential, which some models refuse. */
export const ATTRIBUTES = {
  hex: ['build hash', 'commit id', 'trace id', 'image digest', 'checksum', 'snapshot id'],
  camel: ['feature flag', 'metric name', 'config field', 'hook name'],
  path: ['entry file', 'patched file', 'source file'],
  port: ['listen port', 'debug port', 'admin port', 'health port'],
  number: ['retry budget', 'worker count', 'batch size', 'replica limit'],
  codename: ['release code name'],
  name: ['vendor', 'tenant', 'project name', 'cluster name'],
  base62: ['object id', 'order id', 'upload id'],
  semver: ['client version', 'pinned version', 'schema version'],
} as const;

interface Statement {
  kind: 'exact' | 'gist';
  shape: keyof typeof ATTRIBUTES;
  about: string;
  /** The answer, then its near miss. */
  values: Pair;
}

/** A sentence that gives a value, the same sentence about another subject with the near miss, and the question. */
export function statement(unique: UniqueValues, { kind, shape, about, values: [expected, nearMiss] }: Statement): Fact {
  const subject = unique.subject();
  const cue = `The ${about} for ${subject} is`;
  const sentence = `${cue} ${expected}.`;
  const probe = { kind, shape, question: `What is the ${about} for ${subject}?`, expected, cue };
  return {
    passages: [sentence, `The ${about} for ${unique.subject()} is ${nearMiss}.`],
    // A short number occurs all over a log, so only its sentence can locate it.
    probes: [shape === 'number' ? { ...probe, evidence: sentence } : probe],
  };
}
