import { LRUCache } from 'lru-cache';
import { errorMessage } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import { withoutMarks } from './marks.js';
import { type PackResult, packWith, unpacked, withoutEarlierThinking } from './pack.js';
import type { OpenProfile } from './profile.js';
import { entriesOf, type SplitRequest, splitRequest } from './rounds.js';

/** The statuses by which a provider says that the request itself is at fault. */
export const INVALID_REQUEST: ReadonlySet<number> = new Set([400, 413, 422]);

/** `pack`, with a memory of the conversations in which it failed. Those go as text from then on. */
export class Packer {
  readonly #profile: OpenProfile;
  readonly #givenUp = new LRUCache<string, { reason: string; changedAt?: number }>({ max: 10_000 });

  /** The caller verifies the profile. */
  constructor(profile: OpenProfile) {
    this.#profile = profile;
  }

  async pack(body: unknown): Promise<PackResult> {
    try {
      return this.#asText(body) ?? (await packWith(body, this.#profile));
    } catch (error) {
      const reason = `Packing failed: ${errorMessage(error)}`;
      this.giveUp(body, reason, { dropsThinking: false });
      return unpacked(body, reason);
    }
  }

  /** With `dropsThinking`, the thinking so far is left out from now on, since it was about the pages. */
  giveUp(body: unknown, reason: string, { dropsThinking }: { dropsThinking: boolean }): void {
    const request = splitRequest(body);
    if (typeof request === 'string') return;
    this.#givenUp.set(conversationKey(request), {
      reason,
      changedAt: dropsThinking ? request.rounds.length : undefined,
    });
  }

  #asText(body: unknown): PackResult | undefined {
    const request = this.#givenUp.size > 0 && splitRequest(body);
    if (typeof request !== 'object') return undefined;
    const known = this.#givenUp.get(conversationKey(request));
    if (!known) return undefined;
    const sent = known.changedAt === undefined ? body : withoutEarlierThinking(request, known.changedAt);
    return unpacked(sent, `This conversation is no longer packed. ${known.reason}`);
  }
}

/** Two conversations can share a prompt, but hardly the first round as well, with the ids of its calls. */
function conversationKey({ api, body, prompt, rounds }: SplitRequest): string {
  const opening = [...prompt, ...rounds.slice(0, 1).flatMap(entriesOf)];
  return hashJson([body.model, opening.map((entry) => withoutMarks(api, entry))]);
}
