// Lays a predicted frame over an interpolated one.

import type { BodyInfo, SpawnPrefab } from '../generated/schema.js';
import { wrap } from '../mirror/history.js';
import type { Mirror } from '../mirror/mirror.js';
import { MirroredBody } from '../mirror/mirrored-body.js';
import type { Pose, WorldBody } from '../mirror/world.js';
import type { Init } from '../requests/requests.js';
import type { Frame, PredictedBody } from './core.js';

const MAX_STAND_INS = 256; // Only the latest are kept, as far fewer can be waiting for the server.

function blend(pose: Pose, { weight, x, y, angle, wheels }: PredictedBody): void {
    const mix = (from: number, to: number) => from + weight * (to - from);
    const turn = (from: number, to: number) => wrap(from + weight * wrap(to - from));
    pose.x = mix(pose.x, x);
    pose.y = mix(pose.y, y);
    pose.angle = turn(pose.angle, angle);
    wheels.forEach((to, i) => {
        const wheel = (pose.wheels[i] ??= to);
        wheel.x = mix(wheel.x, to.x);
        wheel.y = mix(wheel.y, to.y);
        wheel.jounce = mix(wheel.jounce, to.jounce);
        wheel.steer = mix(wheel.steer, to.steer);
        wheel.roll = turn(wheel.roll, to.roll);
        wheel.grounded = to.grounded;
    });
}

export class Overlay {
    /** These two are of the last frame. */
    tick = 0;
    readonly bodies = new Set<WorldBody>();
    readonly #standIns = new Map<number, MirroredBody>(); // oldest first

    constructor(readonly world: Mirror) {}

    addStandIn(info: BodyInfo, { name, properties }: Init<SpawnPrefab>): WorldBody {
        const body = new MirroredBody(info);
        body.name = name ?? '';
        Object.assign(body.properties, properties);
        Object.assign(body.shownProperties, properties);
        this.#standIns.set(body.id, body);
        if (this.#standIns.size > MAX_STAND_INS) this.#standIns.delete(this.#standIns.keys().next().value!);
        return body;
    }

    /** Returns each stand-in whose place a body has just taken, with that body. */
    apply(frame: Frame, shown: MirroredBody[]): [WorldBody, WorldBody][] {
        const replaced: [WorldBody, WorldBody][] = [];
        this.tick = frame.tick;
        this.bodies.clear();
        for (const predicted of frame.bodies) {
            const { id, replaces, hidden } = predicted;
            const index = shown.findIndex((each) => each.id === id);
            const body = shown[index] ?? this.world.bodies.get(id) ?? this.#standIns.get(id);
            if (!body) continue;
            if (this.#standIns.has(replaces)) replaced.push([this.#standIns.get(replaces)!, body]);
            this.#standIns.delete(replaces);
            if (hidden) {
                if (index >= 0) shown.splice(index, 1);
                continue;
            }
            if (index < 0) shown.push(body);
            this.bodies.add(body);
            if (this.#standIns.has(id)) this.#moveStandIn(body, predicted);
            else blend(body.pose, predicted);
        }
        return replaced;
    }

    // No snapshot gives it a state.
    #moveStandIn(body: MirroredBody, { x, y, angle }: Pose): void {
        body.position = { x, y };
        body.angle = angle;
        body.snap();
    }
}
