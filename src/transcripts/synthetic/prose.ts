/** Sentences by speaker. A `<slot>` is filled from synthetic-names.ts. */
export const PROSE = {
  user: [
    'The <noun> page shows the <adj> <noun> again after a reload.',
    'Can you find out why we <verb> the <noun> twice?',
    'It worked before we moved to version <version>, I think.',
    'Please keep the public interface of `<fn>` as it is.',
    'Have a look at <path> first.',
    'Next I want to <verb> every <adj> <noun> in one go, without blocking the <noun>.',
    'That is better, but a <noun> with no <noun> still fails for me.',
    'Add a test for the <adj> case as well.',
    'No need to touch the <folder> code for now.',
    'Support says that about <nn> people ran into this since Monday.',
  ],
  assistant: [
    'I will check where the <noun> is built.',
    '`<fn>` returns early when the <noun> is <adj>, so the <noun> never gets updated.',
    'The change belongs in <path>, next to the code that has to <verb> the <noun>.',
    'Now the tests.',
    'There are <n> callers, and only one of them passes a <noun>.',
    'That explains the failure: `<name>` is read before it is set.',
    'I kept the old behaviour for a <noun> that is <adj>.',
    'Two things are left:\n\n- <verb> the <adj> <noun>\n- cover `<fn>` with a test\n',
    'Let me see how the <folder> code handles this.',
  ],
  thinking: [
    'If the <noun> is <adj> at this point, `<fn>` would have thrown already.',
    'Maybe the order matters here.',
    'I should read the caller before changing anything.',
    'The simplest fix is to <verb> the <noun> once and pass it down.',
    'Wait, that would break the <adj> <noun> case.',
  ],
} as const;
