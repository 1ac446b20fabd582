// Which tick to show, judged from when snapshots come. The caller supplies the time, in seconds.

const WINDOW = 64; // snapshots
const SETTLING = 8; // snapshots, before their timing is believed
const FORGIVEN = 2; // of the window's worst, so that one hitch does not add delay for seconds
const MARGIN = 0.01; // s
const MAX_JITTER = 0.5; // s of it that the delay will cover
const MAX_SLEW = 0.1; // of real time: too little to be seen
const MAX_BEHIND = 0.25; // s, beyond which the picture jumps to catch up

/** When a snapshot came, less the world's time at its tick and at the tick of the one before. */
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
    #shown = 0; // tick
    #shownAt = 0;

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

        if (this.#recent.length === WINDOW) this.#recent.shift();
        this.#recent.push({ lag: now - tick / this.tickRate, need: now - previous / this.tickRate });
        this.#leastLag = Math.min(...this.#recent.map(({ lag }) => lag));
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
        const farOff = error > MAX_BEHIND * this.tickRate || error < (-this.delay / 2) * this.tickRate;
        const next = farOff ? goal : steady + Math.sign(error) * Math.min(Math.abs(error), MAX_SLEW * elapsed);
        this.#shown = Math.min(Math.max(this.#shown, next), this.#newest!);
        this.#shownAt = Math.max(this.#shownAt, now);
        return this.#shown;
    }

    // Each snapshot had to have come by the time that the one before it was shown.
    #chooseDelay(interval: number): number {
        const needs = this.#recent.map(({ need }) => need - this.#leastLag).sort((a, b) => b - a);
        const need = needs.length < SETTLING ? Math.max(needs[0]!, 2 * interval) : needs[FORGIVEN]!;
        return Math.min(need, interval + MAX_JITTER) + MARGIN;
    }
}
