import type { Task } from '../../core/task.js';
import { type DraftContext, type Fact, repeat, shuffledTask, unstated } from './draft.js';

const DECISIONS = [
  { topic: 'storage', asked: 'database', options: ['Postgres', 'SQLite', 'MariaDB', 'DuckDB'] },
  { topic: 'messaging', asked: 'queue', options: ['Kafka', 'RabbitMQ', 'NATS', 'Pulsar'] },
  { topic: 'the wire format', asked: 'encoding', options: ['Avro', 'Protobuf', 'CBOR', 'Thrift'] },
  { topic: 'the rewrite', asked: 'language', options: ['Rust', 'Kotlin', 'Elixir', 'Scala'] },
];

const NAMES = [
  { opening: 'The pager of', verb: 'was handed to', question: 'Which team is now on call for' },
  { opening: 'The hosting of', verb: 'is bought from', question: 'Which vendor runs the servers of' },
  { opening: 'Every event of', verb: 'is passed on to', question: 'Which service sits downstream of' },
];

const FEATURES = [
  { stated: 'gzip', asked: 'compression' },
  { stated: 'debug output', asked: 'verbose logging' },
  { stated: 'the nightly dump', asked: 'the daily backup' },
  { stated: 'request throttling', asked: 'rate limiting' },
];

/** "On" and "off" each go with both answers, so only the negation settles it. */
const INSTRUCTIONS = [
  { words: 'Be sure to switch on', means: 'enabled' },
  { words: 'Be sure not to switch off', means: 'enabled' },
  { words: 'Be sure to switch off', means: 'disabled' },
  { words: 'Be sure not to switch on', means: 'disabled' },
];

export function decision({ random, unique }: DraftContext): Fact {
  const { topic, asked, options } = random.pick(DECISIONS);
  const cueFor = (subject: string): string => `${subject} we settled on`;
  const sentence = (subject: string, [chosen, rejected]: readonly string[]): string =>
    `As for ${topic}, in ${cueFor(subject)} ${chosen} rather than ${rejected}.`;
  const subject = unique.subject();
  const ranking = random.shuffle(options);
  const evidence = sentence(subject, ranking);
  const question = `Which ${asked} was chosen for ${subject}: ${options.slice(0, -1).join(', ')} or ${options.at(-1)}?`;
  const [expected = ''] = ranking;
  return {
    passages: [evidence, sentence(unique.subject(), random.shuffle(options))],
    probes: [{ kind: 'gist', shape: 'choice', question, expected, choices: options, cue: cueFor(subject), evidence }],
  };
}

function name({ random, unique }: DraftContext): Fact {
  const { opening, verb, question } = random.pick(NAMES);
  const [expected, nearMiss] = unique.pair('word');
  const subject = unique.subject();
  const cue = `${subject} ${verb}`;
  const evidence = `${opening} ${cue} ${expected}.`;
  return {
    passages: [evidence, `${opening} ${unique.subject()} ${verb} ${nearMiss}.`],
    probes: [{ kind: 'gist', shape: 'word', question: `${question} ${subject}?`, expected, cue, evidence }],
  };
}

function negation({ random, unique }: DraftContext): Fact {
  const { stated, asked } = random.pick(FEATURES);
  const { words, means } = random.pick(INSTRUCTIONS);
  const subject = unique.subject();
  const evidence = `${words} ${stated} in ${subject}.`;
  const question = `Is ${asked} for ${subject} meant to be enabled or disabled?`;
  return {
    passages: [evidence, `${random.pick(INSTRUCTIONS).words} ${stated} in ${unique.subject()}.`],
    probes: [{ kind: 'gist', shape: 'choice', question, expected: means, choices: ['enabled', 'disabled'], evidence }],
  };
}

/** Decisions, names and negations, asked in other words than the transcript's. */
export const gist: Task = shuffledTask('gist', (context) =>
  [decision, name, negation].flatMap((make) => [...repeat(4, () => make(context)), unstated(make(context))]),
);
