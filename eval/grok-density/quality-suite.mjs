// The ids, arithmetic, gist and state tasks. Dry unless GROK_DENSITY_LIVE=1; see docs/pxpipe.md.
import { register } from 'tsx/esm/api';

// The source is loaded directly, so there is no build to go stale.
register();
const { main } = await import('../lib/main.ts');
await main('qualitySuite', import.meta.url);
