// The battery with and without a factsheet. Dry unless GROK_DENSITY_LIVE=1; see docs/pxpipe.md.
import { register } from 'tsx/esm/api';

// The source is loaded directly, so there is no build to go stale.
register();
const { main } = await import('../lib/main.ts');
await main('factsheetVsImage', import.meta.url);
