import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { Collected, DeferredClient, Failure, Reply, Request, Submission, Ticket } from '../../core/client.js';
import { checkDownload, entryBytes, itemError, itemReply, notRun, withoutStreaming } from '../http/batch.js';
import { readJson, readJsonLines } from '../http/body.js';
import { classify } from '../http/classify.js';
import type { Connection, HttpOptions } from '../http/connection.js';
import { Complaint } from '../http/provider-error.js';
import type { Wire } from '../http/wire.js';
import { openaiSession } from './sdk.js';

type Endpoint = '/v1/responses' | '/v1/chat/completions';

const text = z.string().nullish();
const Problem = z.object({ code: text, message: text });
const Created = z.object({ id: z.string().min(1) });

const Batch = Created.extend({
  status: z.string(),
  output_file_id: text,
  error_file_id: text,
  errors: z.object({ data: z.array(Problem).nullish() }).nullish(),
  request_counts: z.object({ completed: z.number() }).nullish(),
});

const Listed = Created.extend({ created_at: z.number(), metadata: z.record(z.string(), z.unknown()).nullish() });
const Page = z.object({ data: z.array(Listed), has_more: z.boolean().nullish() });

const Result = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number(), body: z.unknown().optional() }).nullish(),
  error: Problem.nullish(),
});

const ENDED = ['completed', 'failed', 'expired', 'cancelled'];
// The tag is proof, so the search can afford to reach back further than any clock is wrong.
const SEARCH_BACK_MS = 2 * 24 * 60 * 60 * 1000;

/** OpenAI's Batch API. The ticket is the batch's id. */
export function openaiBatchClient(wire: Wire<unknown>, endpoint: Endpoint, options: HttpOptions): DeferredClient {
  const session = openaiSession(options.connection);
  const entryOf = (request: Request): unknown => ({
    custom_id: request.id,
    method: 'POST',
    url: endpoint,
    body: wire.body(request, withoutStreaming(options)),
  });
  return {
    name: wire.name,
    polls: true,
    limits: { requests: 50_000, bytes: 200_000_000 },
    bytesOf: (request: Request): number => entryBytes(request, entryOf),
    submit: ({ tag }: Submission, requests: readonly Request[], signal: AbortSignal): Promise<Ticket | Failure> =>
      session.attempt(signal, async (sdk): Promise<Ticket> => {
        const lines = requests.map((request) => new Blob([`${JSON.stringify(entryOf(request))}\n`]));
        const upload = sdk.files.create({ file: new File(lines, 'pxrecall.jsonl'), purpose: 'batch' });
        const file = Created.parse(await readJson(await upload.asResponse()));
        const creation = sdk.batches.create({
          input_file_id: file.id,
          endpoint,
          completion_window: '24h',
          metadata: { pxrecall: tag },
        });
        return { status: 'submitted', ticket: Created.parse(await readJson(await creation.asResponse())).id };
      }),
    find: (submission: Submission, signal: AbortSignal): Promise<Ticket | Failure | null> =>
      session.attempt(signal, (sdk) => findTagged(sdk, submission)),
    collect: (ticket: string, requestIds: readonly string[], signal: AbortSignal): Promise<Collected | Failure> =>
      session.attempt(signal, async (sdk): Promise<Collected> => {
        const batch = Batch.parse(await readJson(await sdk.batches.retrieve(ticket).asResponse()));
        if (!ENDED.includes(batch.status)) return { status: 'collected', replies: new Map(), closed: false };
        const results = await download(sdk, batch, wire, options);
        const otherwise = batch.status === 'failed' ? whyFailed(batch, options.connection) : notRun(batch.status);
        const replies = new Map(requestIds.map((id) => [id, results.get(id) ?? otherwise]));
        return { status: 'collected', replies, closed: true };
      }),
    close: session.close,
  };
}

async function findTagged(sdk: OpenAI, { tag, at }: Submission): Promise<Ticket | null> {
  // Paged by hand, since the SDK reads a damaged page as an empty one, and "never arrived" means paying again.
  let after: string | undefined;
  for (;;) {
    const page = Page.parse(await readJson(await sdk.batches.list({ limit: 100, after }).asResponse()));
    const ours = page.data.find((batch) => batch.metadata?.pxrecall === tag);
    if (ours) return { status: 'submitted', ticket: ours.id };
    const oldest = page.data.at(-1);
    if (!page.has_more || !oldest || oldest.created_at * 1000 < at - SEARCH_BACK_MS) return null;
    after = oldest.id;
  }
}

async function download(
  sdk: OpenAI,
  batch: z.infer<typeof Batch>,
  wire: Wire<unknown>,
  options: HttpOptions,
): Promise<Map<string, Reply>> {
  const replies = new Map<string, Reply>();
  for (const file of [batch.error_file_id, batch.output_file_id]) {
    if (!file) continue;
    for await (const line of readJsonLines(await sdk.files.content(file).asResponse())) {
      const result = Result.parse(line);
      replies.set(result.custom_id, replyOf(result, wire, options));
    }
  }
  if (batch.status !== 'failed') checkDownload(replies.size, batch.request_counts?.completed ?? 0);
  return replies;
}

function replyOf({ response, error }: z.infer<typeof Result>, wire: Wire<unknown>, options: HttpOptions): Reply {
  if (response?.status_code === 200) return itemReply(response.body, wire, options);
  if (error?.code?.startsWith('batch_')) return notRun(error.code.slice('batch_'.length));
  const http = response ? { status: response.status_code } : undefined;
  return itemError(new Complaint(response?.body ?? error, http), options);
}

/** A batch fails as a whole before anything runs: the queue is full, or what is wrong is wrong with every line. */
function whyFailed(batch: z.infer<typeof Batch>, connection: Connection): Failure {
  const problem = batch.errors?.data?.[0] ?? { code: null, message: 'no reason' };
  const isQueueFull = problem.code === 'token_limit_exceeded';
  const complaint = new Complaint(problem, { status: isQueueFull ? 429 : 400, heading: `batch ${batch.id} failed` });
  return { ...classify(complaint, connection), kind: isQueueFull ? 'rateLimit' : 'fatal' };
}
