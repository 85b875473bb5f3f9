import { INVALID_REQUEST, Packer } from './packer.js';
import { loadProfile, openProfile } from './profile.js';

/** The part of pi's extension API that this uses. */
interface Pi {
  registerFlag(name: string, flag: { type: 'string'; description: string }): void;
  getFlag(name: string): unknown;
  on(event: string, handler: (event: PiEvent, context: { ui: PiUi }) => unknown): void;
}

interface PiEvent {
  payload?: unknown;
  message?: { errorMessage?: string };
}

interface PiUi {
  setStatus(key: string, text: string | undefined): void;
  notify(text: string, level: 'warning'): void;
}

/** The pi extension. pi shows what a handler throws, and sends its own request. */
export default function packRequests(pi: Pi): void {
  let packer: Packer | undefined;
  let lastPacked: unknown;
  pi.registerFlag('pack', { type: 'string', description: 'Sends old history as pages: a profile.json, or an arm' });

  pi.on('session_start', async () => {
    const flag = pi.getFlag('pack');
    if (typeof flag !== 'string') return;
    packer = new Packer(openProfile(await loadProfile(/\.json$/i.test(flag) ? flag : { arm: flag })));
  });

  pi.on('before_provider_request', async ({ payload }, { ui }) => {
    const result = await packer?.pack(payload);
    lastPacked = result?.pages ? payload : undefined;
    ui.setStatus('pack', result && `pack: ${result.reason ?? `${result.pages} pages`}`);
    return result?.body;
  });

  // The hook cannot send a request again, so it is the next one that goes as text.
  pi.on('message_end', ({ message: { errorMessage = '' } = {} }, { ui }) => {
    if (!lastPacked || !INVALID_REQUEST.has(Number.parseInt(errorMessage, 10))) return;
    packer?.giveUp(lastPacked, 'The provider refused its pages.', { dropsThinking: true });
    ui.notify('The provider refused a packed request. Tell pi to continue, and it will go as text.', 'warning');
  });
}
