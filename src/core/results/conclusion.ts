/** Good news, bad news, or a question still open. */
export type Tone = 'good' | 'bad' | 'open';

/** A result in plain words. Every kind of report shows this, and decides nothing itself. */
export interface Conclusion {
  /** The verdict in a few words. */
  title: string;
  /** Absent in a dry run. */
  tone?: Tone;
  /** The reason, which is read after the title. */
  headline: string;
  /** The arm to use: `text` when none is better, and null when nothing can be said. */
  arm?: string | null;
  /** What it rests on. */
  basis: string[];
  /** What to do next, and a command that does it. */
  next: string[];
  command?: string;
  /** Other ways on, each with its command. */
  alternatives?: { advice: string; command: string }[];
}
