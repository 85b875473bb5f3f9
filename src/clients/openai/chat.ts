import type { OpenAI } from 'openai';
import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsBase as Params,
} from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import { z } from 'zod';
import type { ModelReply, Request } from '../../core/client.js';
import { cutStreamError, DONE } from '../http/body.js';
import { throwIfError } from '../http/provider-error.js';
import { openaiUsage } from '../http/usage.js';
import { contentBlocks, type HttpOptions, toBase64, type Wire } from '../http/wire.js';
import { cacheSettings, loadOpenai } from './sdk.js';

const text = z.string().nullish();

// Some servers give content as a list of parts, thinking among them.
const parts = z
  .array(z.object({ type: z.string(), text }))
  .transform((list) => list.map((part) => (part.type === 'text' ? (part.text ?? '') : '')).join(''));
const Message = z.object({ content: z.union([z.string(), parts]).nullish(), refusal: text }).nullish();
const Choice = z.object({ message: Message, delta: Message, finish_reason: text, error: z.unknown().optional() });

const Chunk = z.object({ model: text, choices: z.array(Choice).nullish(), usage: z.unknown().optional() });
const Body = Chunk.extend({ choices: z.tuple([Choice], Choice) });

const STATUS_BY_STOP: readonly (readonly [RegExp, ModelReply['status']])[] = [
  [/content_filter|safety|recitation|prohibited|refusal/i, 'refused'],
  [/length|max_tokens/i, 'truncated'],
];

function buildBody(request: Request, options: HttpOptions): Params {
  const { model, effort, maxOutputTokens, gateway } = options;
  const cache = cacheSettings(request, model);
  const content = contentBlocks(
    request,
    (part, endsPrefix) =>
      ({
        ...(part.type === 'text'
          ? { type: 'text', text: part.text }
          : { type: 'image_url', image_url: { url: `data:image/png;base64,${toBase64(part)}`, detail: model.detail } }),
        prompt_cache_breakpoint: endsPrefix ? cache.breakpoint : undefined,
      }) as ChatCompletionContentPart,
  );
  return {
    model: model.id,
    messages: [{ role: 'user', content }],
    [model.capField]: gateway.omitOutputCap ? undefined : maxOutputTokens,
    reasoning_effort: effort as ReasoningEffort | undefined,
    prompt_cache_key: cache.vendor === 'openai' ? cache.key : undefined,
    prompt_cache_options: cache.options,
    ...(gateway.stream && { stream: true, stream_options: { include_usage: true } }),
  };
}

async function assemble(events: AsyncIterable<unknown>): Promise<unknown> {
  const message = { content: '', refusal: '' };
  const whole: { model?: string; usage?: unknown; finish?: string } = {};
  try {
    for await (const value of events) {
      if (value === DONE) break;
      const chunk = Chunk.parse(value);
      const choice = chunk.choices?.[0];
      throwIfError(choice);
      message.content += choice?.delta?.content ?? '';
      message.refusal += choice?.delta?.refusal ?? '';
      whole.model = chunk.model || whole.model;
      whole.usage = chunk.usage ?? whole.usage;
      whole.finish = choice?.finish_reason || whole.finish;
    }
  } catch (error) {
    // Only the usage comes after the finish, and the reply has been paid for.
    if (whole.finish === undefined) throw error;
  }
  // A gateway may add [DONE] to a stream that broke upstream, so only a finish reason shows that the text is whole.
  if (whole.finish === undefined) throw cutStreamError();
  return { model: whole.model, usage: whole.usage, choices: [{ message, finish_reason: whole.finish }] };
}

function parse(value: unknown): ModelReply {
  const reply = Body.parse(value);
  const [choice] = reply.choices;
  throwIfError(choice);
  const { content, refusal } = choice.message ?? {};
  const stop = choice.finish_reason || undefined;
  if (stop === 'error' || stop === 'abort' || !(stop || content || refusal)) {
    throw new Error('The server gave up before the reply was finished.');
  }
  return {
    status: refusal ? 'refused' : (STATUS_BY_STOP.find(([words]) => words.test(stop ?? ''))?.[1] ?? 'answered'),
    text: refusal || content || '',
    usage: openaiUsage(reply.usage),
    model: reply.model ?? undefined,
    stop,
  };
}

function send(sdk: OpenAI, body: Params, request: Request, { model }: HttpOptions): Promise<Response> {
  const { vendor, key } = cacheSettings(request, model);
  const headers = { 'x-grok-conv-id': vendor === 'xai' ? key : undefined };
  return sdk.chat.completions.create(body, { headers }).asResponse();
}

/** Chat Completions, as Gemini, OpenRouter and local servers speak it. */
export const CHAT: Wire<OpenAI, Params> = { name: 'chat', loadSdk: loadOpenai, buildBody, send, assemble, parse };
