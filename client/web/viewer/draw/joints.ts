// Joints and pendulums.

import type { DistanceJoint, JointInfo, PendulumInfo, PrismaticJoint, World, WorldBody } from 'detent-client';
import { along, between, length, ORIGIN, rotate, toWorld, type Point } from '../geometry.js';
import { colors } from './palette.js';
import type { Pen } from './pen.js';

type Slider = Pick<PrismaticJoint, 'axis' | 'limit'>;

const LINK = { color: colors.joint };
const GUIDE = { color: colors.guide, dashed: true };
const PIN = 2.5; // px
const COILS = 12;
const COIL_WIDTH = 5; // px
const OPEN_RAIL = { lower: -1, upper: 1 }; // m drawn of a slider without limits
const LIFT_AMPLITUDE = 0.025; // rad

function drawSpring(pen: Pen, from: Point, to: Point): void {
    const way = between(from, to);
    const across = along(ORIGIN, rotate(way, Math.PI / 2), (COIL_WIDTH * pen.pixel) / (length(way) || 1));
    const coil = (_: unknown, i: number) => along(along(from, way, 0.1 + (0.8 * (i + 0.5)) / COILS), across, (-1) ** i);
    pen.line([from, along(from, way, 0.1), ...Array.from({ length: COILS }, coil), along(from, way, 0.9), to], LINK);
}

function drawDistance(pen: Pen, { spring, limit }: DistanceJoint, from: Point, to: Point): void {
    if (spring) drawSpring(pen, from, to);
    else pen.line([from, to], { ...LINK, dashed: limit !== undefined });
}

/** The axis is given as the bodies stood when the joint was made, which is taken to be as they were spawned. */
function drawRail(pen: Pen, joint: Slider, usualAxis: Point, a: WorldBody, anchor: Point): void {
    const axis = rotate(joint.axis ?? usualAxis, a.pose.angle - a.definition.angle);
    const { lower, upper } = joint.limit ?? OPEN_RAIL;
    pen.line([lower, upper].map((travel) => along(anchor, axis, travel / length(axis))), { ...GUIDE, width: 2 });
}

function drawJoint(pen: Pen, { joint, localAnchorA, localAnchorB }: JointInfo, a: WorldBody, b: WorldBody): void {
    const [from, to] = [toWorld(a.pose, localAnchorA), toWorld(b.pose, localAnchorB)];
    for (const [body, anchor] of [[a, from], [b, to]] as const) {
        if (body.definition.type !== 'static') pen.line([body.pose, anchor], { ...LINK, width: 1 });
    }
    if (joint?.distance) drawDistance(pen, joint.distance, from, to);
    if (joint?.prismatic) drawRail(pen, joint.prismatic, { x: 1, y: 0 }, a, from);
    if (joint?.wheel) drawRail(pen, joint.wheel, { x: 0, y: 1 }, a, from);
    if (joint?.motor) pen.line([from, to], GUIDE);
    pen.pin(from, PIN, colors.joint);
    pen.pin(to, PIN, colors.joint);
    if (joint?.weld) pen.cross(to, 2 * PIN, colors.joint);
}

/** A lift's arm is so long that its path is straight. Its anchor is far outside the level, and is not shown. */
export function isLift({ mode, amplitude }: PendulumInfo): boolean {
    return mode === 'driven' && amplitude > 0 && amplitude < LIFT_AMPLITUDE;
}

function drawPendulum(pen: Pen, pendulum: PendulumInfo, bob: WorldBody): void {
    const { anchor = ORIGIN, down = ORIGIN, amplitude } = pendulum;
    const center = toWorld(bob.pose, bob.centerOfMass);
    const rest = Math.atan2(down.y, down.x);
    pen.arc(anchor, length(between(anchor, center)), rest - amplitude, rest + amplitude, GUIDE);
    if (isLift(pendulum)) return;
    pen.line([anchor, center], { ...LINK, width: 1 });
    pen.pin(anchor, PIN, colors.joint);
}

export function drawJoints(pen: Pen, { bodies, joints, pendulums }: World): void {
    const { visible } = pen.camera;
    for (const joint of joints.values()) {
        const [a, b] = [bodies.get(joint.bodyA), bodies.get(joint.bodyB)];
        if (!a || !b) continue;
        const anchor = toWorld(a.pose, joint.localAnchorA);
        const reach = Math.max(length(between(anchor, a.pose)), length(between(anchor, b.pose)));
        if (visible.isNear(anchor, reach)) drawJoint(pen, joint, a, b);
    }
    for (const pendulum of pendulums.values()) {
        const bob = bodies.get(pendulum.body);
        if (bob) drawPendulum(pen, pendulum, bob);
    }
}
