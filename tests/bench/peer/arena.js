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
    constructor(body) {
        this.body = body;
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

export class Arena {
    bodies = []; // the dynamic ones
    players = [];
    #world = new RAPIER.World({ x: 0, y: 0 });

    // Understands as much of a Detent scene as the arena uses: bodies of one box or one circle.
    constructor(scene) {
        this.#world.timestep = DT;
        for (const description of scene.bodies) this.#add(description);
    }

    step() {
        for (const player of this.players) player.steer();
        this.#world.step();
    }

    free() {
        this.#world.free();
    }

    #add({ type, seat, position, shapes: [{ box, circle }], linearDamping = 0, angularDamping = 0 }) {
        const shape = box
            ? RAPIER.ColliderDesc.cuboid(box.width / 2, box.height / 2)
            : RAPIER.ColliderDesc.ball(circle.radius);
        shape.setDensity(DENSITY).setFriction(FRICTION);
        if (type === 'static') {
            this.#world.createCollider(shape.setTranslation(position.x, position.y));
            return;
        }
        const body = this.#world.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic()
                .setTranslation(position.x, position.y)
                .setLinearDamping(linearDamping)
                .setAngularDamping(angularDamping),
        );
        this.#world.createCollider(shape, body);
        this.bodies.push(body);
        if (seat) this.players.push(new Player(body));
    }
}
