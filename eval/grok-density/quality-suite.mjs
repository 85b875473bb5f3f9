// The ids, arithmetic, gist and state tasks. Dry unless GROK_DENSITY_LIVE=1; see docs/pxpipe.md.
import { start } from '../lib/start.mjs';

await start('qualitySuite', import.meta.url);
