import { hash } from 'node:crypto';
import { sha256 } from '../../base/hash.js';
import type { LoggedMessage } from '../message.js';
import type { LoggedRequest } from '../usage.js';

/** A provider's id is random, while a gateway's can be a constant or a counter, padded to look like one. */
const RANDOM_ID = /[A-Za-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}-/;
const PADDING = /(.)\1{7}/;

/** Written out, the keys of a gigabyte of logs would take 40 MB. */
const digest = (key: string): string => hash('sha1', key, 'binary');

/**
 * Works out the keys of a log's requests. An id alone is never enough, since gateways reuse them. `place` is the session
 * and thread, or empty if the log names no session. `repeats` counts the keys that the log has had so far.
 */
export function keyMaker(
  messages: readonly LoggedMessage[],
  repeats: Map<string, number>,
): (request: LoggedRequest, id: string, place: string) => string[] {
  let wholeLog: string | undefined;
  return ({ model, time, usage }, id, place) => {
    // A copy that was written while the reply streamed has a placeholder for its output.
    const facts = [id || usage.output, model, usage.input, usage.cacheRead].join('/');
    if (RANDOM_ID.test(id) && !PADDING.test(id)) return [facts];
    // A resumed or forked session has a new id, but keeps the times of what it copied.
    const keys = time === undefined ? [] : [digest(`${facts}/${time}`)];
    if (time !== undefined && !(id && place)) return keys;
    if (!place) wholeLog ??= sha256(messages.map((message) => sha256(JSON.stringify(message))).join());
    const key = digest(`${facts}/${place || wholeLog}`);
    const earlier = repeats.get(key) ?? 0;
    repeats.set(key, earlier + 1);
    return keys.concat(earlier > 0 ? `${key}/${earlier}` : key);
  };
}
