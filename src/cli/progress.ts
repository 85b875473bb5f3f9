import { createLogUpdate } from 'log-update';
import { counted, dollars, duration, percent, printable } from '../base/display.js';
import type { RunEvent } from '../core/events.js';
import type { LadderStep } from '../core/results/summary.js';
import { failureName } from '../wording/figures.js';
import { tell, warn } from './output.js';

const BAR_CELLS = 20;
const TRIALS_TO_JUDGE_BY = 4;
const REDRAW_MS = 100;
// In a log there is no redrawing, so a line is added only now and then.
const LOG_EVERY_MS = 5_000;

function bar(share: number): string {
  const filled = Math.round(BAR_CELLS * Math.min(1, Math.max(0, share)));
  return `[${'#'.repeat(filled)}${'.'.repeat(BAR_CELLS - filled)}]`;
}

function spent(usd: number): string {
  return usd > 0 ? `, ${dollars(usd)} of the cost limit used` : '';
}

function stepLine(step: LadderStep | undefined): string {
  if (step === undefined) return 'Checking the setup on four text cases';
  const evidence = Math.max(0, step.evidence.at(-1) ?? 0);
  const state = step.stake === null ? 'screening' : `evidence ${bar(evidence)} ${percent(Math.min(1, evidence))}`;
  return `${step.arm}: trial ${step.trials}, ${state}${step.weakest === null || evidence >= 1 ? '' : `, main doubt: ${failureName({ name: step.weakest })}`}`;
}

/** Shows a run's events on standard error: one redrawn line on a terminal, and occasional lines elsewhere. */
export class Progress {
  readonly #redraw = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  #startedAt = 0;
  #shownAt = 0;
  #arm: string | undefined;
  #lastRetry = '';
  #lastLine = '';

  show(event: RunEvent): void {
    switch (event.type) {
      case 'started':
        this.#startedAt = performance.now();
        this.#shownAt = event.live ? -Infinity : this.#startedAt;
        if (event.live) this.say(`Run folder: ${event.folder}`);
        break;
      case 'progress':
        this.#status(this.#sweepLine(event));
        break;
      case 'evidence':
        if (event.step?.arm !== this.#arm || (event.step?.evidence.at(-1) ?? 0) >= 1) this.#shownAt = -Infinity;
        this.#arm = event.step?.arm;
        this.#status(stepLine(event.step) + spent(event.spentUsd));
        break;
      case 'reading':
        if (event.done === 0) this.#shownAt = performance.now();
        this.#status(`${bar(event.done / event.total)} ${event.done}/${event.total} files read`);
        break;
      case 'waiting':
        this.#status(
          `Waiting for ${counted(event.pending, 'request')} in a batch. You can leave with Ctrl-C; the same command collects it later.`,
        );
        break;
      case 'retry':
        if (event.reason !== this.#lastRetry) this.say(`Retrying in ${duration(event.waitMs)}: ${event.reason}`);
        this.#lastRetry = event.reason;
        break;
      case 'ended':
        this.clear();
        break;
      case 'warning':
        this.clear();
        warn([event.message]);
        break;
      case 'notice':
        this.say(event.message);
    }
  }

  say(message: string): void {
    this.clear();
    tell(message);
  }

  clear(): void {
    this.#redraw?.clear();
  }

  #sweepLine({ done, total, resumed, spentUsd, unit }: RunEvent & { type: 'progress' }): string {
    const msPerTrial = (performance.now() - this.#startedAt) / (done - resumed);
    // The first trials run alone and load everything, so they say little about the rest.
    const left =
      done - resumed >= Math.min(TRIALS_TO_JUDGE_BY, (total - resumed) / 2) && done < total
        ? `, about ${duration(msPerTrial * (total - done))} left`
        : '';
    return `${bar(done / total)} ${done}/${total} ${unit ?? 'trial'}s${left}${spent(spentUsd)}`;
  }

  #status(line: string): void {
    if (performance.now() - this.#shownAt < (this.#redraw ? REDRAW_MS : LOG_EVERY_MS)) return;
    this.#shownAt = performance.now();
    if (this.#redraw) this.#redraw(printable(line));
    else if (line !== this.#lastLine) tell(line);
    this.#lastLine = line;
  }
}
