// The battery at three cell sizes on Claude. Dry unless OPUS_DENSITY_LIVE=1; see docs/pxpipe.md.
import { start } from '../lib/start.mjs';

await start('opusDensity', import.meta.url);
