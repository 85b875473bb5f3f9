import type { OpenAI } from 'openai';
import type { ResponseCreateParamsBase as Params } from 'openai/resources/responses/responses';
import type { ReasoningEffort } from 'openai/resources/shared';
import { z } from 'zod';
import type { ModelReply, Request } from '../../core/client.js';
import { openaiUsage } from '../../core/usage/bodies.js';
import { cutStreamError, emptyReplyError } from '../http/body.js';
import { findError } from '../http/provider-error.js';
import { parseStopReason } from '../http/stop-reason.js';
import { type HttpOptions, type Wire, withPrompt } from '../http/wire.js';
import { responsesFields, takesBreakpoint } from './conversation.js';
import { cacheSettings, loadOpenai } from './sdk.js';

const text = z.string().nullish();

const Item = z.object({
  type: z.string(),
  phase: text,
  content: z.array(z.object({ type: z.string(), text, refusal: text })).nullish(),
});

const Body = z
  .object({
    status: text,
    model: text,
    output: z.array(Item).nullish(),
    output_text: text,
    incomplete_details: z.object({ reason: text }).nullish(),
    image: z
      .object({ context_compression: z.enum(['enabled', 'disabled']) })
      .nullish()
      .catch(null),
  })
  .refine(
    (body) => body.output || typeof body.output_text === 'string' || (body.status ?? 'completed') !== 'completed',
  );

const Event = z.object({
  type: z.string(),
  item: z.unknown().optional(),
  delta: z.unknown().optional(),
  usage: z.unknown().optional(),
  response: z.looseObject({ output: z.array(z.unknown()).nullish() }).nullish(),
});

function buildBody(request: Request, { model, effort, maxOutputTokens, gateway }: HttpOptions): Params {
  const cache = cacheSettings(request, model);
  const { conversation, lastShared } = withPrompt(request, takesBreakpoint);
  return {
    model: model.id,
    ...responsesFields(conversation, { detail: model.detail, mark: { block: lastShared, value: cache.breakpoint } }),
    tool_choice: conversation.tools.length > 0 ? 'none' : undefined,
    store: false,
    max_output_tokens: gateway.omitOutputCap ? undefined : maxOutputTokens,
    reasoning: effort === undefined ? undefined : { effort: effort as ReasoningEffort },
    prompt_cache_key: cache.key,
    prompt_cache_options: cache.options,
    stream: gateway.stream || undefined,
  };
}

async function assemble(events: AsyncIterable<unknown>): Promise<unknown> {
  const items: unknown[] = [];
  let deltas = '';
  for await (const value of events) {
    const event = Event.safeParse(value).data;
    const error = findError(value);
    if (error) return { error, usage: event?.usage ?? event?.response?.usage };
    if (event?.type === 'response.output_item.done') items.push(event.item);
    if (event?.type === 'response.output_text.delta' && typeof event.delta === 'string') deltas += event.delta;
    const ending = /^response\.(completed|incomplete|failed)$/.exec(event?.type ?? '')?.[1];
    if (ending === undefined) continue;
    // Some gateways close with an empty `output`, having sent it piece by piece.
    const output = event?.response?.output?.length ? event.response.output : items;
    return { status: ending, output_text: deltas, ...event?.response, output };
  }
  throw cutStreamError();
}

function parse(value: unknown): ModelReply {
  const reply = Body.parse(value);
  const status = reply.status ?? 'completed';
  if (status !== 'completed' && status !== 'incomplete') throw new Error(`The response's status is "${status}".`);
  const usage = openaiUsage(value);
  if (status === 'completed' && !reply.output?.length && !reply.output_text && !usage) throw emptyReplyError();
  const messages = (reply.output ?? []).filter((item) => item.type === 'message');
  const parts = messages.filter((item) => item.phase !== 'commentary').flatMap((item) => item.content ?? []);
  const stop = reply.incomplete_details?.reason ?? status;
  const isRefused = parseStopReason(stop) === 'refused' || parts.some((part) => part.type === 'refusal');
  const ending = status === 'incomplete' ? 'truncated' : 'answered';
  const texts = parts.filter((part) => part.type !== 'reasoning_text').map((part) => part.text ?? part.refusal ?? '');
  return {
    status: isRefused ? 'refused' : ending,
    text: messages.length === 0 ? (reply.output_text ?? '') : texts.join(''),
    usage,
    model: reply.model ?? undefined,
    stop,
    imageCompression: reply.image?.context_compression,
  };
}

/** OpenAI's Responses API, which xAI and many gateways speak too. */
export const RESPONSES: Wire<OpenAI, Params> = {
  name: 'responses',
  loadSdk: loadOpenai,
  buildBody,
  send: (sdk: OpenAI, body: Params): Promise<Response> => sdk.responses.create(body).asResponse(),
  assemble,
  usage: openaiUsage,
  parse,
};
