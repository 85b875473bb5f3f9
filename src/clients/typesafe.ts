import type { TypeSafeClient } from '@typesafe-ai/sdk';
import { z } from 'zod';
import { parseOrNothing } from '../base/json.js';
import type { Client, ModelReply, Reply, Request } from '../core/client.js';
import { openaiUsage } from '../core/usage/bodies.js';
import { failure, unbilled } from './failure.js';
import { readJson } from './http/body.js';
import type { Connection } from './http/connection.js';
import { openSession, type SdkOptions } from './http/session.js';
import { redactReply } from './sanitize.js';

const Prompt = z.object({
  state: z.union([z.string(), z.array(z.json()), z.record(z.string(), z.json())]),
  questions: z.record(z.string(), z.string()).refine((questions) => Object.keys(questions).length > 0),
});

const Body = z.object({
  model: z.string().nullish(),
  answers: z.record(z.string(), z.unknown()),
});

const Answer = z.object({ noul: z.number().min(0).max(1) });

/**
 * TypeSafe's scoring API. A prompt is the JSON `{ state, questions: { name: instructions } }`, and the reply is a JSON
 * object from each name to the probability of yes.
 */
export function typesafeClient({ connection, model }: { connection: Connection; model: string }): Client {
  const session = openSession(connection, async () => {
    const sdk = await import('@typesafe-ai/sdk');
    return (options: SdkOptions): TypeSafeClient =>
      new sdk.TypeSafeClient({ ...options, defaultModel: model, retry: { maxRetries: 0 } });
  });
  return {
    name: 'typesafe',
    async ask(request: Request, signal: AbortSignal): Promise<Reply> {
      const prompt = Prompt.safeParse(parseOrNothing(request.prompt)).data;
      if (!prompt) {
        return unbilled(failure('rejected', 'A request to TypeSafe must be JSON with a state and some questions.'));
      }
      const questions = Object.fromEntries(
        Object.entries(prompt.questions).map(([name, instructions]) => [name, { type: 'noul', instructions } as const]),
      );
      return session.attempt(signal, async (sdk) => {
        const response = await sdk.systemOne({ state: prompt.state, questions }).asResponse();
        return parseScores(await readJson(response), Object.keys(questions), connection);
      });
    },
    prepare: session.prepare,
    close: session.close,
  };
}

function parseScores(value: unknown, names: readonly string[], { apiKey }: Connection): ModelReply {
  const body = Body.parse(value);
  const scores = names.map((name) => {
    const answer = Answer.safeParse(body.answers[name]).data;
    if (!answer) throw new Error(`TypeSafe gave no probability from 0 to 1 for "${name}".`);
    return [name, answer.noul];
  });
  const usage = openaiUsage(value);
  return {
    status: 'answered',
    text: JSON.stringify(Object.fromEntries(scores)),
    ...(usage && { usage }),
    ...(body.model && { model: redactReply(body.model, apiKey) }),
  };
}
