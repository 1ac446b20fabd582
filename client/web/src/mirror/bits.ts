// The codes of docs/compact.md. Values reach 2⁵⁰, beyond JavaScript's bitwise operators.

import { DetentError } from '../base/errors.js';

const MAX_CODE_BITS = 49;

export function corrupt(what: string): never {
    throw new DetentError('badResponse', `a compact snapshot is corrupt: ${what}`);
}

export class BitReader {
    readonly #bytes: Uint8Array;
    #position = 0;

    constructor(bytes: Uint8Array) {
        this.#bytes = bytes;
    }

    bit(): number {
        const byte = this.#bytes[this.#position >>> 3] ?? corrupt('the stream runs out');
        return (byte >> (7 - (this.#position++ & 7))) & 1;
    }

    zeros(most: number): number {
        let count = 0;
        while (!this.bit()) if (++count > most) corrupt('a code is too long');
        return count;
    }

    unsigned(order: number): number {
        let value = 1;
        for (let left = this.zeros(MAX_CODE_BITS - order) + order; left > 0; left--) value = value * 2 + this.bit();
        return value - (1 << order);
    }

    signed(order: number): number {
        const code = this.unsigned(order);
        return code % 2 ? (code + 1) / 2 : 0 - code / 2; // Negating would make -0.
    }

    /** Checks that only the last byte's padding is left. */
    finish(): void {
        while (this.#position & 7) if (this.bit()) corrupt('its padding is not zero');
        if (this.#position >>> 3 < this.#bytes.length) corrupt('bytes are left over');
    }
}
