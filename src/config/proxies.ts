import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { assertFreeName } from '../arms/names.js';
import type { ProxySettings } from '../arms/proxy/forward.js';
import { shellCommand } from '../base/display.js';
import { InputError } from '../base/errors.js';
import { hashJson } from '../base/hash.js';
import { resolveIfFile } from '../clients/command/command.js';
import { isPlaceholder, oneLine } from '../clients/sanitize.js';
import type { Options, ProxyDescription } from '../core/options.js';
import { maskCredentials } from '../transcripts/mask/mask.js';
import { type ChosenModel, clientNameOf } from './endpoints.js';
import { variable } from './environment.js';
import { hashProgram } from './own-parts.js';

const DEFAULT_TIMEOUT_SECONDS = 60;
const KEY_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)S?$/i;
/** A count of tokens, such as MAX_TOKENS=4000, has a key's name. */
const NO_KEY = /^(?:\{key\}|\d{0,7}|true|false)$/;
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

export interface ChosenProxy extends ProxySettings {
  hash: string;
  /** What would be run, for a person to check. */
  commandLine: string;
}

function isFile(word: string): boolean {
  return isAbsolute(word) && existsSync(word);
}

/** A proxy runs in an empty folder, so each word that names a file in `folder` is made absolute. */
export function locateProxies(proxies: Options['proxies'], folder: string): Options['proxies'] {
  const locate = ({ command, env = {}, ...rest }: ProxyDescription): ProxyDescription => ({
    ...rest,
    // A script behind a link, as pnpm installs it, may not know that it is the one being run. The program keeps its link.
    command: command
      .map((word) => resolveIfFile(word, folder))
      .map((word, index) => (index > 0 && isFile(word) ? realpathSync(word) : word)),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, resolveIfFile(String(value), folder)])),
  });
  return proxies && Object.fromEntries(Object.entries(proxies).map(([name, proxy]) => [name, locate(proxy)]));
}

/** Why a proxy must not be started. No value is repeated, since it may be a key. */
function findFault({ command, env = {} }: ProxyDescription, { model }: ChosenModel): string | undefined {
  const settings = [
    { name: '', where: 'its command', value: command.join(' ') },
    ...Object.entries(env).map(([name, value]) => ({ name, where: name, value: String(value) })),
  ];
  const isKeyName = (name: string): boolean => KEY_NAME.test(name) || name === model.keyVariable;
  const ourKeys = Object.keys(process.env)
    .flatMap((name) => (isKeyName(name) && variable(name)) || [])
    .filter((key) => !isPlaceholder(key) && !isAbsolute(key));
  for (const { name, where, value } of settings) {
    const isKey = isKeyName(name) ? !NO_KEY.test(value) : maskCredentials(value).count > 0;
    if (isKey || ourKeys.some((key) => value.includes(key))) {
      return `would be given a key in ${where}. It needs none, as it reaches no provider: remove that, or write "{key}" for a dummy`;
    }
    if (/https?:\/\/(?![\w.]+:\{port\})/i.test(value)) {
      return `is given an address in ${where}, where it could send your log. Write "{upstream}" there`;
    }
    if (name === 'HOME') return 'sets HOME. Remove that: it gets an empty one for each case';
  }
  if (!command[0] || settings.some(({ value }) => value.includes('\0')))
    return 'has an empty program or a NUL character. Correct its command';
  const missing = ['{port}', '{upstream}'].find((mark) => !settings.some(({ value }) => value.includes(mark)));
  return missing && `is never told ${missing}. Put that in its "command" or "env"`;
}

/** The manifest of the installed package that a file is in, which has the version of the code beside it. */
function readPackageManifest(file: string): string | undefined {
  const folder = PACKAGE_FOLDER.exec(realpathSync(file))?.[0];
  const manifest = folder && join(folder, 'package.json');
  return manifest && existsSync(manifest) ? readFileSync(manifest, 'utf8') : undefined;
}

/** Hashes a proxy's settings and the files that they name. If they name none, its program on the PATH is hashed. */
function hashProxy({ command, env = {}, system, version }: ProxyDescription, api: string, path: string): string {
  const onPath = path.split(delimiter).map((folder) => join(folder, command[0] ?? ''));
  // An interpreter differs between the machines of one sweep, so it counts only where there is nothing else.
  const program = command.some(isFile) || version !== undefined ? [] : onPath.filter(isFile).slice(0, 1);
  const names = Object.keys(env).sort();
  const words = [...program, ...command, ...names.map((name) => String(env[name]))];
  // Every file is absolute by now, and no other word may be taken for one in the working folder.
  const content = hashProgram({ command: words, commandFolder: devNull });
  const manifests = words.filter(isFile).flatMap((file) => readPackageManifest(file) ?? []);
  return hashJson([content, manifests, names, api, system, version]);
}

/** The proxies among the arms. Every proxy of the protocol is checked, since the run folder keeps them all. */
export function chooseProxies(options: Options, chosen: ChosenModel): ChosenProxy[] {
  const { proxies = {}, arms = [] } = options;
  const apis = [clientNameOf(options, chosen), chosen.model.client];
  const defaultApi = apis.find((name) => name === 'messages' || name === 'responses') ?? 'responses';
  return Object.entries(proxies).flatMap(([name, proxy]) => {
    assertFreeName(name, 'proxy');
    const fault = findFault(proxy, chosen);
    if (fault) throw new InputError(`The proxy "${name}" ${fault}.`);
    if (!arms.includes(name)) return [];
    const { command, system, timeout = DEFAULT_TIMEOUT_SECONDS, api = defaultApi } = proxy;
    const env = { PATH: variable('PATH') ?? '', ...proxy.env };
    const assignments = Object.entries(proxy.env ?? {}).map(
      ([key, value]) => `${key}=${shellCommand([String(value)])}`,
    );
    const commandLine = oneLine([...assignments, shellCommand(command)].join(' '));
    const hash = hashProxy(proxy, api, env.PATH);
    return { name, command, env, api, system, timeout, model: chosen.model.id, hash, commandLine };
  });
}
