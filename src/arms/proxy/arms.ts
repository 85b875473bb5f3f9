import pLimit from 'p-limit';
import { type Arm, NotPackedYet, type PackContext, type Packed } from '../../core/arm.js';
import type { TokenCounter } from '../../core/client.js';
import type { Conversation } from '../../core/conversation.js';
import { unpackedArm } from '../../core/protocol.js';
import type { Transcript } from '../../core/transcript.js';
import { flatten, toConversation } from './conversation.js';
import type { ProxySettings } from './forward.js';

// A port is free only until the next program takes it, so one proxy runs at a time.
const inTurn = pLimit(1);

/** A proxy that ignores `{upstream}` sends to a real provider. So it gets no log until this harmless case has reached us. */
const TEST_CASE: Transcript = {
  turns: [
    { role: 'user', text: 'Read the notes.' },
    { role: 'plain', text: 'These notes only test where requests go.' },
  ],
};

interface Settings extends Pick<TokenCounter, 'imageTokens'> {
  /** True in a live run, or with `--start-proxies`. Otherwise no program is started. */
  mayStart: boolean;
}

/** A proxy's arm, and the one that shows the same conversation unpacked. */
export function proxyArms(proxy: ProxySettings, { mayStart, imageTokens }: Settings): [packed: Arm, unpacked: Arm] {
  let isTested = false;

  function showUnpacked(transcript: Transcript): Packed {
    const conversation = toConversation(transcript, proxy.system);
    return { parts: flatten(conversation), conversation };
  }

  async function pack(transcript: Transcript, { countTokens, signal }: PackContext): Promise<Packed> {
    if (!mayStart) throw new NotPackedYet();
    const { forward } = await import('./forward.js');
    const given = toConversation(transcript, proxy.system);
    const send = (conversation: Conversation): Promise<Conversation> => {
      signal?.throwIfAborted();
      return forward(proxy, conversation, { countTokens, imageTokens, signal });
    };
    const conversation = await inTurn(async () => {
      if (!isTested) await send(toConversation(TEST_CASE));
      isTested = true;
      return send(given);
    }).catch((error: unknown) => {
      throw signal?.aborted ? new NotPackedYet() : error;
    });
    return { parts: flatten(conversation), conversation, unpacked: flatten(given) };
  }

  return [
    { name: proxy.name, parsed: {}, pack },
    { name: unpackedArm(proxy.name), parsed: {}, pack: showUnpacked },
  ];
}
