// How long to wait before each attempt to reconnect. The caller supplies the time, in milliseconds.

const FIRST_DELAY = 100;
const MAX_DELAY = 3000; // Several attempts fit in a grace period.
const STEADY_AFTER = 10_000; // that a connection must last for the delay to start afresh

export class Backoff {
    readonly #timeout: number;
    #attempts = 0;
    #connectedAt = 0;
    #deadline: number | undefined; // while the connection is lost

    constructor(timeout: number) {
        this.#timeout = timeout;
    }

    succeed(now: number): void {
        this.#connectedAt = now;
        this.#deadline = undefined;
    }

    /** Returns the delay before the next attempt, or undefined if it is time to give up. */
    fail(now: number): number | undefined {
        if (this.#deadline === undefined) {
            this.#deadline = now + this.#timeout;
            if (now - this.#connectedAt > STEADY_AFTER) this.#attempts = 0;
        }
        if (now >= this.#deadline) return undefined;
        // The jitter keeps the clients of a server that has restarted from all coming back at once.
        const delay = (Math.min(FIRST_DELAY * 2 ** this.#attempts++, MAX_DELAY) * (1 + Math.random())) / 2;
        return Math.min(delay, this.#deadline - now);
    }
}
