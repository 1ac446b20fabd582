// The buttons that the player holds. The server releases them when a connection drops, so they are pressed again
// on the next.

import type { Input, Ref } from '../generated/schema.js';
import type { World } from '../mirror/world.js';
import type { Init } from './requests.js';

export class HeldButtons {
    readonly #masks = new Map<Ref | undefined, number>(); // by body, which is undefined for the seat

    note({ body: ref, buttons }: Init<Input>, world: World | undefined): void {
        if (buttons === undefined || !world) return;
        const id = ref === undefined ? undefined : (world.body(ref)?.id ?? ref);
        const body = id === world.player?.seat ? undefined : id;
        if (buttons) this.#masks.set(body, buttons >>> 0);
        else this.#masks.delete(body);
    }

    /** The inputs that press them, on the bodies that the client still has. */
    inputs(world: World | undefined): Init<Input>[] {
        const isThere = (body: Ref | undefined) => (body === undefined ? world?.player?.seat : world?.body(body));
        return [...this.#masks].filter(([body]) => isThere(body)).map(([body, buttons]) => ({ body, buttons }));
    }

    clear(): void {
        this.#masks.clear();
    }
}
