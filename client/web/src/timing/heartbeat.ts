// Finds out that a server is dead. The caller supplies the time, in milliseconds.
//
// Time alone proves nothing, as it may be this end that has been away: a hidden tab's timers can run once a
// minute, and a laptop sleeps. So the server must also have let several beats in a row go unanswered.

const MAX_INTERVAL = 1000;
const MIN_INTERVAL = 10; // Keeps a nonsensical idle timeout from making the client spin.
const SILENT_BEATS = 3;

export class Heartbeat {
    /** How often to call `beat` and to ask the server for a sign of life. */
    readonly interval: number;
    readonly #idleTimeout: number;
    #heardAt: number;
    #silentBeats = 0;

    constructor(idleTimeout: number, now: number) {
        this.#idleTimeout = idleTimeout > 0 ? idleTimeout : Infinity;
        this.interval = Math.max(MIN_INTERVAL, Math.min(MAX_INTERVAL, this.#idleTimeout / (SILENT_BEATS + 1)));
        this.#heardAt = now;
    }

    hear(now: number): void {
        this.#heardAt = now;
        this.#silentBeats = 0;
    }

    /** Returns whether the server may still be alive. */
    beat(now: number): boolean {
        return ++this.#silentBeats <= SILENT_BEATS || now - this.#heardAt < this.#idleTimeout;
    }
}
