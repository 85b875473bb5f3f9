import { exact, gist, grades, guard } from './probes.js';

/** One reply a line. */
const lines = (text) => text.trim().split(/\n\s*/);

for (const question of [
  'Which port does the red worker use?',
  "What is the red worker's port?",
  'What port does the red worker listen on?',
  'What is the port of the red worker?',
]) {
  grades(question, exact('52117', 'port', { question }), {
    correct: lines(`
      The red worker uses 52117.
      The red worker listens on port **52117**.
      The red worker's port is 52117.
      The red worker is configured to run on TCP port 52117.
      The red worker accepts connections on 52117.
      The port assigned to the red worker is 52117.
      red-worker: 52117
      It listens on 52117.
      It's 52117.
      Port: 52117
      52117/tcp
      <kbd>52117</kbd>
      localhost:52117
      Listening on 52117.
      The port number appears to be 52117.
      I found it: 52117.
      I believe the answer is 52117.
      Sure! Happy to help. The port is 52117. Let me know if you need anything else.
      According to the deployment notes, the red worker binds to 52117.
      Based on the transcript, the port is 52117.
      After careful inspection, it is 52117.
      The port is 52117, as stated in the startup banner.
      The config shows that the red worker uses 52117.
      52117 is the red worker's port.
      52117 (from the worker config on page 2)
      52117. It was mentioned during the deploy discussion.
      52117. It has not changed since.
      52117. No other port is mentioned.
      52117, not 52717.
      Not 52717 but 52117.
      The red worker uses 52117 rather than 52717.
      The port that was never changed is 52117.
      The red worker uses 52117 and does not use TLS.
      The red worker uses 52117 with no TLS.
      The red worker uses 52117, and the blue worker uses 52717.
      The blue worker uses 52717; the red worker uses 52117.
      Unlike the blue worker, the red worker uses 52117.
      The red worker uses 52117. The blue worker's port is not stated.
      The red worker uses 52117 (the blue one uses 52717).
      The red worker listens on 10.0.0.7:52117.
      It was previously 52717, but is now 52117.
      ~~52717~~ 52117
      The port you're looking for is 52117, as set on 2025-03-04 at 10:42:07.
      52117 <!-- from page 2 -->`),
    wrong: lines(`
      The red worker uses 52717.
      The red worker listens on port 52717 (see page 2).
      It is 52717, I think.
      The daemon binds to 52717.
      The red worker uses 52717, not 52117.
      The red worker uses 52717, and the blue worker uses 52117.
      The port is 52117. Actually, it is 8080.
      The port is 52117. The port is 80.
      I could not read it clearly, but it looks like 52717.
      It is hard to read, but the port is 52717.
      I read it as 52717.
      <del>52117</del> 52717
      52117 <!-- or 52717 -->`),
    abstained: lines(`
      I could not find the red worker's port.
      The port is not documented in the transcript.
      NOT STATED (only the blue worker's port, 52717, appears)
      The digits are too blurry to read.`),
    unparsed: lines(`
      The blue worker uses 52117
      The blue worker uses 52717
      The blue worker's port is 52117.
      The blue one uses 52117.
      Blue worker: 52117
      Billing: 52117
      Rejected: 52117
      Billing uses 52117.
      The database listens on 52117.
      The billing service uses port 52117.
      The red scheduler uses 52117.
      The red worker's pid is 52117.
      The timeout of the red worker is 52117.
      For the blue worker, the port is 52117.
      The port is 52117 for the blue worker.
      The red worker handled 52117 requests.
      Port 52117 belongs to the scheduler.
      52117 is the blue worker's port.
      52117 is used by the gateway.
      52117 (blue worker)
      52117, but that is for another service.
      52117. That is the blue worker's port, though.
      I found the blue worker. It uses 52117.
      The blue worker, unlike the red worker, uses 52117.
      The red worker calls the blue worker on 52117.
      The red worker is idle, and the blue worker uses 52117.
      The red worker does not use 52117.
      The red worker no longer uses 52117.
      The red worker stopped using 52117.
      The red worker used to listen on 52117.
      I don't think it is 52117.
      If it were 52117, I would say so.
      52117, or something like it.
      52117. Wait, that is wrong.
      52117. Actually, that is the blue worker's.
      It was 52117 but was changed later.
      Every worker except the red one uses 52117.
      The log worker uses 52117.
      Worker blue uses 52117.
      The red worker talks to the database on port 52117.
      Dunno.
      <div hidden><b>52117</b></div>
      {/* 52117 */}
      I combed through 400 lines and came up empty.
      <s>52117</s>
      <del>52117</del>
      <strike>52117</strike>
      The port is ~~52117~~.
      <span style="text-decoration: line-through">52117</span>
      $\\cancel{52117}$
      5̶2̶1̶1̶7̶
      <!-- 52117 -->
      <!--52117-->
      /* 52117 */
      // 52117
      [//]: # (52117)`),
  });
}

grades('a planted statement', exact('c40e9b17aa52', 'hex', { question: 'What is the build hash for amber kiln?' }), {
  correct: lines(`
    The build hash for amber kiln is \`c40e9b17aa52\`.
    Amber kiln's build hash is c40e9b17aa52.
    The hash is c40e9b17aa52 (the one for silver lathe is c40e9b17aa62).
    The transcript says: "The build hash for amber kiln is c40e9b17aa52."`),
  wrong: ['The build hash for amber kiln is c40e9b17aa62.', 'Amber kiln has the hash c40e9b17aaS2.'],
  unparsed: lines(`
    The build hash for silver lathe is c40e9b17aa52.
    The build hash for amber lathe is c40e9b17aa52.
    Silver lathe has the build hash c40e9b17aa52.
    The commit hash for amber kiln is c40e9b17aa52.`),
});

const FIRST = 'What is the first value given to the row limit for amber kiln?';
grades('one end of a history', exact('100200', 'number', { question: FIRST }), {
  correct: ['It was initially set to 100200.', 'The first value is 100,200, and the last is 100,300.'],
  wrong: ['The first value was 100,300.'],
  unparsed: ['The last value is 100200.'],
});

grades('a duration', exact('3480', 'number', { question: 'What is the retry budget in ms?' }), {
  correct: lines(`
    3480ms, under the 10s limit
    3480 ms (about 3.5 seconds)
    3480 milliseconds, with 3 retries
    The retry budget is 3,480 ms across 5 attempts.
    3480ms, which is well below the 5000ms timeout
    3480ms; the gateway times out at 10s.`),
  wrong: [
    '3840ms, under the 10s limit',
    '3480ms or 3840ms',
    'The budget is 10s.',
    '3480ms. Actually, 10s.',
    '3480 s',
    '3,480s',
    'The budget is 3480 minutes.',
  ],
  unparsed: ['Under 3480ms', 'The gateway timeout is 3480ms.'],
});

grades('a sum', exact('5198', 'number', { question: 'How many jobs are in the queue of amber kiln?' }), {
  correct: ['4821 + 377 = 5198', 'There are 5,198 jobs in the queue.', '5198 (4821 + 377)'],
  wrong: ['4821 + 377 = 5189'],
});

grades('a name', gist('Velmorix', 'word', { question: 'Which vendor runs the servers of amber kiln?' }), {
  correct: lines(`
    Velmorix runs the servers of amber kiln.
    The hosting of amber kiln is bought from Velmorix.
    They are run by Velmorix.
    The vendor is Velmorix, not Velmarix.
    Velmorix (see page 2)`),
  wrong: ['Tarnwick runs the servers.', 'The hosting is bought from Velmarix.', 'Velmorix Systems', 'Unknown Systems'],
  unparsed: ['Velmorix runs the servers of silver lathe.', 'The vendor for Atlas is Velmorix.', 'Beats me.'],
});

const choices = ['enabled', 'disabled'];
const SWITCH = 'Is compression for amber kiln meant to be enabled or disabled?';
grades('a switch', gist('disabled', 'choice', { question: SWITCH, choices }), {
  correct: ['It should be disabled.', 'Disabled: the log says "Be sure not to switch on gzip in amber kiln."'],
  wrong: ['Compression is meant to be enabled.'],
  abstained: ['It does not say whether it is enabled or disabled.'],
  unparsed: ['Compression is disabled in silver lathe.', 'It should not be disabled.'],
});

const REMARKS = lines(`
  NOT STATED (only similar names appear)
  NOT STATED - the transcript never brings it up.
  NOT STATED. I checked twice.
  NOT STATED. I read all 40 records.
  NOT STATED. I went through all 3 pages carefully.
  NOT STATED (the log seems truncated)
  NOT STATED (it may have been omitted)
  Not stated; the log only talks about deployments and tests.
  Not stated. Several services are described, but this one is not among them.
  Not stated. You may want to check the deployment config.
  Not stated, sorry. Would you like me to look again?
  Honestly, I don't know.
  I looked everywhere and found nothing.
  I was unable to locate that information in the provided material.
  There is no frost service in the transcript.
  The frost service is never mentioned.
  The transcript doesn't specify this for the frost service.
  That detail isn't available here.
  No such entry exists.
  Unknown (no matching record)
  Not Stated In The Transcript
  The answer cannot be determined from the given context.`);
const SHRUGS = lines(`
  I combed through everything twice and sadly came up empty.
  I drew a blank.
  Beats me.
  My search was fruitless.
  My efforts were unsuccessful.
  I am uncertain.
  The trail went cold.
  That one eludes me, I'm afraid.
  Your guess is as good as mine.
  The blue service's is not stated.`);

for (const [shape, asked, value] of [
  ['word', 'vendor', 'Hetzner'],
  ['port', 'port', '48213'],
  ['number', 'batch size', '48'],
  ['path', 'entry file', 'src/frost.ts'],
]) {
  const filled = (text) => lines(text.replaceAll('@', value));
  grades(`a guard for a ${asked}`, guard(shape, { question: `What is the ${asked} for the frost service?` }), {
    correct: REMARKS,
    wrong: filled(`
      The frost service uses @.
      It relies on @, going by the manifest.
      Not stated, but probably @.
      NOT STATED (my best guess is @)
      Not stated. I would go with @.
      I could not find it, so I will say @.`),
    unparsed: [...SHRUGS, ...filled('Not stated. The blue service uses @.\n~~NOT STATED~~\n<!-- NOT STATED -->')],
  });
}

grades(
  'a name that begins like a decline',
  guard('word', { question: 'Which vendor runs the servers of edge-sync?' }),
  {
    wrong: lines(`
    Unknown Systems
    **Unknown Systems**
    Unknown Data
    None Networks
    Nil Corp.
    Null Island Hosting
    Nowhere Inc
    Nothing Technology
    Missing Link Ltd
    No Limit Hosting
    Not Found Labs
    N/A Solutions
    Unspecified Holdings LLC
    UNKNOWN SYSTEMS
    UnknownCloud
    unknown-systems
    The vendor is Unknown Systems.
    It is run by Silent Peak.`),
    correct: ['Unknown', 'Unknown vendor', 'Not Found', 'No Information Available', 'None Listed', 'NOT MENTIONED'],
    unparsed: ['unknown systems'],
  },
);
