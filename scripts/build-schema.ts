// Writes protocol.schema.json from the schema that the code checks protocols with.
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { protocolSchema } from '../src/core/options.js';

const file = new URL('../protocol.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(z.toJSONSchema(protocolSchema, { io: 'input' }), null, 2)}\n`);
