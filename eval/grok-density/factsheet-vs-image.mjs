// The battery with and without a factsheet. Dry unless GROK_DENSITY_LIVE=1; see docs/pxpipe.md.
import { start } from '../lib/start.mjs';

await start('factsheetVsImage', import.meta.url);
