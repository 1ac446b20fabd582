// Neither program outlives the benchmark that started it.

import { createInterface } from 'node:readline';

const LIFETIME = 120_000; // ms

// Returns the lines of standard input, and ends the process when they end.
export function followBenchmark() {
    setTimeout(() => process.exit(1), LIFETIME);
    return createInterface({ input: process.stdin }).on('close', () => process.exit(0));
}
