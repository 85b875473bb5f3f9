import type { Probe, ProbeKind } from '../core/task.js';
import { resolveShape, type Shape } from './shapes.js';
import { isGrammar, stemsOf } from './vocabulary.js';

export type GradedProbe = { kind: ProbeKind; expected: string; shape?: string } & Partial<
  Pick<Probe, 'accept' | 'choices' | 'maxChoices' | 'replyField' | 'question'>
>;

/** A probe as the grader needs it. Its words are stems. */
export interface ParsedQuestion {
  kind: ProbeKind;
  shape: Shape;
  /** The expected value and its accepted alternatives. A guard has none. */
  right: readonly string[];
  /** The options of a closed question. */
  choices?: readonly string[];
  /** The question's text was not given, so a reply is trusted to be about what was asked. */
  isBlind: boolean;
  words: ReadonlySet<string>;
  /** Whom or what it asks about: `red worker`. */
  subject: readonly string[];
  /** The question's nouns that have a qualifier: `worker` in "red worker". */
  narrowed: readonly string[];
}

export function readQuestion({
  kind,
  expected,
  accept = [],
  shape,
  choices,
  question = '',
}: GradedProbe): ParsedQuestion {
  const tidy = (values: readonly string[]): string[] => values.flatMap((value) => value.normalize('NFC').trim() || []);
  const right = kind === 'guard' ? [] : tidy([expected, ...accept]);
  const [sentence = ''] = question.split(/[?:](?:\s|$)|(?<!what|who)['’]s\b/i);
  const [, afterLink] = /^.*\b(?:for|of|with|does|did) (.*)/s.exec(sentence) ?? [];
  const subject = afterLink === undefined ? phrasesOf(sentence).at(-1) : phrasesOf(afterLink)[0];
  return {
    kind,
    shape: resolveShape(shape, right[0]),
    right,
    choices: choices === undefined && shape !== 'choice' ? undefined : tidy(choices ?? []),
    isBlind: question === '' && (kind !== 'guard' || shape === undefined),
    words: new Set([
      ...stemsOf(question),
      ...question
        .toLowerCase()
        .split(/[.,?:]*(?:[\s"`()=]|$)/)
        .filter(Boolean),
    ]),
    subject: subject?.slice(0, 2) ?? [],
    narrowed: phrasesOf(sentence).flatMap((phrase) => phrase.slice(1)),
  };
}

/** The runs of words between the words of grammar. */
function phrasesOf(text: string): string[][] {
  const marked = stemsOf(text).map((word) => (isGrammar(word) ? '|' : word));
  return (marked.join(' ').match(/[^| ][^|]*/g) ?? []).map((phrase) => phrase.trim().split(' '));
}
