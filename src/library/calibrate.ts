import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { definedFields } from '../base/collections.js';
import { InputError } from '../base/errors.js';
import { storing, writeAtomically } from '../base/write.js';
import { type Calibration, planCalibration, runCalibration } from '../calibrate/calibration.js';
import { describeModel } from '../calibrate/describe.js';
import { TOLERANCE } from '../calibrate/images.js';
import { CASE_CHARS } from '../calibrate/text.js';
import { isHttpClient } from '../clients/clients.js';
import { chooseModel, clientNameOf } from '../config/endpoints.js';
import { findHost } from '../config/environment.js';
import { DEFAULTS } from '../config/options/defaults.js';
import { readOptions } from '../config/options/read.js';
import { prepare } from '../config/prepare.js';
import type { Options } from '../core/options.js';
import { TEXT_ARM } from '../core/protocol.js';
import { matchFamily } from '../models/relatives.js';
import type { RunControls } from '../run/execute.js';
import type { Setup } from '../run/setup.js';
import { findingLines, protocolText, spentLine } from '../wording/verdicts/calibrate.js';

const SHARED_KEYS = ['baseUrl', 'price', 'gateway', 'allowPxpipe', 'timeout', 'retry', 'effort', 'live'] as const;

export interface CalibrateOptions
  extends Pick<Options, (typeof SHARED_KEYS)[number] | 'protocol' | 'model' | 'maxCost' | 'maxOutputTokens'>,
    Omit<RunControls, 'excerpts'> {
  client?: string;
  /** Set to false to measure real bills even where the host counts tokens for free. */
  count?: boolean;
  /** A new protocol file to write the description to. */
  out?: string;
}

// The least that the Responses API takes.
const OUTPUT_CAP = 16;

/** The measured model as a protocol file, with the findings as comments. Empty when nothing was measured. */
export function calibrationProtocol(calibration: Calibration): string {
  const { model, measurement, settings } = calibration;
  if (!model || !measurement?.findings) return '';
  return protocolText({ model, ...settings }, [
    ...findingLines(calibration, measurement.findings),
    spentLine(measurement),
  ]);
}

/** Measures how a model bills images and text. Without `live`, it only says what it would send. */
export async function calibrate(asked: CalibrateOptions): Promise<Calibration> {
  const { onEvent, signal, abandon, count = true, out, ...given } = asked;
  const options = readOptions(given);
  if (options.model === undefined) throw new InputError('calibrate measures one model. Name it with --model.');
  if (options.gateway?.ignoreUsage) {
    throw new InputError('calibrate reads the usage that "gateway.ignoreUsage" discards. Remove that setting.');
  }
  if (out !== undefined && existsSync(out))
    throw new InputError(`${out} exists already. Remove it, or choose another --out.`);

  const described = typeof options.model === 'string' ? { id: options.model } : options.model;
  const isKnown = described.billing !== undefined || matchFamily(described.id) !== undefined;
  // An unknown model cannot be set up without a billing rule. No calibration request depends on this placeholder.
  const chosen = chooseModel(
    isKnown ? described : { ...described, billing: { rule: 'flat', tokens: 1 } },
    options.price,
  );
  const { id, billing, assumedFrom } = chosen.model;
  const client = clientNameOf(options, chosen);
  if (!isHttpClient(client)) {
    throw new InputError(`calibrate needs a bill, and the ${client} client has none. Use responses, messages or chat.`);
  }
  const cap = options.maxOutputTokens ?? OUTPUT_CAP;
  const [prepared] = (await prepare('sweep', {
    ...definedFields(Object.fromEntries(SHARED_KEYS.map((key) => [key, options[key]]))),
    model: chosen.described,
    client,
    arms: [TEXT_ARM],
    chars: CASE_CHARS,
    maxOutputTokens: cap,
  })) as [Setup];
  const { reader } = prepared.endpoints;
  // Each request is already counted at the most tokens it can take, so the cost limit adds only o200k's small margin.
  const pricing = { ...reader.pricing, tokenizer: 'o200k' as const, textTokens: undefined };
  const setup = {
    ...prepared,
    endpoints: { reader: { ...reader, pricing } },
    maxCostUsd: options.maxCost ?? DEFAULTS.maxCost,
  };

  const known = isKnown ? { billing, assumedFrom, holds: null } : null;
  const settings = definedFields({ gateway: options.gateway, allowPxpipe: options.allowPxpipe });
  const blank = { id, model: null, settings, known, plan: null, measurement: null, warnings: setup.warnings };
  const warn = (message: string): void => onEvent?.({ type: 'warning', message });
  setup.warnings.forEach(warn);
  const host = findHost({ ...chosen, client, baseUrl: options.baseUrl });
  if (!options.live || host === undefined)
    return { status: 'planned', ...blank, plan: planCalibration(setup, known?.billing) };

  if (out !== undefined) storing(out, () => mkdirSync(dirname(out), { recursive: true }));
  const measurement = await runCalibration(setup, { known: known?.billing, count }, { onEvent, signal, abandon });
  const { findings } = measurement;
  if (findings === null) return { status: 'failed', ...blank, measurement };

  const holdsKey = !host.url.startsWith(setup.manifest.hosts[0] ?? '');
  const { description, warnings } = describeModel(chosen.model, { ...host, client, holdsKey }, findings);
  warnings.forEach(warn);
  const calibration: Calibration = {
    status: 'measured',
    ...blank,
    model: description,
    known: known && { ...known, holds: (findings.knownError ?? 0) <= TOLERANCE },
    measurement,
    warnings: [...setup.warnings, ...warnings],
  };
  if (out !== undefined) writeAtomically(out, calibrationProtocol(calibration));
  return calibration;
}
