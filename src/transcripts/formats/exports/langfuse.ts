import { groupBy } from '../../../base/collections.js';
import { asList, asObject, asObjects, asString, embeddedObject, type JsonObject } from '../../json.js';
import { type Format, type LoggedMessage, type LoggedSession, sideRequest } from '../../message.js';
import { printBlock } from '../../print.js';
import { nameSet, Skips } from '../../skips.js';
import { isBilled, MAIN_THREAD } from '../../usage.js';
import { aiSdk } from '../ai-sdk.js';
import { callBlock, resultBlock } from '../blocks.js';
import { anthropic, openaiChat } from '../chat.js';
import { joinRequests } from '../requests.js';
import { openaiResponses } from '../responses.js';
import { readRequest, startOf } from './langfuse-usage.js';

/** A generation's input and output are whatever the traced program sent and got. */
const BODY_FORMATS = [aiSdk, openaiResponses, anthropic, openaiChat];

const BLOCKS = nameSet('text tool_use thinking');

/** Traces as they are downloaded or fetched, and observations as they are listed or exported. */
export const langfuse: Format = {
  name: 'langfuse',
  recognises: (record: JsonObject): boolean => observationsIn(record).length > 0,
  read(records: readonly JsonObject[], skips: Skips): LoggedSession {
    for (const record of records) if (!langfuse.recognises(record)) skips.record(record.type);
    const all = records.flatMap((record) => observationsIn(record));
    // A downloaded trace has each observation twice.
    const once = new Map(all.map((each, index) => [`${each.trace}/${asString(each.id) || index}`, each]));
    const inOrder = [...once.values()].sort((a, b) => startOf(a) - startOf(b));
    const sessions = [...groupBy(inOrder, ({ session }) => session)].map(([session, observations]) =>
      readSession(observations, skips).map((message) => ({ ...message, session })),
    );
    return { history: sessions.flat(), live: sessions.findLast(({ length }) => length > 0) };
  },
};

type LangfuseObservation = JsonObject & { trace: string; session: string };

function observationsIn(record: JsonObject, session?: unknown): LangfuseObservation[] {
  const { type, traceId, trace_id, startTime, start_time, sessionId, session_id, trace, observations, data, traces } =
    record;
  const inSession = sessionId ?? session_id ?? asObject(trace).sessionId ?? session;
  const id = traceId ?? trace_id;
  if (typeof id === 'string' && /^[A-Z]+$/.test(asString(type)) && (startTime ?? start_time) !== undefined) {
    return [{ ...record, trace: id, session: asString(inSession) || id }];
  }
  if ((trace ?? observations ?? data ?? traces) === undefined) return [];
  return [[trace], observations, data, traces].flatMap(asObjects).flatMap((each) => observationsIn(each, inSession));
}

function readSession(observations: readonly LangfuseObservation[], skips: Skips): LoggedMessage[] {
  const exchanges = readGenerations(observations, skips);
  const roles = new Set([...exchanges.values()].flat().flatMap(({ blocks }) => blocks.map(({ role }) => role)));
  // Titles, judges and sub-agents are called between a conversation's turns. What tells them apart is how they open.
  const threads = new Map<string, { thread: string; latest: LoggedMessage[] }>();
  return observations.flatMap((observation): LoggedMessage[] => {
    if (observation.type === 'EMBEDDING') return [sideRequest(readRequest(observation))];
    // A tool's output is in the next prompt too, unless the integration logs only a prompt's newest message.
    if (observation.type === 'TOOL' && !roles.has('toolResult')) return readTool(observation, roles.has('toolCall'));
    const exchange = exchanges.get(observation);
    if (!exchange) return [];
    const opening = JSON.stringify(exchange[0]?.blocks.map((block) => printBlock(block, new Skips()).text));
    const { thread, latest } = threads.get(opening) ?? { thread: `${threads.size || MAIN_THREAD}`, latest: [] };
    threads.set(opening, { thread, latest: exchange });
    const added = joinRequests([latest, exchange]).slice(latest.length);
    return added.map((message) => ({ ...message, thread }));
  });
}

/** Each generation's prompt and reply. One that only wraps others, as the AI SDK's do, is left out. */
function readGenerations(
  observations: readonly LangfuseObservation[],
  skips: Skips,
): Map<LangfuseObservation, LoggedMessage[]> {
  const generations = observations.filter(({ type }) => type === 'GENERATION');
  const parents = new Set(generations.map((each) => each.parentObservationId ?? each.parent_observation_id));
  const exchanges = new Map<LangfuseObservation, LoggedMessage[]>();
  for (const generation of generations) {
    const request = readRequest(generation);
    if (generation.id && parents.has(generation.id) && !isBilled(request.usage)) continue;
    const [reply = { blocks: [] }, ...rest] = readBody(generation.output, 'assistant', skips);
    exchanges.set(generation, [...readBody(generation.input, 'user', skips), { ...reply, request }, ...rest]);
  }
  return exchanges;
}

function readTool({ id, name, input, output, level }: LangfuseObservation, isCallKnown: boolean): LoggedMessage[] {
  const result = resultBlock(isCallKnown ? '' : id, parsed(output), level === 'ERROR');
  return [{ blocks: isCallKnown ? [result] : [callBlock(id, name, parsed(input)), result] }];
}

/** Downloads and exports hold a body's JSON in a string. */
function parsed(body: unknown): unknown {
  const isJson = typeof body === 'string' && /^\s*[[{"]/.test(body);
  return (isJson ? embeddedObject(`{"body":${body}}`)?.body : undefined) ?? body;
}

function readBody(stored: unknown, role: 'user' | 'assistant', skips: Skips): LoggedMessage[] {
  const body = parsed(stored);
  if (body === undefined || body === null) return [];
  const records = asMessages(body, role);
  const format = BODY_FORMATS.find(({ recognises }) => records.some(recognises));
  if (!format) {
    return [{ from: role, blocks: [{ role, content: typeof body === 'string' ? body : JSON.stringify(body) }] }];
  }
  // The bill is the observation's. Empty blocks would hide that the next prompt repeats a reply.
  return format.read(records, skips).history.map(({ from, blocks }) => ({
    from,
    blocks: blocks.filter((block) => block.role.startsWith('tool') || block.content),
  }));
}

/** A reply is often stored without its role, or as its blocks alone. */
function asMessages(body: unknown, role: string): JsonObject[] {
  if (asObjects(body).some(({ type }) => BLOCKS.has(type))) return [{ role, content: body }];
  const { content, tool_calls: calls } = asObject(body);
  return (content ?? calls) === undefined ? asObjects(asList(body)) : [{ role, ...asObject(body) }];
}
