// A body's recent states, and its pose at any moment among them. Times are the world's, in seconds.
// What can be is worked out once for a snapshot, so that a frame costs a few multiplications and allocates nothing.

import type { Vec2, WheelPose } from '../generated/schema.js';
import type { Pose, WorldBody } from './world.js';

const SPAN = 1; // s of samples to keep
const MIN_SAMPLES = 4; // kept however old, for a world with few snapshots
const MAX_EXTRAPOLATION = 0.25; // s that a body is carried on past its last sample
const JUMP_DISTANCE = 0.25; // m and rad that the velocities cannot account for.
const JUMP_ANGLE = 0.35; // The solver's corrections come to less.
const TURN = 2 * Math.PI;
const NO_WHEELS: readonly WheelPose[] = [];

interface Sample {
    time: number;
    /** Of the centre of mass, which travels straight while the origin swings round it. */
    x: number;
    y: number;
    /** That centre in the body's coordinates. A change of density moves it. */
    center: Vec2;
    angle: number;
    velocity: Vec2;
    angularVelocity: number;
    wheels: readonly WheelPose[];
    /** Since the sample before: how far it has turned, how far a wheel would have rolled, and whether it jumped. */
    turn: number;
    roll: number;
    jumped: boolean;
}

export function wrap(angle: number): number {
    return angle - TURN * Math.round(angle / TURN);
}

/** Of the turns that end at the same angle, the one nearest to what was expected. */
function turnNear(expected: number, from: number, to: number): number {
    return expected + wrap(to - from - expected);
}

function sampleOf(body: WorldBody, time: number): Sample {
    const { position, angle, centerOfMass: center, asleep } = body;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    return {
        time,
        x: position.x + cos * center.x - sin * center.y,
        y: position.y + sin * center.x + cos * center.y,
        center,
        angle,
        velocity: asleep ? { x: 0, y: 0 } : body.velocity,
        angularVelocity: asleep ? 0 : body.angularVelocity,
        wheels: body.vehicle?.wheels ?? NO_WHEELS,
        turn: 0,
        roll: 0,
        jumped: false,
    };
}

function isAtRest({ velocity, angularVelocity }: Sample): boolean {
    return velocity.x === 0 && velocity.y === 0 && angularVelocity === 0;
}

// An older server does not say that a body was teleported. But a change of velocity, whenever it came, leaves a
// body near to where the mean of the two would have taken it.
function link(body: WorldBody, from: Sample, to: Sample): void {
    const seconds = to.time - from.time;
    const travelX = ((from.velocity.x + to.velocity.x) / 2) * seconds;
    const travelY = ((from.velocity.y + to.velocity.y) / 2) * seconds;
    const spin = ((from.angularVelocity + to.angularVelocity) / 2) * seconds;
    to.turn = turnNear(spin, from.angle, to.angle);

    const miss = Math.hypot(to.x - from.x - travelX, to.y - from.y - travelY);
    const doubt = Math.hypot(to.velocity.x - from.velocity.x, to.velocity.y - from.velocity.y) * seconds;
    const angleDoubt = Math.abs(to.angularVelocity - from.angularVelocity) * seconds;
    to.jumped ||=
        body.definition.type === 'static' ||
        to.center.x !== from.center.x ||
        to.center.y !== from.center.y ||
        miss > doubt + JUMP_DISTANCE ||
        Math.abs(to.turn - spin) > angleDoubt + JUMP_ANGLE;

    const radius = body.vehicleDefinition?.wheels?.radius;
    if (radius) to.roll = (travelX * Math.cos(to.angle) + travelY * Math.sin(to.angle)) / radius;
}

function placeBody(pose: Pose, center: Vec2, x: number, y: number, angle: number): void {
    pose.x = x;
    pose.y = y;
    pose.angle = wrap(angle);
    if (center.x === 0 && center.y === 0) return;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    pose.x -= cos * center.x - sin * center.y;
    pose.y -= sin * center.x + cos * center.y;
}

function placeWheels(pose: Pose, from: Sample, to: Sample, share: number): void {
    for (let i = 0; i < from.wheels.length; i++) {
        const a = from.wheels[i]!;
        const b = to.wheels[i] ?? a;
        const wheel = (pose.wheels[i] ??= { ...a });
        wheel.x = a.x + share * (b.x - a.x);
        wheel.y = a.y + share * (b.y - a.y);
        wheel.jounce = a.jounce + share * (b.jounce - a.jounce);
        wheel.steer = a.steer + share * (b.steer - a.steer);
        // At speed a wheel turns more than half way round between snapshots, unless it is locked.
        wheel.roll = a.roll === b.roll ? a.roll : wrap(a.roll + share * turnNear(to.roll, a.roll, b.roll));
        wheel.grounded = a.grounded;
    }
}

export class History {
    /** The time from which the body is in the picture. */
    start = 0;
    wasShown = false;
    readonly #body: WorldBody;
    #samples: Sample[] = []; // by rising time

    constructor(body: WorldBody) {
        this.#body = body;
    }

    /** The time of the last sample. */
    get end(): number {
        return this.#samples.at(-1)!.time;
    }

    /** Forgets the past, for when it does not lead to the present. */
    restart(time: number, start: number): void {
        this.start = start;
        this.#samples = [sampleOf(this.#body, time)];
    }

    /** Takes the body's state, which a snapshot has just changed. `previous` is the time of the snapshot before. */
    extend(time: number, previous: number, teleported: boolean): void {
        const samples = this.#samples;
        let last = samples.at(-1);
        if (last?.time === time) {
            teleported ||= last.jumped;
            samples.pop();
            last = samples.at(-1);
        } else if (last && last.time < previous && isAtRest(last)) {
            // The snapshots in between left it out because it lay still, so it has moved only since the last.
            last = { ...last, time: previous, turn: 0, roll: 0, jumped: false };
            samples.push(last);
        }
        const sample = sampleOf(this.#body, time);
        sample.jumped = teleported;
        if (last) link(this.#body, last, sample);
        samples.push(sample);
        while (samples.length > MIN_SAMPLES && samples[1]!.time <= time - SPAN) samples.shift();
    }

    place(pose: Pose, time: number): void {
        const samples = this.#samples;
        let index = samples.length - 1;
        while (index > 0 && samples[index]!.time > time) index--;
        const from = samples[index]!;
        const to = samples[index + 1];
        const elapsed = Math.max(0, time - from.time);

        if (to) {
            const share = to.jumped ? 0 : elapsed / (to.time - from.time);
            const x = from.x + share * (to.x - from.x);
            const y = from.y + share * (to.y - from.y);
            placeBody(pose, from.center, x, y, from.angle + share * to.turn);
            placeWheels(pose, from, to, share);
        } else {
            // Later snapshots have left it out: it lies still, or waits its turn under a byte budget.
            const ahead = Math.min(elapsed, MAX_EXTRAPOLATION);
            const x = from.x + ahead * from.velocity.x;
            const y = from.y + ahead * from.velocity.y;
            placeBody(pose, from.center, x, y, from.angle + ahead * from.angularVelocity);
            placeWheels(pose, from, from, 0);
        }
    }
}
