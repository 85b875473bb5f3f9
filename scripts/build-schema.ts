import { writeFileSync } from 'node:fs';
import { schemas } from './schemas.js';

for (const [name, schema] of Object.entries(schemas())) {
  writeFileSync(new URL(`../${name}`, import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
}
