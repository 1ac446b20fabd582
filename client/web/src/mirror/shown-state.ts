// The properties as of the tick that is shown, which trails the mirror's, and what the picture has just passed.

import type { Event } from '../generated/schema.js';
import type { MirroredBody } from './mirrored-body.js';
import { noProperties } from './properties.js';
import type { Changes, PropertyChange, ShownChanges } from './world.js';

// What comes while a world is paused does not age, so there are limits on its number too.
const MAX_SNAPSHOTS = 256;
const MAX_EVENTS = 16_384;

/** Removes the items before the first that is not due. */
function takeDue<Item>(queue: Item[], isDue: (item: Item, index: number) => boolean): Item[] {
    const count = queue.findIndex((item, index) => !isDue(item, index));
    return queue.splice(0, count < 0 ? queue.length : count);
}

export class ShownState {
    readonly properties = noProperties();
    passed: ShownChanges = { destroyed: [], properties: [], events: [] };
    readonly #pending: (Pick<Changes, 'destroyed' | 'properties'> & { tick: number })[] = []; // oldest first
    readonly #events: Event[] = [];

    record({ destroyed, properties }: Changes, tick: number): void {
        if (destroyed.length + properties.length > 0)
            this.#pending.push({ tick, destroyed: [...destroyed], properties: [...properties] });
    }

    recordEvent(event: Event): void {
        if (this.#events.push(event) > MAX_EVENTS) this.#events.shift();
    }

    /** What is from before this tick has waited too long for a frame, and takes effect unreported. */
    skipTo(overdue: number): void {
        const excess = this.#pending.length - MAX_SNAPSHOTS;
        for (const { properties } of takeDue(this.#pending, ({ tick }, i) => i < excess || tick < overdue))
            for (const change of properties) this.#apply(change);
        takeDue(this.#events, ({ tick }) => tick < overdue);
    }

    advance(shown: number): void {
        const due = takeDue(this.#pending, ({ tick }) => tick <= shown);
        this.passed = {
            destroyed: due.flatMap(({ destroyed }) => destroyed),
            properties: due.flatMap(({ properties }) => properties),
            events: takeDue(this.#events, ({ tick }) => tick <= shown),
        };
        for (const change of this.passed.properties) this.#apply(change);
    }

    #apply({ body, name, value }: PropertyChange): void {
        const store = (body as MirroredBody | undefined)?.shownProperties ?? this.properties;
        if (value === undefined) Reflect.deleteProperty(store, name);
        else store[name] = value;
    }
}
