import type { OpenAI } from 'openai';
import { z } from 'zod';
import { InputError } from '../../base/errors.js';
import type { Collected, Failure, Reply, Submission, Ticket } from '../../core/client.js';
import type { Model } from '../../core/model.js';
import { type BatchApi, checkDownload, itemError, notRun } from '../http/batch.js';
import { readJson, readJsonLines } from '../http/body.js';
import { classify } from '../http/classify.js';
import type { Connection } from '../http/connection.js';
import { ProviderError } from '../http/provider-error.js';
import { type HttpOptions, toReply, type Wire } from '../http/wire.js';

type BatchEndpoint = '/v1/responses' | '/v1/chat/completions';

const text = z.string().nullish();
const BatchError = z.object({ code: text, message: text });
const Created = z.object({ id: z.string().min(1) });

const Batch = Created.extend({
  status: z.string(),
  input_file_id: text,
  output_file_id: text,
  error_file_id: text,
  errors: z.object({ data: z.array(BatchError).nullish() }).nullish(),
  request_counts: z.object({ completed: z.number() }).nullish(),
});

const Listed = Created.extend({ created_at: z.number(), metadata: z.record(z.string(), z.unknown()).nullish() });
// The SDK takes a damaged page for an empty one, and a batch that seems never to have arrived is paid for again.
const Page = z.object({ body: z.object({ data: z.array(Listed) }) });

const Result = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number(), body: z.unknown().optional() }).nullish(),
  error: BatchError.nullish(),
});

// A batch ends within a day. Its results keep their 30 days, since they are paid for and may be collected late.
const UPLOAD_EXPIRY = { anchor: 'created_at', seconds: 2 * 24 * 60 * 60 } as const;
// xAI and Gemini take OpenAI's direct calls, but have batch APIs of their own.
const OWN_BATCHES = { hosts: /(?:^|\.)(?:x\.ai|googleapis\.com)$/, rules: /^(?:xai|gemini)/ };
const ENDED = ['completed', 'failed', 'expired', 'cancelled'];
// The tag is proof, so the search can afford to reach back further than any clock is wrong.
const SEARCH_BACK_MS = 2 * 24 * 60 * 60 * 1000;

/** OpenAI's Batch API. The ticket is the batch's id. */
export function openaiBatches(wire: Wire<OpenAI>, endpoint: BatchEndpoint): BatchApi<OpenAI> {
  return {
    wire,
    refusedHosts: OWN_BATCHES.hosts,
    limits: { requests: 50_000, bytes: 200_000_000 },
    toEntry: (id: string, body: unknown): unknown => ({ custom_id: id, method: 'POST', url: endpoint, body }),
    async prepare(
      sdk: OpenAI,
      entries: unknown[],
      tag: string,
      { model }: HttpOptions,
    ): Promise<() => Promise<Ticket>> {
      if (OWN_BATCHES.rules.test(model.billing.rule)) await checkBatchApi(sdk, model);
      const lines = entries.map((entry) => new Blob([`${JSON.stringify(entry)}\n`]));
      const upload = sdk.files.create({
        file: new File(lines, 'pxrecall.jsonl'),
        purpose: 'batch',
        expires_after: UPLOAD_EXPIRY,
      });
      const file = Created.parse(await readJson(await upload.asResponse()));
      return async () => {
        const creation = sdk.batches.create({
          input_file_id: file.id,
          endpoint,
          completion_window: '24h',
          metadata: { pxrecall: tag },
        });
        return { status: 'submitted', ticket: Created.parse(await readJson(await creation.asResponse())).id };
      };
    },
    find,
    async collect(
      sdk: OpenAI,
      ticket: string,
      requestIds: readonly string[],
      options: HttpOptions,
    ): Promise<Collected> {
      const batch = await retrieve(sdk, ticket);
      if (!ENDED.includes(batch.status)) return { status: 'collected', replies: new Map(), closed: false };
      const results = await download(sdk, batch, wire, options);
      const otherwise = batch.status === 'failed' ? batchFailure(batch, options.connection) : notRun(batch.status);
      const replies = new Map(requestIds.map((id) => [id, results.get(id) ?? otherwise]));
      return { status: 'collected', replies, closed: true };
    },
    discard,
  };
}

/** A gateway may only pass calls on to xAI or Gemini, so it has to list batches as OpenAI does before it gets a transcript. */
async function checkBatchApi(sdk: OpenAI, { id }: Model): Promise<void> {
  const body = await readJson(await sdk.batches.list({ limit: 1 }).asResponse());
  if (Page.safeParse({ body }).success) return;
  throw new InputError(`The host of ${id} does not have OpenAI's batch API, so nothing was uploaded. Drop --batch.`);
}

async function retrieve(sdk: OpenAI, ticket: string): Promise<z.infer<typeof Batch>> {
  return Batch.parse(await readJson(await sdk.batches.retrieve(ticket).asResponse()));
}

async function discard(sdk: OpenAI, ticket: string): Promise<undefined> {
  const { input_file_id, output_file_id, error_file_id } = await retrieve(sdk, ticket);
  for (const file of [output_file_id, error_file_id]) if (file) await sdk.files.delete(file);
  // The upload may have expired already, and otherwise soon will.
  if (input_file_id) await sdk.files.delete(input_file_id).catch(() => undefined);
}

async function find(sdk: OpenAI, { tag, at }: Submission): Promise<Ticket | null> {
  for await (const page of (await sdk.batches.list({ limit: 100 })).iterPages()) {
    for (const batch of Page.parse(page).body.data) {
      if (batch.metadata?.pxrecall === tag) return { status: 'submitted', ticket: batch.id };
      if (batch.created_at * 1000 < at - SEARCH_BACK_MS) return null;
    }
  }
  return null;
}

async function download(
  sdk: OpenAI,
  batch: z.infer<typeof Batch>,
  wire: Wire,
  options: HttpOptions,
): Promise<Map<string, Reply>> {
  const replies = new Map<string, Reply>();
  for (const file of [batch.error_file_id, batch.output_file_id]) {
    if (!file) continue;
    for await (const line of readJsonLines(await sdk.files.content(file).asResponse())) {
      const result = Result.parse(line);
      replies.set(result.custom_id, resultToReply(result, wire, options));
    }
  }
  if (batch.status !== 'failed') checkDownload(replies.size, batch.request_counts?.completed ?? 0);
  return replies;
}

function resultToReply({ response, error }: z.infer<typeof Result>, wire: Wire, options: HttpOptions): Reply {
  if (response?.status_code === 200) return toReply(response.body, wire, options);
  if (error?.code?.startsWith('batch_')) return notRun(error.code.slice('batch_'.length));
  const http = response ? { status: response.status_code } : undefined;
  return itemError(new ProviderError(response?.body ?? error, http), wire, options);
}

/** A batch fails as a whole before anything runs: the queue is full, or what is wrong is wrong with every line. */
function batchFailure(batch: z.infer<typeof Batch>, connection: Connection): Failure {
  const problem = batch.errors?.data?.[0] ?? { code: null, message: 'no reason' };
  const isQueueFull = problem.code === 'token_limit_exceeded';
  const error = new ProviderError(problem, { status: isQueueFull ? 429 : 400, heading: `batch ${batch.id} failed` });
  return { ...classify(error, connection), kind: isQueueFull ? 'rateLimit' : 'fatal' };
}
