// Turns the short form in which a body from a prefab is sent into the usual one.

import { DetentError } from '../base/errors.js';
import type { BodyInfo, Instance, Snapshot } from '../generated/schema.js';

export class Prefabs {
    readonly #byNumber = new Map<number, BodyInfo>();

    /** Returns the snapshot with its instances among `addedBodies`. */
    expand(snapshot: Snapshot): Snapshot {
        const { full, prefabs, addedBodies, addedInstances } = snapshot;
        if (full) this.#byNumber.clear();
        for (const prefab of prefabs) this.#byNumber.set(prefab.id, prefab);
        if (addedInstances.length === 0) return snapshot;
        const added = [...addedBodies, ...addedInstances.map((instance) => this.#define(instance))];
        return { ...snapshot, addedBodies: added.sort((a, b) => a.id - b.id) };
    }

    #define({ id, prefab: number, name, ...own }: Instance): BodyInfo {
        const prefab = this.#byNumber.get(number);
        if (!prefab?.body) throw new DetentError('badResponse', `body ${id} is of prefab ${number}, which never came`);
        return { ...prefab, id, body: { ...prefab.body, ...own, name: name || prefab.body.name } };
    }
}
