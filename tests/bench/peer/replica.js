// What everyone sees of a world, as Colyseus state, of which it sends the fields that change.

import { Encoder, schema, t } from '@colyseus/schema';

Encoder.BUFFER_SIZE = 32 << 10; // Holds a whole arena.

export const FIELD_TYPES = {
    float: () => t.float32(),
    '16-bit': (range, mode = 'clamp') => t.quantized({ min: -range, max: range, bits: 16, mode }),
};

function copy(body, shown) {
    const position = body.translation();
    const velocity = body.linvel();
    shown.x = position.x;
    shown.y = position.y;
    shown.angle = body.rotation();
    shown.velocityX = velocity.x;
    shown.velocityY = velocity.y;
    shown.angularVelocity = body.angvel();
}

export class Replica {
    #entries;
    #clients = 0;

    // `field` is one of FIELD_TYPES.
    static defineTypes(field) {
        const Wall = schema(
            { x: t.float32(), y: t.float32(), width: t.float32(), height: t.float32(), opaque: t.boolean() },
            'Wall',
        );
        const Body = schema(
            {
                x: field(21),
                y: field(21),
                angle: field(Math.PI, 'wrap'),
                velocityX: field(32),
                velocityY: field(32),
                angularVelocity: field(32),
            },
            'Body',
        );
        return { Wall, Body, State: schema({ walls: t.array(Wall), bodies: t.array(Body) }, 'State') };
    }

    constructor(arena, { Wall, Body, State }) {
        this.state = new State();
        for (const wall of arena.walls) this.state.walls.push(new Wall(wall));
        this.#entries = arena.bodies.map((body) => ({ body, shown: new Body(), wasAwake: true }));
        for (const { body, shown } of this.#entries) {
            copy(body, shown);
            this.state.bodies.push(shown);
        }
    }

    admit() {
        this.#clients++;
    }

    // Returns how many bodies the clients see, and how many of those are awake, summed over the clients.
    // A body that falls asleep is copied a last time.
    update() {
        let count = 0;
        for (const entry of this.#entries) {
            const awake = !entry.body.isSleeping();
            if (awake || entry.wasAwake) copy(entry.body, entry.shown);
            entry.wasAwake = awake;
            if (awake) count++;
        }
        const seen = this.state.walls.length + this.#entries.length;
        return { seen: this.#clients * seen, moving: this.#clients * count };
    }
}
