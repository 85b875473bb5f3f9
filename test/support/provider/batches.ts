import type { IncomingMessage, ServerResponse } from 'node:http';
import { seededRandom } from '../../../src/base/random.js';
import type { HttpClientName } from '../../../src/core/model.js';
import { type Call, errorBody, type Json, sendJson } from './wire.js';

export interface Batch {
  id: string;
  api: HttpClientName;
  createdAt: number;
  metadata?: Record<string, string>;
  inputFile?: string;
  customIds: string[];
  /** The lines of its results, shuffled. */
  results: Json[];
  failure?: { code: string; message: string };
}

/** What has been submitted, and switches that a test may change at any time. */
export interface Batches {
  submitted: Batch[];
  /** The uploads, each with the seconds after which it expires, and the files that were deleted since. */
  uploaded: { id: string; expiresAfter: number }[];
  deleted: string[];
  /** While true, no batch has finished. */
  hold: boolean;
  /** While true, a submission is accepted and its response never sent. */
  withhold: boolean;
  /** This many listings from now on leave every batch out. */
  emptyLists: number;
  /** Asked for each item as it is submitted. */
  fate?(call: Call): 'expired' | 'errored' | undefined;
  /** While set, a batch submitted to OpenAI fails as a whole. */
  failure?: { code: string; message: string };
  /** Called once a submission has been accepted, before it is answered. */
  onSubmit?(batch: Batch): void;
}

interface Model {
  record(api: HttpClientName, body: Json, request: IncomingMessage, customId: string): Call;
  reply(call: Call): Promise<Json>;
}

// Smaller than any limit that a client asks for, so that a few batches are enough to need paging.
const PAGE_SIZE = 3;

function resultLine(api: HttpClientName, outcome: 'expired' | 'errored' | undefined, body: Json) {
  const error = errorBody(api, 'api_error', 'Internal server error.');
  if (api === 'messages') {
    return {
      result: { type: outcome ?? 'succeeded', message: body, error: outcome === 'errored' ? error : undefined },
    };
  }
  if (outcome === 'expired') return { response: null, error: { code: 'batch_expired', message: 'Not run in time.' } };
  return { response: { status_code: outcome ? 500 : 200, body: body ?? error }, error: null };
}

const succeeded = (line: Json) => line.response?.status_code === 200 || line.result?.type === 'succeeded';

function openaiView({ id, createdAt, metadata, inputFile, results, failure, customIds }: Batch, hold: boolean) {
  const base = { id, object: 'batch', created_at: Math.floor(createdAt / 1000), metadata, input_file_id: inputFile };
  if (hold) return { ...base, status: 'in_progress' };
  if (failure) return { ...base, status: 'failed', errors: { data: [failure] } };
  const completed = results.filter(succeeded).length;
  return {
    ...base,
    status: results.some((line) => line.error) ? 'expired' : 'completed',
    output_file_id: completed > 0 ? `${id}-output` : null,
    error_file_id: completed < results.length ? `${id}-errors` : null,
    request_counts: { total: customIds.length, completed, failed: results.length - completed },
  };
}

function anthropicView({ id, createdAt, results, customIds }: Batch, hold: boolean) {
  const counts = { processing: hold ? customIds.length : 0, succeeded: 0, errored: 0, canceled: 0, expired: 0 };
  for (const line of hold ? [] : results) counts[line.result.type]++;
  return {
    id,
    type: 'message_batch',
    created_at: new Date(createdAt).toISOString(),
    archived_at: null,
    processing_status: hold ? 'in_progress' : 'ended',
    request_counts: counts,
    // Not an address, so a client that follows it fails without reaching anyone.
    results_url: hold ? null : 'unusable://results',
  };
}

/** Both vendors' batch endpoints. `serve` says whether the request was for one of them. */
export function batchEndpoints(model: Model) {
  const batches: Batches = { submitted: [], uploaded: [], deleted: [], hold: false, withhold: false, emptyLists: 0 };
  const uploads = new Map<string, string>();
  const view = (batch: Batch) => (batch.api === 'messages' ? anthropicView : openaiView)(batch, batches.hold);
  let count = 0;

  async function accept(
    api: HttpClientName,
    items: Json[],
    request: IncomingMessage,
    { metadata, input_file_id: inputFile }: Json = {},
  ) {
    const id = `${api === 'messages' ? 'msgbatch' : 'batch'}_${++count}`;
    const failure = api === 'messages' ? undefined : batches.failure;
    const lines = (failure ? [] : items).map(async ({ custom_id, params, body }) => {
      const call = model.record(api, params ?? body, request, custom_id);
      const outcome = batches.fate?.(call);
      return { custom_id, ...resultLine(api, outcome, outcome ? undefined : await model.reply(call)) };
    });
    const results = seededRandom(id).shuffle(await Promise.all(lines));
    const customIds = items.map((item) => item.custom_id);
    const batch = { id, api, createdAt: Date.now(), metadata, inputFile, customIds, results, failure };
    batches.submitted.push(batch);
    batches.onSubmit?.(batch);
    return batch;
  }

  async function create(isAnthropic: boolean, body: Json, request: IncomingMessage) {
    if (isAnthropic) return accept('messages', body.requests, request);
    const items = (uploads.get(body.input_file_id) ?? '').trimEnd().split('\n');
    const api = body.endpoint === '/v1/responses' ? 'responses' : 'chat';
    const parsed = items.map((line) => JSON.parse(line));
    return accept(api, parsed, request, body);
  }

  function list(isAnthropic: boolean, after: string | null) {
    if (batches.emptyLists-- > 0) return { data: [], has_more: false };
    const all = batches.submitted.filter(({ api }) => (api === 'messages') === isAnthropic).reverse();
    const start = all.findIndex(({ id }) => id === after) + 1;
    const data = all.slice(start, start + PAGE_SIZE).map(view);
    return { data, last_id: data.at(-1)?.id, has_more: start + PAGE_SIZE < all.length };
  }

  async function serve(request: IncomingMessage, bytes: Buffer, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    if (pathname === '/v1/files') {
      const headers = { 'content-type': request.headers['content-type'] ?? '' };
      const form = await new Response(bytes, { headers }).formData();
      const id = `file-${++count}`;
      uploads.set(id, await (form.get('file') as File).text());
      batches.uploaded.push({ id, expiresAfter: Number(form.get('expires_after[seconds]')) });
      sendJson(response, { id, object: 'file', purpose: form.get('purpose') });
      return true;
    }
    if (request.method === 'DELETE') {
      batches.deleted.push(pathname.replace('/v1/files/', ''));
      sendJson(response, { deleted: true });
      return true;
    }
    const route = /^\/v1\/(messages\/batches|batches|files)(?:\/(\w+)(-output|-errors)?(\/results|\/content)?)?$/;
    const [, kind, id, file, download] = route.exec(pathname) ?? [];
    if (kind === undefined) return false;
    const isAnthropic = kind === 'messages/batches';
    const batch = batches.submitted.find((candidate) => candidate.id === id);
    if (request.method === 'POST') {
      const created = await create(isAnthropic, JSON.parse(bytes.toString()), request);
      if (!batches.withhold) sendJson(response, (isAnthropic ? anthropicView : openaiView)(created, true));
    } else if (id === undefined) {
      sendJson(response, list(isAnthropic, searchParams.get(isAnthropic ? 'after_id' : 'after')));
    } else if (batch === undefined || batches.deleted.includes(`${id}${file}`)) {
      const api = isAnthropic ? 'messages' : 'responses';
      sendJson(response, errorBody(api, 'not_found_error', `No batch found with id '${id}'.`), 404);
    } else if (download) {
      const lines = batch.results.filter((line) => isAnthropic || succeeded(line) === (file === '-output'));
      response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    } else {
      sendJson(response, view(batch));
    }
    return true;
  }

  return { batches, serve };
}
