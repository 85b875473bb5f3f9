import type { Anthropic } from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ModelReply, Request } from '../../core/client.js';
import { anthropicUsage, isFreeRefusal } from '../../core/usage/bodies.js';
import { cutStreamError, emptyReplyError } from '../http/body.js';
import { findError } from '../http/provider-error.js';
import { replyStatus } from '../http/stop-reason.js';
import { type HttpOptions, type Wire, withPrompt } from '../http/wire.js';
import { messagesFields } from './conversation.js';
import { loadAnthropic } from './sdk.js';

type Params = Omit<Anthropic.MessageCreateParams, 'max_tokens'> & { max_tokens?: number };

const text = z.string().nullish();
const fields = z.record(z.string(), z.unknown());
const Block = z.object({ type: z.string(), text });

const Body = z.object({
  model: text,
  content: z.array(Block),
  stop_reason: text,
  stop_details: z.object({ category: text }).nullish().catch(null),
});

const Event = z.object({
  type: z.string(),
  message: z.object({ model: text, usage: fields.nullish() }).nullish(),
  content_block: Block.nullish(),
  delta: fields.nullish(),
  usage: fields.nullish(),
});

function buildBody(request: Request, { model, effort, maxOutputTokens, gateway }: HttpOptions): Params {
  const { conversation, lastShared } = withPrompt(request);
  return {
    model: model.id,
    ...messagesFields(conversation, {
      block: lastShared,
      value: model.cache === 'explicit' ? { type: 'ephemeral' } : undefined,
    }),
    tool_choice: conversation.tools.length > 0 ? { type: 'none' } : undefined,
    max_tokens: gateway.omitOutputCap ? undefined : maxOutputTokens,
    output_config: effort === undefined ? undefined : { effort: effort as Anthropic.OutputConfig['effort'] },
    thinking: effort !== undefined && model.effortNeedsThinking ? { type: 'adaptive' } : undefined,
    stream: gateway.stream || undefined,
  };
}

async function assemble(events: AsyncIterable<unknown>): Promise<unknown> {
  const message: Record<string, unknown> = {};
  const usage: Record<string, unknown> = {};
  let answer = '';
  // A stream opens with the input's count, and gives the output's only at its end.
  let isUsageWhole = false;
  let hasOutput = false;
  try {
    for await (const value of events) {
      const event = Event.safeParse(value).data;
      // Later counts replace earlier ones, but a null or a zero only means "not repeated here", unless nothing was written.
      hasOutput ||= !!event?.content_block;
      for (const [name, count] of Object.entries(event?.message?.usage ?? event?.usage ?? {})) {
        if (count || (name === 'output_tokens' && count === 0 && !hasOutput)) usage[name] = count;
      }
      isUsageWhole = !!event?.usage || (isUsageWhole && !event?.type.startsWith('content_block'));
      const error = findError(value);
      if (error && !message.stop_reason) return { error, usage: isUsageWhole ? usage : undefined };
      if (event?.message) message.model = event.message.model;
      if (event?.content_block?.type === 'text') answer += event.content_block.text ?? '';
      if (event?.delta?.type === 'text_delta') answer += event.delta.text ?? '';
      if (event?.type === 'message_delta') Object.assign(message, event.delta);
      if (error || event?.type === 'message_stop') break;
    }
  } catch (error) {
    // Nothing of the reply comes after the stop reason, and it has been paid for.
    if (!message.stop_reason) throw error;
  }
  // A gateway may close a stream that broke upstream, so only a stop reason shows that the text is whole.
  if (!message.stop_reason) throw cutStreamError();
  return { ...message, usage, content: [{ type: 'text', text: answer }] };
}

function parse(value: unknown): ModelReply {
  const reply = Body.parse(value);
  const answer = reply.content.map((block) => (block.type === 'text' ? (block.text ?? '') : '')).join('');
  const status = replyStatus(reply.stop_reason, answer);
  const usage = anthropicUsage(value);
  if (status === 'answered' && reply.content.length === 0 && !usage) throw emptyReplyError();
  return {
    status,
    text: answer,
    ...(isFreeRefusal(value) ? { unbilled: true } : { usage }),
    model: reply.model ?? undefined,
    stop: reply.stop_reason ?? undefined,
    refusalCategory: reply.stop_details?.category ?? undefined,
  };
}

/** Anthropic's Messages API. */
export const MESSAGES: Wire<Anthropic, Params> = {
  name: 'messages',
  loadSdk: ({ gateway }: HttpOptions) => loadAnthropic(gateway.anthropicVersion),
  buildBody,
  // `messages.create` would print a warning on every call to a deprecated model, whatever the log level.
  send: (sdk: Anthropic, body: Params): Promise<Response> => sdk.post('/v1/messages', { body }).asResponse(),
  assemble,
  usage: anthropicUsage,
  parse,
};
