// Measures of the connection. The caller supplies the time, in milliseconds.

const ROUND_TRIPS = 5;
const SLOTS = 10; // in the second that a rate is measured over

/** Counts bytes over the last second. */
class ByteRate {
    readonly #slots = new Array<number>(SLOTS + 1).fill(0); // a ring, with one more that is being filled
    #current = 0;

    add(bytes: number, now: number): void {
        this.#slots[this.#turnTo(now)]! += bytes;
    }

    perSecond(now: number): number {
        const filling = this.#turnTo(now);
        return this.#slots.reduce((sum, bytes, slot) => (slot === filling ? sum : sum + bytes), 0);
    }

    #turnTo(now: number): number {
        const { length } = this.#slots;
        const slot = Math.floor((now / 1000) * SLOTS);
        for (let i = Math.max(this.#current, slot - length) + 1; i <= slot; i++) this.#slots[i % length] = 0;
        this.#current = slot;
        return slot % length;
    }
}

export interface Stats {
    /** Seconds: the median of the last five pings, which go out every second. Undefined before the first. */
    roundTrip: number | undefined;
    /** These two are of messages, without WebSocket's framing. */
    bytesInPerSecond: number;
    bytesOutPerSecond: number;
}

export class StatsRecorder {
    readonly received = new ByteRate();
    readonly sent = new ByteRate();
    #roundTrips: number[] = [];

    addRoundTrip(milliseconds: number): void {
        this.#roundTrips = [milliseconds / 1000, ...this.#roundTrips].slice(0, ROUND_TRIPS);
    }

    read(now: number): Stats {
        const sorted = [...this.#roundTrips].sort((a, b) => a - b);
        return {
            roundTrip: sorted[(sorted.length - 1) >> 1],
            bytesInPerSecond: this.received.perSecond(now),
            bytesOutPerSecond: this.sent.perSecond(now),
        };
    }
}
