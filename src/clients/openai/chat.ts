import type { OpenAI } from 'openai';
import type { ChatCompletionCreateParamsBase as Params } from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import { z } from 'zod';
import type { ModelReply, Request } from '../../core/client.js';
import { openaiUsage } from '../../core/usage/bodies.js';
import { cutStreamError, DONE, emptyReplyError } from '../http/body.js';
import { findError, throwIfError } from '../http/provider-error.js';
import { replyStatus } from '../http/stop-reason.js';
import { type HttpOptions, type Wire, withPrompt } from '../http/wire.js';
import { chatFields, takesBreakpoint } from './conversation.js';
import { cacheSettings, loadOpenai } from './sdk.js';

const text = z.string().nullish();

// Some servers give content as a list of parts, thinking among them.
const parts = z
  .array(z.object({ type: z.string(), text }))
  .transform((list) => list.map((part) => (part.type === 'text' ? (part.text ?? '') : '')).join(''));
const Message = z.object({ content: z.union([z.string(), parts]).nullish(), refusal: text }).nullish();
const Choice = z.object({ message: Message, delta: Message, finish_reason: text, error: z.unknown().optional() });

const Chunk = z.object({
  model: text,
  choices: z.array(Choice).nullish(),
  usage: z.unknown().optional(),
  service_tier: z.unknown().optional(),
});
const Body = Chunk.extend({ choices: z.tuple([Choice], Choice) });

function buildBody(request: Request, options: HttpOptions): Params {
  const { model, effort, maxOutputTokens, gateway } = options;
  const cache = cacheSettings(request, model);
  const { conversation, lastShared } = withPrompt(request, takesBreakpoint);
  return {
    model: model.id,
    ...chatFields(conversation, { detail: model.detail, mark: { block: lastShared, value: cache.breakpoint } }),
    tool_choice: conversation.tools.length > 0 ? 'none' : undefined,
    [model.capField]: gateway.omitOutputCap ? undefined : maxOutputTokens,
    reasoning_effort: effort as ReasoningEffort | undefined,
    prompt_cache_key: cache.vendor === 'openai' ? cache.key : undefined,
    prompt_cache_options: cache.options,
    ...(gateway.stream && { stream: true, stream_options: { include_usage: true } }),
  };
}

async function assemble(events: AsyncIterable<unknown>): Promise<unknown> {
  const message = { content: '', refusal: '' };
  const whole: Omit<z.infer<typeof Chunk>, 'choices'> = {};
  let finish: string | undefined;
  try {
    for await (const value of events) {
      if (value === DONE) break;
      const chunk = Chunk.safeParse(value).data;
      const choice = chunk?.choices?.[0];
      const error = findError(value) ?? findError(choice);
      whole.model = chunk?.model || whole.model;
      // Usage with more output after it was a running count, and not the whole bill.
      whole.usage = chunk?.usage ?? (choice && !choice.finish_reason && !error && !finish ? undefined : whole.usage);
      whole.service_tier = chunk?.service_tier ?? whole.service_tier;
      if (error && finish === undefined) return { ...whole, error };
      if (error) break;
      // Throws, so that a chunk which cannot be read is never left out of the text.
      if (!chunk) Chunk.parse(value);
      message.content += choice?.delta?.content ?? '';
      message.refusal += choice?.delta?.refusal ?? '';
      finish = choice?.finish_reason || finish;
    }
  } catch (error) {
    // Only the usage comes after the finish, and the reply has been paid for.
    if (finish === undefined) throw error;
  }
  // A gateway may add [DONE] to a stream that broke upstream, so only a finish reason shows that the text is whole.
  if (finish === undefined) throw cutStreamError();
  return { ...whole, choices: [{ message, finish_reason: finish }] };
}

function parse(value: unknown): ModelReply {
  const reply = Body.parse(value);
  const [choice] = reply.choices;
  throwIfError(choice);
  const { content, refusal } = choice.message ?? {};
  const stop = choice.finish_reason || undefined;
  const status = refusal ? 'refused' : replyStatus(stop, content ?? '');
  const usage = openaiUsage(value);
  if (status === 'answered' && !content && !usage) throw emptyReplyError();
  return {
    status,
    text: refusal || content || '',
    usage,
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
export const CHAT: Wire<OpenAI, Params> = {
  name: 'chat',
  loadSdk: loadOpenai,
  buildBody,
  send,
  assemble,
  usage: openaiUsage,
  parse,
};
