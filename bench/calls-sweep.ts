import { limitHeapGrowth } from '../src/cli/supervise.js';
import { sweep } from '../src/index.js';
import { peakMegabytes } from './peak-memory.js';

// One sweep in a process of its own, so that its time includes every first use and its peak memory owes nothing to another.
const options = JSON.parse(process.argv[2] ?? '{}');

// As the command line does.
limitHeapGrowth(100);

const started = performance.now();
const { status, calls } = await sweep(options);
const ms = performance.now() - started;
const { userCPUTime, systemCPUTime } = process.resourceUsage();
process.send?.({ status, calls, ms, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMegabytes: peakMegabytes() });
