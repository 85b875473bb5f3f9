import { fileURLToPath } from 'node:url';
import { buildGenerator, type Definition, programFromConfig } from 'typescript-json-schema';
import { z } from 'zod';
import { protocolSchema } from '../src/core/options.js';

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The generator names a type by its file's full path, and an inferred one by its whole text. Such a one is inlined. */
function withPlainNames({ definitions = {}, ...root }: Definition): object {
  const plainName = (name: string): string | undefined => /^(?:import\([^)]*\)\.)?(\w+)$/.exec(name)?.[1];
  const named = Object.entries(definitions).filter(([name]) => plainName(name));
  const schema = { ...root, definitions: Object.fromEntries(named.map(([name, type]) => [plainName(name), type])) };
  const rename = (_key: string, node: Definition | null): unknown => {
    if (!node?.$ref) return node;
    const { $ref, ...rest } = node;
    const name = decodeURIComponent($ref.replace('#/definitions/', ''));
    return plainName(name)
      ? { ...rest, $ref: `#/definitions/${plainName(name)}` }
      : { ...(definitions[name] as Definition), ...rest };
  };
  return JSON.parse(JSON.stringify(schema, rename));
}

/** The package's JSON Schemas by file name. Those of results come from the exported types, with their comments. */
export function schemas(): Record<string, object> {
  const program = programFromConfig(fromRoot('tsconfig.json'));
  const generator = buildGenerator(program, { required: true, strictNullChecks: true, ignoreErrors: true });
  const ofType = (name: string): object => {
    const [symbol, ...namesakes] =
      generator?.getSymbols(name).filter((one) => !/node_modules/.test(one.fullyQualifiedName)) ?? [];
    if (!generator || !symbol || namesakes.length > 0) throw new Error(`"${name}" must name exactly one type.`);
    return withPlainNames(generator.getSchemaForSymbol(symbol.name));
  };
  return {
    'protocol.schema.json': z.toJSONSchema(protocolSchema, { io: 'input' }),
    'summary.schema.json': ofType('Summary'),
    'cost.schema.json': ofType('CostSummary'),
  };
}
