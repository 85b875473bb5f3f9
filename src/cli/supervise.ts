import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { duration } from '../base/display.js';
import type { RunControls } from '../run/execute.js';
import { EXIT } from './exit-codes.js';
import { Progress } from './progress.js';

// npm passes on a Ctrl-C that the terminal has already delivered, and that is not a second press.
const ECHO_MS = 300;
// Whatever signals a process without a terminal will kill it soon after.
const UNATTENDED_GRACE_MS = 3_000;

/** Runs with progress shown. A first interrupt waits for the replies in flight, which are paid for; a second does not. */
export async function supervise(run: (controls: RunControls) => Promise<void>): Promise<void> {
  limitHeapGrowth(100);
  const progress = new Progress();
  const stop = new AbortController();
  const abandon = new AbortController();
  let interruptedAt = 0;
  const interrupt = (signal: NodeJS.Signals): void => {
    if (stop.signal.aborted) {
      if (performance.now() - interruptedAt < ECHO_MS) return;
      if (abandon.signal.aborted) process.exit(EXIT.interrupted);
      abandon.abort();
      return;
    }
    interruptedAt = performance.now();
    // Output may be piped to a log while someone is still at the keyboard.
    const canWait = signal !== 'SIGTERM' && [0, 1, 2].some(isatty);
    const rest = canWait ? '. Interrupt again to give them up' : `, or in ${duration(UNATTENDED_GRACE_MS)}`;
    stop.abort();
    if (!canWait) setTimeout(() => abandon.abort(), UNATTENDED_GRACE_MS).unref();
    progress.say(`Stopping once the calls in flight are saved${rest}. The same command resumes the run.`);
  };
  // A terminal that is closed sends SIGHUP.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
  try {
    await run({
      onEvent: (event) => progress.show(event),
      signal: stop.signal,
      abandon: abandon.signal,
    });
  } finally {
    progress.clear();
  }
  if (stop.signal.aborted) process.exitCode = EXIT.interrupted;
}

/** Left to itself, V8 lets a long run's heap reach four times what is in use before it collects. */
export function limitHeapGrowth(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}
