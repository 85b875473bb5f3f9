import { statSync } from 'node:fs';
import { definedFields } from '../../base/collections.js';
import { whole } from '../../base/display.js';
import { InputError } from '../../base/errors.js';
import { listFolder } from '../../base/files.js';
import { isHttpClient } from '../../clients/clients.js';
import type { ModelDescription } from '../../core/model.js';
import { MEASURED_KEYS, type Options } from '../../core/options.js';
import type { Protocol } from '../../core/protocol.js';
import type { Transcript } from '../../core/transcript.js';
import { readKeptLog } from '../../journal/inputs.js';
import type { Ledger } from '../../journal/ledger.js';
import type { Manifest } from '../../journal/records.js';
import { changedKeys } from '../../journal/write.js';
import type { ProtocolCommand } from '../../methods/methods.js';
import type { Setup } from '../../run/setup.js';
import { loadTranscripts } from '../../transcripts/load.js';
import { hostOverride } from '../destination.js';
import { chooseModel } from '../endpoints.js';
import { earlierState, type LogFacts, missingLog, type SourceLog } from '../logs.js';
import { DEFAULTS } from '../options/defaults.js';
import { prepare } from '../setup.js';
import { keptOptions, WITHHELD } from './kept-inputs.js';
import { isFormat1 } from './runs.js';

const LOG_FILE = /\.(?:jsonl?|txt|md|markdown|log)$/i;
/** How many files in the working folder and its subfolders are tried, newest first, for a log that a folder did not keep. */
const MOST_FILES_TRIED = 200;

/** As much of a run's options as its protocol tells. */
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
    page: `${page.width}x${page.height}`,
    summariser: protocol.summariser === model.id ? undefined : protocol.summariser,
    scorer: scorer === undefined ? undefined : { model: scorer },
    pageChars: pageChars === DEFAULTS.pageChars ? undefined : pageChars,
    trials: trials || undefined,
  };
}

function nearbyLogs(): string[] {
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const files = ['.', ...listFolder('.')].flatMap(listFolder).filter((path) => LOG_FILE.test(path));
  return files.sort((a, b) => changed(b) - changed(a)).slice(0, MOST_FILES_TRIED);
}

/** Each log from the folder's own copy, or else from a file that still starts with the same text. */
async function findLogs(folder: string, manifest: Manifest, paths: readonly string[]): Promise<SourceLog[]> {
  const { transcripts, scope } = manifest.protocol;
  const found = new Map<LogFacts, Transcript | undefined>(
    transcripts.map((facts) => [facts, readKeptLog(folder, facts.hash)]),
  );
  const lost = (): LogFacts[] => transcripts.filter((facts) => !found.get(facts));
  for (const path of lost().length > 0 ? [...paths, ...nearbyLogs()] : []) {
    const logs = lost().length > 0 ? await loadTranscripts([path], { scope }).catch(() => []) : [];
    for (const log of logs) for (const facts of lost()) found.set(facts, earlierState(log, facts));
  }
  const names = lost().map(({ format, chars }) => `a ${format} log of ${whole(chars)} characters`);
  const ifMasked = isFormat1(manifest)
    ? ' A log that is now read or masked in another way no longer matches: finish the run with the release that began it.'
    : '';
  const message = `${folder} cannot go on without ${names.join(', and ')}. Name each with --transcript; it may have grown since.${ifMasked}`;
  return transcripts.map((facts) => {
    const log = found.get(facts);
    return log ? { facts, read: (): Transcript => log, warnings: [] } : missingLog(facts, message);
  });
}

/** The inputs that the protocol needs and `options` lack, each with the way to give it. */
function missingInputs({ client, task, fonts, own, proxies = {} }: Protocol, options: Options): string[] {
  const has = (part: unknown, method: string): boolean => typeof part === 'object' && part !== null && method in part;
  const ownArms = Object.keys(own?.arms ?? {}).filter(
    (name) => !options.arms?.some((arm) => has(arm, 'pack') && typeof arm === 'object' && arm.name === name),
  );
  const isWithheld = (value: unknown): boolean => JSON.stringify(value ?? '').includes(WITHHELD);
  return [
    task.corpusHash !== undefined && !has(options.task, 'corpus') && `the file of its ${task.name} task (--corpus)`,
    Object.keys(fonts).some((name) => !options.fonts?.[name]) && 'its fonts (--protocol)',
    Object.keys(proxies).some((name) => !options.proxies?.[name]) && 'its proxies (--protocol)',
    !own?.client &&
      client === 'command' &&
      (!options.command || isWithheld(options.command)) &&
      'its program (after "--")',
    !own?.client && client === 'packet' && !options.packet && 'its packet folder (--packet)',
    isWithheld(options.baseUrl) && 'its base URL, which may hold a token and so was not kept (--base-url)',
    isWithheld([options.model, options.summariser]) && "its model's headers or host, which were not kept (--protocol)",
    (ownArms.length > 0 ||
      (!!own?.client && !has(options.client, 'ask')) ||
      (!!own?.task && !has(options.task, 'makeCase'))) &&
      'your own arm, client or task (pass it to resume() in the library)',
  ].filter((missing) => typeof missing === 'string');
}

/** The setup of a run from its folder. `given` are transport settings, and any inputs that the folder does not hold. */
export async function prepareResume(
  folder: string,
  ledger: Ledger,
  given: Options & { corpus?: string },
): Promise<Setup> {
  const { protocol, protocolHash, shards, hosts } = ledger.manifest;
  // A recheck is set up from its certificate, in `prepareRecheck`.
  const command = protocol.command as ProtocolCommand;
  const { corpus, models, certify, ...overrides } = definedFields(given);
  const kept = keptOptions(folder);
  const awaitsBatch = ledger.openSubmissions().length > 0 && isHttpClient(protocol.client);
  const described = [overrides.model, ...(models ?? []), kept?.model].find(
    (one): one is ModelDescription => typeof one === 'object' && one.id === protocol.model.id,
  );
  const options: Options = {
    ...optionsFromProtocol(protocol),
    ...definedFields({ ...kept, ...(awaitsBatch && { batch: true }), ...overrides }),
    // The model is as it was measured, even if what we know of it has changed since.
    model: { ...described, ...protocol.model },
    ...(corpus !== undefined && { task: { name: protocol.task.name, ask: protocol.task.ask, corpus } }),
    // The limits and the ladder are the run's own, whatever the defaults or the target would choose today.
    certify: protocol.certify,
    arms: protocol.arms.map((name) => given.arms?.find((arm) => typeof arm === 'object' && arm.name === name) ?? name),
    shard: shards?.[0] && `${shards[0].index}/${shards[0].count}`,
    out: folder,
  };
  const missing = missingInputs(protocol, options);
  if (missing.length > 0) throw new InputError(`${folder} cannot go on without ${missing.join(', and ')}.`);
  const chosen = chooseModel(options.model ?? protocol.model);
  const began = hosts.at(-1);
  // Format 1 did not record which key went with its host, so only a vendor's own host is chosen for the user.
  if (!kept && began && !hostOverride(options, chosen) && !described?.baseUrl && began !== chosen.model.baseUrl) {
    throw new InputError(
      `${folder} began on ${began}. Name that host again with --base-url or --protocol, so that it gets the right key.`,
    );
  }
  const logs = await findLogs(folder, ledger.manifest, [options.transcript ?? []].flat());
  // A batch can be collected without the log that its requests were made from.
  if (!awaitsBatch) for (const log of logs) log.read();
  const [setup] = await prepare(command, options, logs);
  if (setup?.manifest.protocolHash !== protocolHash) {
    const changed = changedKeys(protocol, setup?.manifest.protocol ?? protocol).join(', ');
    throw new InputError(
      `${folder} cannot go on, as part of what it measures has changed: ${changed}. Restore that, or start a new run.`,
    );
  }
  return setup;
}
