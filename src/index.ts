export type { Calibration } from './calibrate/calibration.js';
export type { Arm, PackContext, Packed } from './core/arm.js';
export type { Client, Part, Reply, Request, Usage } from './core/client.js';
export type { RunEvent } from './core/events.js';
export type { Comparison, RecheckSummary, Summary } from './core/results/summary.js';
export type { Case, CaseContext, Grade, Probe, Task } from './core/task.js';
export type { Transcript, Turn } from './core/transcript.js';
export type { CostOptions } from './cost/cost.js';
export type { CostSummary } from './cost/summary.js';
export { grade } from './grading/grade.js';
export type { CalibrateOptions } from './library/calibrate.js';
export { factsheet } from './library/factsheet.js';
export type { RunOptions } from './library/measure.js';
export type { RecheckOptions } from './library/recheck.js';
export type { ResumeOptions } from './library/resume.js';
export { imageTokens } from './models/models.js';
export { type PackEvent, type PackingFetchOptions, packingFetch } from './pack/fetch.js';
export { type PackResult, pack } from './pack/pack.js';
export { loadProfile, type Profile } from './pack/profile.js';

/** Loads a function at its first call, so that an agent which imports `pack` loads no OCR, SDK or report code. */
function lazy<Name extends string, Module extends Record<Name, (...args: never[]) => Promise<unknown>>>(
  name: Name,
  load: () => Promise<Module>,
): Module[Name] {
  return (async (...args: never[]) => (await load())[name](...args)) as Module[Name];
}

export const calibrate: typeof import('./library/calibrate.js').calibrate = lazy(
  'calibrate',
  () => import('./library/calibrate.js'),
);
export const certify: typeof import('./library/measure.js').certify = lazy(
  'certify',
  () => import('./library/measure.js'),
);
export const cost: typeof import('./cost/cost.js').cost = lazy('cost', () => import('./cost/cost.js'));
export const loadTranscript: typeof import('./transcripts/load.js').loadTranscript = lazy(
  'loadTranscript',
  () => import('./transcripts/load.js'),
);
export const recheck: typeof import('./library/recheck.js').recheck = lazy(
  'recheck',
  () => import('./library/recheck.js'),
);
export const renderPages: typeof import('./library/render.js').renderPages = lazy(
  'renderPages',
  () => import('./library/render.js'),
);
export const report: typeof import('./library/report.js').report = lazy('report', () => import('./library/report.js'));
export const resume: typeof import('./library/resume.js').resume = lazy('resume', () => import('./library/resume.js'));
export const sweep: typeof import('./library/measure.js').sweep = lazy('sweep', () => import('./library/measure.js'));
