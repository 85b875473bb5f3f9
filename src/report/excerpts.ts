import type { Reason } from '../core/notes.js';
import type { Analysis, Summary } from '../core/summary.js';
import { wordReasons } from './wording.js';

function withoutSources(reason: Reason): Reason {
  return reason.code === 'criticalConfusion' ? { code: reason.code } : reason;
}

/** A summary that names nothing from a transcript or a catalogue. */
export function summaryWithoutExcerpts(summary: Summary): Summary {
  const arms = summary.arms.map((arm) =>
    wordReasons({ ...arm, sourceConfusions: [], gateReasonCodes: arm.gateReasonCodes.map(withoutSources) }),
  );
  return { ...summary, arms };
}

/** What is left to report without questions, values and pages. */
export function withoutExcerpts({ summary }: Analysis): Analysis {
  return { summary: summaryWithoutExcerpts(summary), probes: [], samples: [] };
}
