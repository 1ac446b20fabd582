// Which tick to show, judged from when snapshots come. The caller supplies the time, in seconds.

const WINDOW = 64; // arrivals
const SETTLING = 8; // arrivals, before their timing is believed
const OUTLIERS = 2; // of the window's worst are ignored, so that one stall does not add delay for seconds
const SHIFTED = 4; // arrivals that are all late by the same time show that it is for good
const MARGIN = 0.01; // s
const MAX_JITTER = 0.5; // s of it that the delay will cover
const MAX_SLEW = 0.1; // of real time: too little to be seen
const MAX_BEHIND = 0.75; // s, beyond which the picture jumps to catch up
const MAX_STALL = 0.05; // s, and the same for one that has been standing still anyway

/** Snapshots that came together: the time, less the world's at the last of them and at the one before the first. */
interface Arrival {
    lag: number;
    need: number;
}

export class Playback {
    /** By which to trail a snapshot that nothing held up. */
    delay = 0;
    #recent: Arrival[] = []; // oldest first; empty while paused
    #leastLag = 0;
    #newest: number | undefined; // tick
    #newestAt = 0;
    #shown = 0; // tick
    #shownAt = 0;
    #starved = false; // the picture has run out of snapshots

    constructor(
        readonly tickRate: number,
        readonly snapshotRate: number,
    ) {}

    record(tick: number, paused: boolean, now: number): void {
        let previous = this.#newest ?? tick;
        this.#newest = tick;
        if (paused || tick < previous) this.#recent = [];
        if (this.#recent.length === 0) {
            // After a pause the picture carries on from where it stood.
            this.#shown = paused ? tick : Math.min(previous, tick);
            this.#shownAt = now;
            previous = tick;
        }
        if (paused) return;

        this.#addArrival(tick, previous, now);
        this.#findLeastLag();
        this.#newestAt = now;
        this.delay = this.#chooseDelay(Math.max(1 / this.snapshotRate, (tick - previous) / this.tickRate));
    }

    /** Returns the tick to show. It never passes the newest, nor goes back unless the world does. */
    advance(now: number): number {
        if (this.#recent.length === 0) return this.#shown;
        const elapsed = Math.max(0, now - this.#shownAt) * this.tickRate;
        const steady = this.#shown + elapsed;
        const goal = (now - this.delay - this.#leastLag) * this.tickRate;
        const error = goal - steady;
        // Far ahead, as at the start, it would keep running out of snapshots. It is better to stand still once.
        const mostBehind = this.#starved ? MAX_STALL : MAX_BEHIND;
        const farOff = error > mostBehind * this.tickRate || error < (-this.delay / 2) * this.tickRate;
        const next = farOff ? goal : steady + Math.sign(error) * Math.min(Math.abs(error), MAX_SLEW * elapsed);
        this.#shown = Math.min(Math.max(this.#shown, next), this.#newest!);
        this.#shownAt = Math.max(this.#shownAt, now);
        this.#starved = next > this.#newest!;
        return this.#shown;
    }

    // What a stall held up comes all at once. It is one piece of bad luck, and not one for each snapshot.
    #addArrival(tick: number, previous: number, now: number): void {
        const lag = now - tick / this.tickRate;
        const last = this.#recent.at(-1);
        if (last && now - this.#newestAt < (tick - previous) / this.tickRate / 2) {
            last.lag = lag;
            return;
        }
        if (this.#recent.length === WINDOW) this.#recent.shift();
        this.#recent.push({ lag, need: now - previous / this.tickRate });
    }

    // If the server has skipped ticks, or the route has grown longer, the earlier arrivals no longer count.
    #findLeastLag(): void {
        const lags = this.#recent.map(({ lag }) => lag);
        const latest = lags.splice(-SHIFTED);
        const [earlier, least, most] = [Math.min(...lags), Math.min(...latest), Math.max(...latest)];
        const hasShifted = least - earlier > 2 / this.snapshotRate + 2 * (most - least);
        if (hasShifted) this.#recent = this.#recent.slice(-SHIFTED);
        this.#leastLag = hasShifted ? least : Math.min(least, earlier);
    }

    // Each snapshot had to have come by the time that the one before it was shown.
    #chooseDelay(interval: number): number {
        const needs = this.#recent.map(({ need }) => need - this.#leastLag).sort((a, b) => b - a);
        const need = needs.length < SETTLING ? Math.max(needs[0]!, 2 * interval) : needs[OUTLIERS]!;
        return Math.min(need, interval + MAX_JITTER) + MARGIN;
    }
}
