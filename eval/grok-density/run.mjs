// The battery at three cell sizes. Dry unless GROK_DENSITY_LIVE=1; see docs/pxpipe.md.
import { start } from '../lib/start.mjs';

await start('grokDensity', import.meta.url);
