// A vehicle's wheels, and from above a chevron that shows which way it faces.

import type { Pose, WheelPose, WorldBody } from 'detent-client';
import { toWorld } from '../geometry.js';
import { ASLEEP_OPACITY, paints } from './palette.js';
import type { Pen } from './pen.js';

const LEAST_RADIUS = 1.5; // px
const TYRE_WIDTH = 0.75; // of its radius

function drawTyre(pen: Pen, pose: Pose, wheel: WheelPose, radius: number, fromTheSide: boolean): void {
    const angle = pose.angle + (fromTheSide ? -wheel.roll : wheel.steer);
    pen.within({ ...toWorld(pose, wheel), angle }, (context) => {
        context.beginPath();
        if (fromTheSide) {
            context.arc(0, 0, radius, 0, 2 * Math.PI);
            context.lineTo(-radius, 0);
        } else {
            context.rect(-radius, (-radius * TYRE_WIDTH) / 2, 2 * radius, radius * TYRE_WIDTH);
        }
        Object.assign(context, { fillStyle: paints.tyre.fill, strokeStyle: paints.tyre.line, lineWidth: pen.pixel });
        context.fill();
        context.stroke();
    });
}

function drawChevron(pen: Pen, pose: Pose, size: number): void {
    const corners = [-size, 0, size].map((y) => toWorld(pose, { x: size - Math.abs(y), y }));
    pen.line(corners, { color: paints.tyre.line, width: 1 });
}

export function drawWheels(pen: Pen, { pose, asleep, vehicleDefinition: spec }: WorldBody): void {
    const radius = spec?.wheels?.radius ?? 0;
    if (!spec || radius < LEAST_RADIUS * pen.pixel) return;
    pen.context.globalAlpha = asleep ? ASLEEP_OPACITY : 1;
    for (const wheel of pose.wheels) drawTyre(pen, pose, wheel, radius, spec.view === 'side');
    if (spec.view !== 'side') drawChevron(pen, pose, (spec.chassis?.width ?? 0) / 4);
    pen.context.globalAlpha = 1;
}
