// An arena in Rapier, whose players are pushed towards their targets.

import RAPIER from '@dimforge/rapier2d-compat';
import { TICK_RATE } from './workload.js';

const DT = 1 / TICK_RATE;
const MAX_ACCELERATION = 30; // m/s²
const MAX_ANGULAR_SPEED = 10; // rad/s
const MAX_ANGULAR_ACCELERATION = 60; // rad/s²
const DENSITY = 1;
const FRICTION = 0.3;

await RAPIER.init();

function clamp(value, limit) {
    return Math.min(Math.max(value, -limit), limit);
}

class Player {
    input = null;

    // Every call into WebAssembly costs, so what never changes is asked for once.
    constructor(body, description) {
        this.body = body;
        this.description = description;
        this.mass = body.mass();
        this.inertia = body.principalInertia();
    }

    steer() {
        if (!this.input) return;
        const [x, y, angle] = this.input;
        this.#push(x, y);
        this.#turn(angle);
    }

    #push(x, y) {
        const velocity = this.body.linvel();
        const change = { x: x - velocity.x, y: y - velocity.y };
        const size = Math.sqrt(change.x ** 2 + change.y ** 2);
        const scale = this.mass * Math.min((MAX_ACCELERATION * DT) / size, 1);
        change.x *= scale;
        change.y *= scale;
        this.body.applyImpulse(change, true);
    }

    // Aims for the speed from which it could just stop on the angle.
    #turn(angle) {
        const turns = (angle - this.body.rotation()) / (2 * Math.PI);
        const error = (turns - Math.round(turns)) * 2 * Math.PI;
        const stoppable = Math.sqrt(2 * MAX_ANGULAR_ACCELERATION * Math.abs(error));
        const wanted = clamp(error / DT, Math.min(stoppable, MAX_ANGULAR_SPEED));
        const change = clamp(wanted - this.body.angvel(), MAX_ANGULAR_ACCELERATION * DT);
        this.body.applyTorqueImpulse(this.inertia * change, true);
    }
}

export function collisionGroups({ category = 1, mask = 0xffff } = {}) {
    return category * 0x10000 + mask;
}

// Understands as much of a Detent shape as the two scenes use.
export function describeCollider({ box, circle, filter }) {
    const shape = box
        ? RAPIER.ColliderDesc.cuboid(box.width / 2, box.height / 2)
        : RAPIER.ColliderDesc.ball(circle.radius);
    return shape.setDensity(DENSITY).setFriction(FRICTION).setCollisionGroups(collisionGroups(filter));
}

export class Arena {
    walls = [];
    bodies = []; // the dynamic ones that everyone sees
    players = [];
    world = new RAPIER.World({ x: 0, y: 0 });

    constructor(scene) {
        this.world.timestep = DT;
        for (const description of scene.bodies) this.#add(description);
    }

    receive(player, input) {
        player.input = input;
    }

    step(events) {
        for (const player of this.players) player.steer();
        this.world.step(events);
    }

    free() {
        this.world.free();
    }

    #add(description) {
        const { type, position, angle = 0, shapes, linearDamping = 0, angularDamping = 0 } = description;
        const collider = describeCollider(shapes[0]);
        if (type === 'static') {
            this.world.createCollider(collider.setTranslation(position.x, position.y));
            this.walls.push({ ...position, ...shapes[0].box, opaque: shapes[0].opaque ?? false });
            return;
        }
        const body = this.world.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic()
                .setTranslation(position.x, position.y)
                .setRotation(angle)
                .setLinearDamping(linearDamping)
                .setAngularDamping(angularDamping),
        );
        this.world.createCollider(collider, body);
        if (!description.visibility) this.bodies.push(body);
        if (description.seat) this.players.push(new Player(body, description));
    }
}
