// Preloaded into a measured process, whose last line on standard error is then its CPU time and peak memory.
const { existsSync, readFileSync } = require('node:fs');

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux `maxRSS` starts from the peak of the parent.
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
  process.stderr.write(
    `${JSON.stringify({ seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: kilobytes / 1024 })}\n`,
  );
});
