const SHORTEST_LINE = 20;
const FEWEST_LINES = 3;

/**
 * What tools put before a line: white space, and its number, `path:12:`, or `path-12-` round a hit. Codex and
 * Gemini CLI also head a command's output with lines of their own, which repeat whatever was read.
 */
const LINE_PREFIX =
  /[ \t]*(?:(?:L|Line )?\d+[→\t:| -]|(?:[A-Z]:)?[^\s:]+:\d+:|(?:[A-Z]:)?[^\s:]+?(?:\.\w+|file)-\d+-|(?:Wall time[: ]|Process exited with|Original token count:|Background PIDs:|Process Group PGID:).*)?[ \t]*/y;

/** Follows the calls and results of one thread, to tell which requests only read what it had already seen. */
export class RereadFinder {
  readonly #seen = new HashSet();
  /** The lines of the current request, which count as seen only from the next. */
  #lines: number[] = [];
  #resultLines = 0;
  #seenResultLines = 0;

  addCall(text: string): void {
    hashLines(text, this.#lines);
  }

  addResult(text: string): void {
    const start = this.#lines.length;
    hashLines(text, this.#lines);
    this.#resultLines += this.#lines.length - start;
    for (let at = start; at < this.#lines.length; at++) {
      if (this.#seen.has(this.#lines[at] as number)) this.#seenResultLines++;
    }
  }

  /** Ends the current request. True if its results have three lines or more, and half or more had been seen. */
  endRequest(): boolean {
    const wasSeen = this.#resultLines >= FEWEST_LINES && this.#seenResultLines * 2 >= this.#resultLines;
    for (const line of this.#lines) this.#seen.add(line);
    this.#lines = [];
    this.#resultLines = 0;
    this.#seenResultLines = 0;
    return wasSeen;
  }
}

/** Appends the FNV-1a hash of each line that is long enough to be told from others. No substring is made. */
function hashLines(text: string, hashes: number[]): void {
  for (let start = 0, next = 0; start + SHORTEST_LINE <= text.length; start = next + 1) {
    next = text.indexOf('\n', start);
    if (next < 0) next = text.length;
    if (next - start < SHORTEST_LINE) continue;
    LINE_PREFIX.lastIndex = start;
    LINE_PREFIX.test(text);
    const first = LINE_PREFIX.lastIndex;
    let end = next;
    while (end > first && text.charCodeAt(end - 1) <= 0x20) end--;
    if (end - first < SHORTEST_LINE) continue;
    let hash = 0x811c9dc5 | 0;
    for (let at = first; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    hashes.push(hash || 1);
  }
}

/** A set of 32-bit hashes other than 0. A `Set` of the millions in a large log takes several times the memory. */
class HashSet {
  #slots = new Int32Array(16);
  #size = 0;

  has(hash: number): boolean {
    return this.#slots[this.#slotOf(hash)] === hash;
  }

  add(hash: number): void {
    const slot = this.#slotOf(hash);
    if (this.#slots[slot] === hash) return;
    this.#slots[slot] = hash;
    if (++this.#size < this.#slots.length * 0.75) return;
    const full = this.#slots;
    this.#slots = new Int32Array(full.length * 2);
    for (const kept of full) if (kept !== 0) this.#slots[this.#slotOf(kept)] = kept;
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }
}
