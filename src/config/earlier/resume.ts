import { definedFields } from '../../base/collections.js';
import { InputError } from '../../base/errors.js';
import { hashJson } from '../../base/hash.js';
import { isHttpClient } from '../../clients/clients.js';
import { sizeText } from '../../core/client.js';
import type { ModelDescription } from '../../core/model.js';
import { MEASURED_KEYS, type Options } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import type { Ledger } from '../../journal/ledger.js';
import { changedKeys } from '../../journal/write.js';
import type { ProtocolCommand } from '../../methods/methods.js';
import type { Setup } from '../../run/setup.js';
import { chosenArm } from '../arms.js';
import { loadCaseSource } from '../cases.js';
import { hostOverride } from '../destination.js';
import { chooseModel } from '../endpoints.js';
import { assertSameDrawing } from '../fingerprints.js';
import { DEFAULTS } from '../options/defaults.js';
import { hashParts } from '../protocol.js';
import { openParts, setUp } from '../setup.js';
import { keptOptions, WITHHELD } from './kept-inputs.js';
import { recoverLogs } from './logs.js';

/** The options that can be read back from a stored protocol. Paths, programs and the user's own objects cannot. */
function optionsFromProtocol(protocol: Protocol): Options {
  const { model, task, page, pageChars, scorer, trials, own, client } = protocol;
  const asWritten = Object.entries(protocol).filter(([key]) => MEASURED_KEYS.some((measured) => measured === key));
  return {
    ...Object.fromEntries(asWritten),
    command: undefined,
    fonts: undefined,
    proxies: undefined,
    model,
    client: own?.client ? undefined : client,
    task: { name: task.name, ask: task.ask },
    page: sizeText(page),
    summariser: protocol.summariser === model.id ? undefined : protocol.summariser,
    scorer: scorer === undefined ? undefined : { model: scorer },
    pageChars: pageChars === DEFAULTS.pageChars ? undefined : pageChars,
    trials: trials || undefined,
  };
}

/** The inputs that the protocol needs and `options` lack, each with the way to give it. */
function missingInputs({ client, task, fonts, own, proxies = {} }: Protocol, options: Options): string[] {
  const has = (part: unknown, method: string): boolean => typeof part === 'object' && part !== null && method in part;
  const lacksOwnPart =
    Object.keys(own?.arms ?? {}).some((name) => typeof chosenArm(options, name) === 'string') ||
    (!!own?.client && !has(options.client, 'ask')) ||
    (!!own?.task && !has(options.task, 'makeCase'));
  const reader = own?.client ? undefined : client;
  const isWithheld = (value: unknown): boolean => JSON.stringify(value ?? '').includes(WITHHELD);
  return [
    task.corpusHash !== undefined && !has(options.task, 'corpus') && `the file of its ${task.name} task (--corpus)`,
    Object.keys(fonts).some((name) => !options.fonts?.[name]) && 'its fonts (--protocol)',
    Object.keys(proxies).some((name) => !options.proxies?.[name]) && 'its proxies (--protocol)',
    reader === 'command' && (!options.command || isWithheld(options.command)) && 'its program (after "--")',
    reader === 'packet' && !options.packet && 'its packet folder (--packet)',
    isWithheld(options.baseUrl) && 'its base URL, which may hold a token and so was not kept (--base-url)',
    isWithheld([options.model, options.summariser]) && "its model's headers or host, which were not kept (--protocol)",
    lacksOwnPart && 'your own arm, client or task (pass it to resume() in the library)',
  ].filter((missing) => typeof missing === 'string');
}

/** The measured options that can be compared directly with their stored values. Giving another value is refused. */
const PLAIN_KEYS = [
  'scope',
  'chars',
  'seed',
  'page',
  'effort',
  'temperature',
  'rounds',
  'maxOutputTokens',
  'gate',
  'commandVersion',
] as const;

function refuseChanges(folder: string, changed: readonly string[]): void {
  if (changed.length === 0) return;
  throw new InputError(
    `${folder} cannot go on, as part of what it measures has changed: ${changed.join(', ')}. Restore that, or start a new run.`,
  );
}

/** Sets a stored run up to go on. Its protocol decides what is measured; `given` adds paths, hosts and the user's objects. */
export async function continueRun(folder: string, ledger: Ledger, given: Options, onlyArm?: string): Promise<Setup> {
  const { protocol, protocolHash, shards, migrated } = ledger.manifest;
  const measured = optionsFromProtocol(protocol);
  const awaitsBatch = ledger.openSubmissions().length > 0 && isHttpClient(protocol.client);
  const options = {
    ...definedFields(given),
    ...definedFields(measured),
    // The model is as it was measured, even if what we know of it has changed since.
    model: { ...describedModel(protocol, given), ...protocol.model },
    ...definedFields({
      client: typeof given.client === 'object' ? given.client : undefined,
      task: typeof given.task === 'object' ? given.task : undefined,
      summariser: given.summariser,
      scorer: given.scorer,
      batch: awaitsBatch || undefined,
    }),
    certify: protocol.certify,
    arms: protocol.arms.map((name) => chosenArm(given, name)),
    out: folder,
  };
  const missing = missingInputs(protocol, options);
  if (missing.length > 0) throw new InputError(`${folder} cannot go on without ${missing.join(', and ')}.`);
  const logs = await recoverLogs(folder, ledger.manifest, options);
  // A batch can be collected without the log that its requests were made from.
  if (!awaitsBatch) for (const log of logs) log.read();

  // Never `recheck`, since a recheck is set up from its certificate's folder.
  const command = protocol.command as ProtocolCommand;
  const source = loadCaseSource(options, logs, protocol.variant);
  const parts = await openParts({ command, options, logs, source }, protocol.variant);
  const { summariser, scorer } = parts.endpoints;
  const today = { ...protocol, ...hashParts(parts), summariser: summariser?.id, scorer: scorer?.id };
  const changed = changedKeys(protocol, today).filter((key) => !migrated?.unlike.includes(key));
  refuseChanges(folder, changed);
  await assertSameDrawing(folder, protocol, options, onlyArm);
  return setUp(parts, { protocol, protocolHash, shards, migrated, folder });
}

function describedModel({ model }: Protocol, ...sources: (Options | undefined)[]): ModelDescription | undefined {
  return sources
    .flatMap((options) => [options?.model, ...(options?.models ?? [])])
    .find((one): one is ModelDescription => typeof one === 'object' && one.id === model.id);
}

/** Sets a run up from its folder, with `given` laid over the options that the folder stored. */
export async function prepareResume(
  folder: string,
  ledger: Ledger,
  { corpus, ...given }: Options & { corpus?: string },
  onlyArm?: string,
): Promise<Setup> {
  const { protocol, hosts } = ledger.manifest;
  const measured = optionsFromProtocol(protocol);
  const stored = { rounds: DEFAULTS.rounds, ...measured };
  const keys = [...PLAIN_KEYS, ...(protocol.trials > 0 ? (['trials'] as const) : [])];
  const changed = keys.filter((key) => given[key] !== undefined && hashJson([given[key]]) !== hashJson([stored[key]]));
  refuseChanges(folder, changed);
  const kept = keptOptions(folder);
  const described = describedModel(protocol, given, kept);
  const options: Options = {
    ...kept,
    ...definedFields(given),
    model: described,
    models: undefined,
    ...(typeof given.task !== 'object' && { task: kept?.task }),
    ...(corpus !== undefined && { task: { name: protocol.task.name, ask: protocol.task.ask, corpus } }),
  };
  const chosen = chooseModel({ ...described, ...protocol.model });
  const lastHost = hosts.at(-1);
  // A folder with no stored options does not say which key goes with its host, so any but the vendor's is named again.
  const hasHost =
    hostOverride({ ...measured, ...options, client: options.client ?? measured.client }, chosen) ?? described?.baseUrl;
  if (!kept && lastHost && !hasHost && lastHost !== chosen.model.baseUrl) {
    throw new InputError(
      `${folder} began on ${lastHost}. Name that host again with --base-url or --protocol, so that it gets the right key.`,
    );
  }
  return continueRun(folder, ledger, options, onlyArm);
}
