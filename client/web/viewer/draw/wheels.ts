// A vehicle's wheels, and from above a chevron that shows which way it faces.

import type { WorldBody } from 'detent-client';
import { toWorld } from '../geometry.js';
import { paints } from './palette.js';
import type { Pen } from './pen.js';

const TYRE_WIDTH = 0.75; // of its radius

function finish(pen: Pen, fill: string, line: string): void {
    Object.assign(pen.context, { fillStyle: fill, strokeStyle: line, lineWidth: pen.pixel });
    pen.context.fill();
    pen.context.stroke();
    pen.context.beginPath();
}

export function drawWheels(pen: Pen, { pose, vehicleDefinition: spec }: WorldBody): void {
    if (!spec) return;
    const { context } = pen;
    const radius = spec.wheels?.radius ?? 0;
    const fromTheSide = spec.view === 'side';
    if (radius < pen.pixel) return;

    context.beginPath();
    for (const wheel of pose.wheels) {
        const hub = toWorld(pose, wheel);
        pen.enter({ ...hub, angle: pose.angle + (fromTheSide ? -wheel.roll : wheel.steer) });
        if (fromTheSide) {
            context.arc(0, 0, radius, 0, 2 * Math.PI);
            context.lineTo(-radius, 0);
        } else {
            context.rect(-radius, (-radius * TYRE_WIDTH) / 2, 2 * radius, radius * TYRE_WIDTH);
        }
        finish(pen, paints.tyre.fill, paints.tyre.line);
    }
    pen.leave();

    if (fromTheSide) return;
    const size = (spec.chassis?.width ?? 0) / 4;
    const chevron = [{ x: 0, y: size }, { x: size, y: 0 }, { x: 0, y: -size }];
    pen.line(chevron.map((corner) => toWorld(pose, corner)), { color: paints.tyre.line, width: 1 });
}
