// How hard each of the server's workers has worked of late. Only a backend may ask.

import type { Histogram, Load } from 'detent-client';
import { poll } from './poll.js';
import type { Session } from './session.js';

const PERIOD = 1000; // ms

export interface WorkerLoad {
    /** The share of a core that it used. */
    busy: number;
    /** The mean, in ms, or undefined if it ran no ticks. */
    tickTime: number | undefined;
}

function totals({ bounds, counts }: Histogram = { bounds: [], counts: [] }) {
    return {
        ticks: counts.reduce((sum, each) => sum + each, 0),
        time: counts.reduce((sum, each, i) => sum + each * (bounds[i] ?? 0), 0) / 1000, // ms
    };
}

function loadBetween(before: Load, after: Load, worker: number): WorkerLoad | undefined {
    const [old, now] = [before.workers[worker], after.workers[worker]];
    if (!old || !now || after.uptime <= before.uptime) return undefined;
    const [from, to] = [totals(old.tickTime), totals(now.tickTime)];
    return {
        busy: (now.cpuTime - old.cpuTime) / (after.uptime - before.uptime),
        tickTime: to.ticks > from.ticks ? (to.time - from.time) / (to.ticks - from.ticks) : undefined,
    };
}

export type Workload = (worker: number) => WorkerLoad | undefined;

export function watchLoad(session: Session): Workload {
    let before: Load | undefined;
    let after: Load | undefined;
    poll(PERIOD, async () => {
        const mayAsk = session.isConnected && session.role === 'backend';
        [before, after] = [after, mayAsk ? (await session.client.request('getLoad')).load : undefined];
    });
    return (worker) => before && after && loadBetween(before, after, worker);
}
