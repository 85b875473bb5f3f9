import { mined } from './mined/mined.js';
import { arithmetic } from './planted/arithmetic.js';
import { edit } from './planted/edit.js';
import { full } from './planted/full.js';
import { gist } from './planted/gist.js';
import { ids } from './planted/ids.js';
import { battery, recall } from './planted/recall.js';
import { state } from './planted/state.js';

/** The tasks that need no file of their own. */
export const TASKS = { battery, recall, full, edit, ids, arithmetic, gist, state, mined };
