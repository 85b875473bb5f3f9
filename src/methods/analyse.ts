import { groupBy } from '../base/collections.js';
import { hashJson } from '../base/hash.js';
import { meanBy } from '../base/numbers.js';
import { readerName } from '../clients/clients.js';
import { asksNextCall, type Protocol } from '../core/protocol.js';
import { decidingRecheck } from '../core/results/recheck.js';
import type { Analysis, Figures, Summary } from '../core/results/summary.js';
import type { Ledger } from '../journal/ledger.js';
import { holdsRun, readRun } from '../journal/read.js';
import { FORMAT_VERSION } from '../journal/records.js';
import { servingModels } from '../scoring/delivery.js';
import { runNotes } from '../scoring/notes/run.js';
import { surveyedIdentifiers } from '../scoring/packing.js';
import { caseId, type ScoredTrial } from '../scoring/scored-trials.js';
import { totalSpending } from '../scoring/spending.js';
import { wordReasons } from '../wording/lines.js';
import { wordNote } from '../wording/notes.js';
import { conclude } from '../wording/verdicts/conclude.js';
import { METHODS } from './methods.js';
import { readRechecks } from './recheck/history.js';
import { afterRechecks } from './recheck/standing.js';

export interface AnalyseOptions {
  folder: string;
  /** Replays the recorded latencies under this budget. */
  deadlineMs?: number;
}

function countCases(trials: readonly ScoredTrial[], protocol: Protocol): Pick<Summary, 'cases' | 'questions'> {
  const sources = [...new Map(trials.map((trial) => [caseId(trial), trial.source])).values()];
  const asked = sources.flatMap(({ probes }) => probes.map(({ question, expected }) => `${question}\n${expected}`));
  const isCatalogue = sources.some(({ probes }) => probes.some(({ kind }) => kind === 'select'));
  return {
    cases: {
      count: sources.length,
      chars: Math.round(meanBy(sources, ({ chars }) => chars)),
      textTokens: Math.round(meanBy(sources, ({ textTokens }) => textTokens)),
      source: isCatalogue ? 'catalogue' : protocol.transcripts.length > 0 ? 'logs' : 'synthetic',
    },
    questions: { asked: asked.length, unique: new Set(asked).size },
  };
}

function firstPages(trials: readonly ScoredTrial[]): Analysis['samples'] {
  return [...groupBy(trials, ({ arm }) => arm)].map(([arm, own]) => {
    const cases = own.map(({ record }) => record?.shown?.pages ?? []);
    // A proxy may image only some cases.
    return { arm, pages: cases.find(([first]) => first?.file) ?? cases[0] ?? [] };
  });
}

/** A certificate offers a `next` run in a folder that is named after its own. */
function certificateBefore(nextFolder: string, { model }: Protocol): Summary['follows'] {
  const [, folder] = /^(.+)-next(?:-again)*[\\/]*$/.exec(nextFolder) ?? [];
  if (folder === undefined || !holdsRun(folder)) return undefined;
  const { certified, certification, model: id } = analyse([readRun(folder)], { folder }).summary;
  return certified && id === model.id ? { folder, arm: certified, target: certification?.targets[0] } : undefined;
}

/** The last `next` run that a certificate led to, with its verdict on the certified arm. */
function nextRun(folder: string, { model }: Protocol, certified: string): Summary['nextRun'] {
  let last: Summary['nextRun'];
  for (let next = `${folder.replace(/[\\/]+$/, '')}-next`; holdsRun(next); next += '-again') {
    try {
      const ledger = readRun(next);
      const { protocol, live } = ledger.manifest;
      if (!live || !asksNextCall(protocol) || protocol.model.id !== model.id) continue;
      const arm = METHODS.sweep.judge([ledger], undefined).arms.find((one) => one.arm === certified);
      if (arm) last = { folder: next, verdict: arm.verdict };
    } catch {
      // A damaged neighbour must not keep the certificate from opening. The offered run says what is wrong with it.
      return undefined;
    }
  }
  return last;
}

/** Grades one run, or pools sweeps of one protocol. */
export function analyse(ledgers: readonly [Ledger, ...Ledger[]], { folder, deadlineMs }: AnalyseOptions): Analysis {
  const [first] = ledgers;
  const { protocol, protocolHash, live } = first.manifest;
  const own = METHODS[protocol.command].judge(ledgers, deadlineMs);
  const today = own.certified ? afterRechecks(own, readRechecks(folder, protocolHash)) : own;
  const { trials, samples, isComplete, notes, arms, ...judged } = today;
  // The replay priced the pages as they were billed then.
  const isReplayStale = decidingRecheck(today.rechecks)?.recheck?.billChange;
  const replies = ledgers.flatMap((ledger) => ledger.replies());
  const counts: Omit<Figures, 'arms' | 'notes' | 'noteCodes'> = {
    formatVersion: FORMAT_VERSION,
    command: protocol.command,
    status: !live ? 'planned' : isComplete ? 'complete' : 'incomplete',
    folder,
    model: protocol.model.id,
    servedModels: servingModels(trials),
    date: replies.reduce<string | null>((last, { at }) => (last === null || at > last ? at : last), null),
    logs: first.manifest.logNames ?? [],
    flags: first.manifest.flags ?? null,
    client: protocol.client,
    reader: readerName(protocol),
    task: protocol.task.name,
    own: { arms: Object.keys(protocol.own?.arms ?? {}), client: !!protocol.own?.client, task: !!protocol.own?.task },
    protocolHash,
    promptHash: protocol.promptHash,
    corpusHash:
      protocol.task.corpusHash ??
      hashJson(protocol.transcripts.length > 0 ? protocol.transcripts : { synthetic: protocol.seed }),
    calls: judged.estimate?.calls.typical ?? replies.filter(({ reply }) => reply.status !== 'failed').length,
    ...countCases(trials, protocol),
    historyChars: first.manifest.historyChars ?? null,
    hasMoments: first.manifest.hasMoments,
    identifiers: live ? null : surveyedIdentifiers(samples),
    ...totalSpending(ledgers, judged.left ?? judged.estimate),
    replay: (!isReplayStale && first.manifest.replay) || null,
    gateLimits: protocol.gate ?? null,
    deadlineMs: deadlineMs ?? null,
    ...(asksNextCall(protocol) && { moments: protocol.task.moments, follows: certificateBefore(folder, protocol) }),
    ...(judged.certified && { nextRun: nextRun(folder, protocol, judged.certified) }),
    ...judged,
  };
  const noteCodes = [...runNotes({ ...counts, protocol, live, ledgers, arms, trials, isComplete }, notes)];
  const figures: Figures = { ...counts, arms: arms.map(wordReasons), notes: noteCodes.map(wordNote), noteCodes };
  return {
    summary: { ...figures, conclusion: conclude(figures, protocol) },
    probes: trials.flatMap(({ probes }) => probes),
    samples: firstPages(samples),
  };
}
