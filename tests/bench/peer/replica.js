// An arena's bodies as Colyseus state, of which it sends the fields that change.

import { Encoder, schema, t } from '@colyseus/schema';

Encoder.BUFFER_SIZE = 32 << 10; // Holds a whole arena.

const FIELD_TYPES = {
    float: () => t.float32(),
    '16-bit': (range, mode = 'clamp') => t.quantized({ min: -range, max: range, bits: 16, mode }),
};

export function defineState(fields) {
    const field = FIELD_TYPES[fields];
    if (!field) throw new Error(`The fields must be ${Object.keys(FIELD_TYPES).join(' or ')}, got ${fields}`);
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
    return { Body, State: schema({ bodies: t.array(Body) }, 'State') };
}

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

    constructor(arena, { Body, State }) {
        this.state = new State();
        this.#entries = arena.bodies.map((body) => ({ body, shown: new Body(), wasAwake: true }));
        this.update();
        for (const { shown } of this.#entries) this.state.bodies.push(shown);
    }

    // Returns how many bodies are awake. One that falls asleep is copied a last time.
    update() {
        let count = 0;
        for (const entry of this.#entries) {
            const awake = !entry.body.isSleeping();
            if (awake || entry.wasAwake) copy(entry.body, entry.shown);
            entry.wasAwake = awake;
            if (awake) count++;
        }
        return count;
    }
}
