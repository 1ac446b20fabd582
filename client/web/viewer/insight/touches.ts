// Which bodies touch, and which are in sensors, as far as events have said.

import type { Client, Vec2, World, WorldBody } from 'detent-client';

const MOST_IMPACTS = 200;

export interface Impact {
    point: Vec2;
    normal: Vec2;
    tick: number;
}

class Pairs {
    private readonly all = new Map<string, [number, number]>();

    note(first: number, second: number, holds: boolean): void {
        if (holds) this.all.set(`${first} ${second}`, [first, second]);
        else this.all.delete(`${first} ${second}`);
    }

    /** No event ends a pair once one of its bodies is out of sight. */
    forget(gone: readonly WorldBody[]): void {
        if (gone.length === 0) return;
        const ids = new Set(gone.map(({ id }) => id));
        for (const [key, pair] of this.all) if (pair.some((id) => ids.has(id))) this.all.delete(key);
    }

    clear(): void {
        this.all.clear();
    }

    firsts(world: World): WorldBody[] {
        return [...new Set([...this.all.values()].map(([first]) => first))].flatMap((id) => world.body(id) ?? []);
    }

    partnersOf({ id }: WorldBody, world: World): WorldBody[] {
        const pairs = [...this.all.values()].filter((pair) => pair.includes(id));
        return pairs.flatMap(([first, second]) => world.body(first === id ? second : first) ?? []);
    }
}

export class Touches {
    readonly contacts = new Pairs();
    /** The sensor is the first of each. */
    readonly overlaps = new Pairs();
    /** The latest contacts, oldest first. */
    impacts: Impact[] = [];

    listen(client: Client): void {
        client.on('contact', ({ bodyA, bodyB, point, normal }, { tick }) => {
            this.contacts.note(bodyA, bodyB, true);
            if (point && normal && this.impacts.push({ point, normal, tick }) > MOST_IMPACTS) this.impacts.shift();
        });
        client.on('contactEnded', ({ bodyA, bodyB }) => this.contacts.note(bodyA, bodyB, false));
        client.on('sensorEntered', ({ sensor, body }) => this.overlaps.note(sensor, body, true));
        client.on('sensorExited', ({ sensor, body }) => this.overlaps.note(sensor, body, false));
        client.on('snapshot', ({ left, destroyed }) => {
            for (const pairs of [this.contacts, this.overlaps]) for (const gone of [left, destroyed]) pairs.forget(gone);
        });
    }

    clear(): void {
        this.contacts.clear();
        this.overlaps.clear();
        this.impacts = [];
    }
}
