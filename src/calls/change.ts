/** One change to a file. `text` is what it writes: the whole file, lines at an unknown place, or what replaces `old`. */
export type FileChange = { path: string; text: string } & (
  | { type: 'write' | 'insert' }
  | { type: 'edit'; old: string; all?: boolean }
);
