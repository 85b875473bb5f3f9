import { shellCommand } from '../base/display.js';
import { CLIENTS, isHttpClient } from '../clients/clients.js';
import type { Options } from '../core/options.js';
import { maskCredentials } from '../transcripts/mask/mask.js';
import { type ChosenModel, clientNameOf } from './endpoints.js';
import { variable } from './environment.js';

/** The host that a flag or a variable puts in place of the model's own. */
export function hostOverride(options: Options, chosen: ChosenModel): string | undefined {
  const client = clientNameOf(options, chosen);
  const takesVariable = typeof options.client !== 'object' && isHttpClient(client) && !chosen.described.baseUrl;
  return options.baseUrl ?? (takesVariable ? variable(CLIENTS[client].variables.host) : undefined);
}

/** Where a run's questions go, with nothing in it that could be a credential. Undefined when no host is known. */
export function describeDestination(options: Options, chosen: ChosenModel): string | undefined {
  const { client, command = [], packet } = options;
  const name = clientNameOf(options, chosen);
  if (typeof client === 'object') return `your client "${name}"`;
  if (name === 'command') return `the program ${maskCredentials(shellCommand(command)).text}`;
  if (name === 'packet') return `the packet folder ${packet}`;
  if (!isHttpClient(name)) return `the ${name} client`;
  const url = hostOverride(options, chosen) ?? chosen.model.baseUrl;
  return url !== undefined && URL.canParse(url) ? new URL(url).origin : undefined;
}
