// Which bodies a frame has. The picture trails the snapshots, so a body must come and go that much later too.
// Otherwise a bullet would wait in the air for the picture to catch up, and vanish short of what it hit.

import type { MirroredBody } from './mirrored-body.js';

const LINGER = 1; // s for which a body that has gone is kept, should no frame be drawn

export class ShownBodies {
    readonly bodies: MirroredBody[] = [];
    #gone: { body: MirroredBody; until: number }[] = []; // oldest first

    /** @param time the world's, in seconds, at which it went. */
    keep(body: MirroredBody, time: number): void {
        while (this.#gone[0] && this.#gone[0].until < time - LINGER) this.#gone.shift();
        this.#gone.push({ body, until: time });
    }

    /** For when the past does not lead to the present. */
    forget(): void {
        this.#gone = [];
    }

    choose(present: Iterable<MirroredBody>, time: number): void {
        this.bodies.length = 0;
        for (const body of present) if (body.history.start <= time) this.#show(body);
        for (const { body, until } of this.#gone) {
            if (body.history.start > time) continue;
            body.history.place(body.pose, Math.min(time, until));
            if (time < until || !body.history.wasShown) this.#show(body); // However short its life, it is in one frame.
        }
    }

    #show(body: MirroredBody): void {
        body.history.wasShown = true;
        this.bodies.push(body);
    }
}
