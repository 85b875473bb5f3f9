import { counted, whole } from '../../base/display.js';
import type { ProbeResult } from '../../core/results/summary.js';
import type { Action } from '../../core/task.js';
import { markWholeLine } from './difference.js';
import { type Content, type Markup, markup } from './markup.js';

const DID: Record<Action, string> = {
  applies: 'an edit that applies',
  fails: 'an edit that fails',
  rereads: 'a reread',
  other: 'something else',
};

export function introduceMoments(listed: number, all: number): string {
  const some = listed < all ? ` The first ${whole(listed)} are listed, and probes.csv has them all.` : '';
  return `An arm and text differed ${counted(all, 'time')}.${some} A crop shows the line that a failed edit got wrong, or else the text that the agent went on to edit. A dot stands for a space, and ⇥ for a tab.`;
}

function failure({ difference }: ProbeResult): Content {
  if (difference === undefined) return markup`<p class="aside">Nothing in that file is like its old text.</p>`;
  const [expected, given] = markWholeLine(difference.expected, difference.given);
  return markup`<dl class="code"><dt>log has<dd>${expected}<dt>edit has<dd>${given}</dl>`;
}

function call(who: string, probe: ProbeResult): Markup {
  const { action = 'other', given, outcome } = probe;
  return markup`<p><b>With ${who},</b> ${DID[action]}:<dl class="code"><dt>call<dd>${given || markup`<i>${outcome}</i>`}</dl>${action === 'fails' && failure(probe)}`;
}

/** One moment where an arm's call came to something else than that of text. */
export function describeMoment(probe: ProbeResult, text: ProbeResult, context: string): Markup {
  const tone = probe.action === 'applies' ? 'good' : probe.action === 'fails' ? 'bad' : 'open';
  return markup`<p class="aside"><b class="tag ${tone}">${probe.action}</b> ${context}<p>${probe.question}${call(probe.arm, probe)}${call('text', text)}`;
}
