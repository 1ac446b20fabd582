// Keeps the properties of a body or the world, and notes each change.

import type { PropertyChanges } from '../generated/schema.js';
import type { Properties, PropertyChange, WorldBody } from './world.js';

type Store = { -readonly [Name in keyof Properties]: Properties[Name] };

/** It has no prototype, so that a property may have any name. */
export function noProperties(): Store {
    return Object.create(null) as Store;
}

/** @param isWhole whether `sent` has all that there now are, so that any other has been removed. */
export function updateProperties(
    store: Store,
    body: WorldBody | undefined,
    sent: PropertyChanges | undefined,
    isWhole: boolean,
    changes: PropertyChange[],
): void {
    const values = sent?.values ?? {};
    const removed = isWhole ? Object.keys(store).filter((name) => !Object.hasOwn(values, name)) : sent?.removed;
    for (const name of removed ?? []) {
        if (name in store) changes.push({ body, name, value: undefined, previous: store[name] });
        Reflect.deleteProperty(store, name);
    }
    for (const [name, value] of Object.entries(values)) {
        if (value !== store[name]) changes.push({ body, name, value, previous: store[name] });
        store[name] = value;
    }
}
