type Wordings = Record<string, (facts: never) => string>;

/** A union of `{code, ...facts}`, from a table of functions that each put one code's facts into words. */
export type Coded<Table extends Wordings> = {
  [Code in keyof Table]: { code: Code } & (Parameters<Table[Code]> extends [infer Facts] ? Facts : unknown);
}[keyof Table];

export function word<Table extends Wordings>(table: Table, coded: { code: keyof Table }): string {
  return (table[coded.code] as Table[keyof Table])(coded as never);
}
