import { join } from 'node:path';
import { seededRandom } from '../../src/base/random.js';
import { DEFAULTS } from '../../src/config/options/defaults.js';
import { readOptions } from '../../src/config/options/read.js';
import { prepare } from '../../src/config/prepare.js';
import type { Options } from '../../src/core/options.js';
import type { Analysis } from '../../src/core/results/summary.js';
import { transcriptText } from '../../src/core/transcript.js';
import { factsheet } from '../../src/library/factsheet.js';
import { runSetups } from '../../src/library/measure.js';
import type { RunControls } from '../../src/run/execute.js';
import type { Setup } from '../../src/run/setup.js';
import { type BatteryRun, FACTSHEET_ROWS, factsheetResults, grokResults, opusResults } from './results.js';
import { saveResults } from './save.js';
import { loadSessionTask } from './session.js';
import { type ScriptSettings, scriptSettings } from './variables.js';

type Runs = readonly [BatteryRun, ...BatteryRun[]];

interface Script {
  prefix: string;
  file: string;
  sweeps(settings: ScriptSettings, session: string): Options[];
  results(runs: Runs, setups: readonly Setup[]): unknown;
}

const CELLS = ['text', '5x8', '7x10', '9x12'];
const OPUS_MODELS = ['claude-opus-4-8', 'claude-fable-5'];
const QUALITY_TASKS = ['ids', 'arithmetic', 'gist', 'state'];

function battery(model: string | undefined, session: string, arms: string[]): Options {
  return { model, arms, task: loadSessionTask(session), trials: 1, client: 'responses' };
}

function firstSheet([setup]: readonly Setup[]): string {
  const transcript = setup?.makeCase(seededRandom(setup.manifest.protocol.seed, '1')).transcript;
  return transcript ? factsheet(transcriptText(transcript)).entries.join('\n') : '';
}

/** The scripts in `eval/`, which keep the variables and file shapes of pxpipe's. */
const SCRIPTS = {
  grokDensity: {
    prefix: 'GROK_DENSITY',
    file: 'results.json',
    sweeps: ({ model }, session) => [battery(model, session, CELLS)],
    results: ([run]) => grokResults(run),
  },
  factsheetVsImage: {
    prefix: 'GROK_DENSITY',
    file: 'factsheet-vs-image-results.json',
    sweeps: ({ model }, session) => [battery(model, session, ['text', ...Object.values(FACTSHEET_ROWS)])],
    results: ([run], setups) => factsheetResults(run, firstSheet(setups)),
  },
  qualitySuite: {
    prefix: 'GROK_DENSITY',
    file: 'quality-results.json',
    sweeps: ({ model, trials }) => QUALITY_TASKS.map((task) => ({ model, task, trials, client: 'responses' })),
    results: (runs) => Object.fromEntries(runs.map(({ analysis: { summary } }) => [summary.task, summary])),
  },
  opusDensity: {
    prefix: 'OPUS_DENSITY',
    file: 'results.json',
    sweeps: ({ model }, session) =>
      (model?.split(/\s*,\s*/) ?? OPUS_MODELS).map((id) => ({
        ...battery(id, session, CELLS),
        client: 'messages',
        page: '1568x728',
      })),
    results: opusResults,
  },
} satisfies Record<string, Script>;

export type ScriptName = keyof typeof SCRIPTS;

export interface ScriptPlace {
  /** The script's own folder. */
  folder: string;
  /** The battery's session template. */
  session: string;
}

export async function runScript(
  name: ScriptName,
  place: ScriptPlace,
  controls: RunControls,
): Promise<{ analyses: Analysis[]; path: string; written: boolean; liveVariable: string }> {
  const script: Script = SCRIPTS[name];
  const settings = scriptSettings(script.prefix);
  const { live, seed, timeout, maxCost, out = place.folder } = settings;
  // With `models`, each run gets a folder of its own below `out`.
  const prepared = script.sweeps(settings, place.session).map(({ model = DEFAULTS.model, ...sweep }) =>
    prepare('sweep', {
      ...readOptions({ ...sweep, live, seed, timeout, maxCost }),
      models: [model],
      out: join(out, 'runs'),
    }),
  );
  const setups = (await Promise.all(prepared)).flat();
  const runs = (await runSetups(setups, controls)).map(({ ledger, analysis }) => ({
    protocol: ledger.manifest.protocol,
    analysis,
  }));

  const path = join(out, script.file);
  const [first, ...others] = runs;
  const results = first && runs.length === setups.length ? script.results([first, ...others], setups) : undefined;
  const written = results !== undefined && saveResults(path, results);
  return { analyses: runs.map(({ analysis }) => analysis), path, written, liveVariable: `${script.prefix}_LIVE` };
}
