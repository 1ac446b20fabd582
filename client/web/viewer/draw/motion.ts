// A body's heading and velocity, beside those that it was told to have.

import type { BodyTargets, WorldBody } from 'detent-client';
import { along, direction, toWorld } from '../geometry.js';
import { wantedAngle, wantedVelocity } from '../targets.js';
import { outlineOf } from './outline.js';
import { colors } from './palette.js';
import type { Pen } from './pen.js';

const ARROW_TIME = 0.5; // s: an arrow ends where the body would be by then
const DIAL_GAP = 9; // px from the body to its dial
const ACTUAL = { color: colors.actual, width: 2 };
const TARGET = { color: colors.target, width: 3 };
const TARGET_ARROW = { color: colors.target, width: 2, dashed: true };

/** A ring round the body, with a mark for the target and a needle for the heading. */
function drawDial(pen: Pen, body: WorldBody, wanted: number): void {
    const { pose } = body;
    const radius = outlineOf(body).reach + DIAL_GAP * pen.pixel;
    const on = (angle: number, pixels: number) => along(pose, direction(angle), radius + pixels * pen.pixel);
    const error = Math.atan2(Math.sin(wanted - pose.angle), Math.cos(wanted - pose.angle));
    const from = pose.angle + Math.min(error, 0);
    pen.arc(pose, radius, 0, 2 * Math.PI, { color: colors.axis, width: 1 });
    pen.arc(pose, radius, from, from + Math.abs(error), { color: colors.target });
    pen.line([on(wanted, 1), on(wanted, 6)], TARGET);
    pen.line([on(pose.angle, -DIAL_GAP), on(pose.angle, -1)], ACTUAL);
}

export function drawMotion(pen: Pen, body: WorldBody, targets: BodyTargets | undefined): void {
    const center = toWorld(body.pose, body.centerOfMass);
    const angle = wantedAngle(targets);
    const velocity = wantedVelocity(targets, body.pose.angle);
    const position = targets?.targetPosition?.position;
    if (angle !== undefined) drawDial(pen, body, angle);
    if (position) {
        pen.line([body.pose, position], { color: colors.target, width: 1, dashed: true });
        pen.cross(position, 5, colors.target);
    }
    pen.arrow(center, along(center, body.velocity, ARROW_TIME), ACTUAL);
    if (velocity) pen.arrow(center, along(center, velocity, ARROW_TIME), TARGET_ARROW);
}
