import { parseArmName } from '../../src/arms/names.js';
import { type Protocol, TEXT_ARM } from '../../src/core/protocol.js';
import type { ArmSummary } from '../../src/core/results/arm-summary.js';
import type { Analysis, ProbeResult } from '../../src/core/results/summary.js';
import { countColumns, pxpipePage } from '../../src/pxpipe/page.js';
import { nearestVisionRule } from '../../src/pxpipe/profile.js';

/** One model's battery. */
export interface BatteryRun {
  protocol: Protocol;
  analysis: Analysis;
}

type Fields = Record<string, unknown>;

/** The factsheet script's rows: pxpipe's name for each, and the arm behind it. */
export const FACTSHEET_ROWS: Record<string, string> = {
  '5x8_image_only': '5x8',
  '5x8_image_plus_factsheet': '5x8+factsheet',
  '5x8_grid_plus_factsheet': '5x8+grid+factsheet',
  '5x8_color_plus_factsheet': '5x8+color+factsheet',
  d4_c84_image_only: '9x12',
  d4_c84_image_plus_factsheet: '9x12+factsheet',
};

function answerOf({ id, kind, expected, given, outcome, ms }: ProbeResult): Fields {
  const abstained = outcome === 'abstained' || (kind === 'guard' && outcome === 'correct');
  return {
    id,
    kind,
    expected,
    got: given,
    ok: outcome === 'correct',
    abstained,
    confab: outcome === 'wrong',
    refused: outcome === 'refused',
    ms: ms ?? 0,
    outcome,
  };
}

function responsesEnding({ outcome, stop }: ProbeResult): Fields {
  const isCut = outcome === 'truncated';
  return { status: isCut ? 'incomplete' : 'completed', incomplete: isCut ? { reason: stop ?? null } : null };
}

function messagesEnding({ stop, refusalCategory }: ProbeResult): Fields {
  return { stop: stop ?? null, cat: refusalCategory ?? null };
}

/** Null for an arm that has not finished, which gets no score rather than a low one. */
function tallyOf(
  { analysis }: BatteryRun,
  arm: string,
  ending: (probe: ProbeResult) => Fields = () => ({}),
): Fields | null {
  const { rates, outcomes } = analysis.summary.arms.find((one) => one.arm === arm) ?? {};
  if (!rates || !outcomes) return null;
  const probes = analysis.probes.filter((probe) => probe.arm === arm);
  const answers = probes.map((probe) => ({ ...answerOf(probe), ...ending(probe) }));
  return {
    exactCorrect: rates.exact?.count ?? 0,
    exactTotal: rates.exact?.total ?? 0,
    confab: outcomes.wrong,
    abstain: answers.filter(({ abstained }) => abstained).length,
    refused: outcomes.refused,
    gistOk: rates.gist?.rate === 1,
    guardOk: rates.guard?.rate === 1,
    answers,
  };
}

function sizeOf(
  { analysis, protocol }: BatteryRun,
  { arm, tokens, savings, savingsBasis, delivery }: ArmSummary,
): Fields {
  const pages = analysis.samples.find((sample) => sample.arm === arm)?.pages ?? [];
  const drawn = pxpipePage(parseArmName(arm.replace('+factsheet', '')));
  const { image = 0, sheet = 0 } = tokens ?? {};
  return {
    cols: typeof drawn === 'string' ? null : countColumns(protocol.page, drawn.cell),
    pages: pages.length,
    dims: pages.map(({ width, height }) => `${width}x${height}`),
    imageTokens: image,
    savingsPct: Math.round(100 * (1 - (image + sheet) / analysis.summary.cases.textTokens)),
    billedSavingsPct: savingsBasis === 'billed' && delivery.length === 0 ? Math.round(100 * (savings ?? 0)) : null,
    delivery,
  };
}

function pageArms({ analysis }: BatteryRun): ArmSummary[] {
  return analysis.summary.arms.filter(({ arm }) => arm !== TEXT_ARM);
}

/** Null when nothing was decided: in a dry run, or when the arm is inconclusive. */
function passOf(runs: readonly BatteryRun[], arm: string): boolean | null {
  const verdicts = runs.map((run) => pageArms(run).find((one) => one.arm === arm)?.verdict ?? null);
  return verdicts.includes('fail') ? false : verdicts.every((verdict) => verdict === 'pass') || null;
}

function headOf(runs: readonly BatteryRun[]): Fields {
  const summaries = runs.map(({ analysis }) => analysis.summary);
  const status = summaries.find((summary) => summary.status !== 'complete')?.status ?? 'complete';
  return {
    generatedAt: new Date().toISOString(),
    live: status !== 'planned',
    status,
    notes: summaries.flatMap(({ notes }) => notes),
    textTokens: summaries[0]?.cases.textTokens,
  };
}

export function grokResults(run: BatteryRun): Fields {
  const { model, page } = run.protocol;
  const variants = pageArms(run).map(
    (arm): Fields => ({
      variant: arm.arm,
      ...sizeOf(run, arm),
      model: tallyOf(run, arm.arm, responsesEnding),
      pass: passOf([run], arm.arm),
    }),
  );
  return {
    ...headOf([run]),
    model: model.id,
    profile: {
      vision: nearestVisionRule(model.billing).vision,
      stripCols: variants[0]?.cols,
      maxHeightPx: page.height,
    },
    control: tallyOf(run, TEXT_ARM, responsesEnding),
    candidate: run.analysis.summary.candidate,
    variants,
  };
}

/** A variant passes when it does for every model. `control` is the first model's, and `controls` has each. */
export function opusResults(runs: readonly [BatteryRun, ...BatteryRun[]]): Fields {
  const byModel = (arm: string): Fields =>
    Object.fromEntries(
      runs.flatMap((run) => {
        const tally = tallyOf(run, arm, messagesEnding);
        const refusalCat =
          run.analysis.probes.find((probe) => probe.arm === arm && probe.refusalCategory)?.refusalCategory ?? null;
        return tally ? [[run.protocol.model.id, { ...tally, refusalCat, pass: passOf([run], arm) }]] : [];
      }),
    );
  const [first] = runs;
  const [cheapest] = pageArms(first)
    .filter(({ arm }) => passOf(runs, arm))
    .sort((a, b) => (b.savings ?? 0) - (a.savings ?? 0));
  return {
    ...headOf(runs),
    control: tallyOf(first, TEXT_ARM, messagesEnding),
    controls: byModel(TEXT_ARM),
    candidate: cheapest?.arm ?? null,
    variants: pageArms(first).map((arm) => ({
      variant: arm.arm,
      ...sizeOf(first, arm),
      models: byModel(arm.arm),
      pass: passOf(runs, arm.arm),
    })),
  };
}

const UNSCORED: Fields = {
  answers: [],
  exactCorrect: null,
  exactTotal: null,
  confab: null,
  gistOk: null,
  guardOk: null,
};

export function factsheetResults(run: BatteryRun, sheetText: string): Fields {
  const { summary } = run.analysis;
  const rows = Object.entries(FACTSHEET_ROWS).flatMap(([id, name]) =>
    summary.arms
      .filter(({ arm }) => arm === name)
      .map((arm) => {
        const drawn = pxpipePage(parseArmName(name.replace('+factsheet', '')));
        const { font: _font, ...style } = typeof drawn === 'string' ? { font: '' } : drawn.style;
        return {
          id,
          withFactsheet: arm.factsheet !== null,
          style,
          ...sizeOf(run, arm),
          sheetTokens: arm.tokens?.sheet ?? 0,
          textTokens: summary.cases.textTokens,
          ...(arm.factsheet && { factSheet: sheetText, sheetCoverage: arm.factsheet.coverage }),
          ...(tallyOf(run, name) ?? UNSCORED),
          pass: passOf([run], name),
        };
      }),
  );
  return {
    ...headOf([run]),
    model: summary.model,
    note: 'A row whose sheetCoverage is 1 had every exact answer on its factsheet, so it measures the extractor and not the reading.',
    control: tallyOf(run, TEXT_ARM),
    candidate: Object.keys(FACTSHEET_ROWS).find((id) => FACTSHEET_ROWS[id] === summary.candidate) ?? null,
    rows,
  };
}
