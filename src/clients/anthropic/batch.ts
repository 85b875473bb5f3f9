import type { Anthropic } from '@anthropic-ai/sdk';
import { z } from 'zod';
import { sum } from '../../base/numbers.js';
import type { Collected, Reply, Submission, Ticket } from '../../core/client.js';
import { type BatchApi, checkDownload, itemError, notRun } from '../http/batch.js';
import { readJson, readJsonLines } from '../http/body.js';
import { ProviderError } from '../http/provider-error.js';
import { type HttpOptions, toReply } from '../http/wire.js';
import { MESSAGES } from './messages.js';

type BatchEntry = Anthropic.Messages.BatchCreateParams.Request;

const Created = z.object({ id: z.string().min(1) });

const Batch = Created.extend({
  processing_status: z.string(),
  created_at: z.string().transform(Date.parse).pipe(z.number()),
  archived_at: z.string().nullish(),
  request_counts: z.record(z.string(), z.number()),
}).transform((batch) => ({ ...batch, size: sum(Object.values(batch.request_counts)) }));

// The SDK takes a damaged page for an empty one, and a batch that seems never to have arrived is paid for again.
const Page = z.object({ body: z.object({ data: z.array(Batch) }) });

const Result = z.object({
  custom_id: z.string(),
  result: z.object({ type: z.string(), message: z.unknown().optional(), error: z.unknown().optional() }),
});

const ENVELOPE_BYTES = '{"requests":[]}'.length;
const CLOCK_SLACK_MS = 5 * 60 * 1000;
const LONGEST_UPLOAD_MS = 6 * 60 * 60 * 1000;

/**
 * Anthropic's Message Batches. A batch carries no tag, and shows its request ids only once it has ended. So the ticket
 * from `find` lists every batch that could be ours, with commas, and `collect` tells them apart by their results.
 */
export const MESSAGE_BATCHES: BatchApi<Anthropic, BatchEntry> = {
  wire: MESSAGES,
  limits: { requests: 100_000, bytes: 256_000_000 - ENVELOPE_BYTES },
  toEntry: (id: string, body: unknown): BatchEntry => ({ custom_id: id, params: body as BatchEntry['params'] }),
  prepare: async (sdk: Anthropic, requests: BatchEntry[]) => async (): Promise<Ticket> => {
    const response = await sdk.messages.batches.create({ requests }).asResponse();
    return { status: 'submitted', ticket: Created.parse(await readJson(response)).id };
  },
  async find(sdk: Anthropic, submission: Submission): Promise<Ticket | null> {
    const ids = await listCandidates(sdk, submission);
    return ids.length === 0 ? null : { status: 'submitted', ticket: ids.join(',') };
  },
  collect,
};

/** The batches of the right size that were created while the submission could have been under way, oldest first. */
async function listCandidates(sdk: Anthropic, { at, requestIds }: Submission): Promise<string[]> {
  const { data: firstPage, response } = await sdk.messages.batches.list({ limit: 100 }).withResponse();
  // By the server's clock, which ours may be far from.
  const began = at + (Date.parse(response.headers.get('date') ?? '') - Date.now() || 0);
  const ids: string[] = [];
  for await (const page of firstPage.iterPages()) {
    for (const batch of Page.parse(page).body.data) {
      if (batch.created_at < began - CLOCK_SLACK_MS) return ids;
      if (batch.size === requestIds.length && batch.created_at < began + LONGEST_UPLOAD_MS) ids.unshift(batch.id);
    }
  }
  return ids;
}

async function collect(
  sdk: Anthropic,
  ticket: string,
  requestIds: readonly string[],
  options: HttpOptions,
): Promise<Collected> {
  const answers = new Map<string, Reply>();
  const failures = new Map<string, Reply>();
  let isWaiting = false;
  for (const batchId of ticket.split(',')) {
    const results = await download(sdk, batchId, options);
    isWaiting ||= results === undefined;
    for (const id of requestIds) {
      const reply = results?.get(id);
      if (reply) (reply.status === 'failed' ? failures : answers).set(id, reply);
    }
  }
  // Failures wait while a candidate is running: they may be those of an earlier try, which that one repeats.
  const closed = !isWaiting || answers.size === requestIds.length;
  return { status: 'collected', replies: closed ? new Map([...failures, ...answers]) : answers, closed };
}

/** Undefined until the batch has ended. */
async function download(sdk: Anthropic, id: string, options: HttpOptions): Promise<Map<string, Reply> | undefined> {
  const batch = Batch.parse(await readJson(await sdk.messages.batches.retrieve(id).asResponse()));
  if (batch.processing_status !== 'ended') return undefined;
  const replies = new Map<string, Reply>();
  if (batch.archived_at) return replies;
  // The SDK would take the key to whatever host `results_url` names, which behind a gateway is not ours.
  const path = `/v1/messages/batches/${encodeURIComponent(id)}/results`;
  const response = await sdk.get(path, { headers: { accept: 'application/binary' } }).asResponse();
  for await (const line of readJsonLines(response)) {
    const { custom_id, result } = Result.parse(line);
    replies.set(custom_id, resultToReply(result, options));
  }
  checkDownload(replies.size, batch.size);
  return replies;
}

function resultToReply(result: z.infer<typeof Result>['result'], options: HttpOptions): Reply {
  if (result.type === 'succeeded') return toReply(result.message, MESSAGES, options);
  if (result.type === 'errored') {
    const reply = itemError(new ProviderError(result.error), MESSAGES, options);
    // Anthropic bills only the items that succeed.
    return reply.usage ? reply : { ...reply, unbilled: true };
  }
  return notRun(result.type === 'expired' ? 'expired' : 'cancelled');
}
