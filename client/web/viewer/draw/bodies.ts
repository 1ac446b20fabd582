// Bodies' shapes. This is the loop that a large world spends its frame in.

import type { WorldBody } from 'detent-client';
import { outlineOf } from './outline.js';
import { ASLEEP_OPACITY, colors, paints, type Paint } from './palette.js';
import type { Pen } from './pen.js';

const SPECK = 3; // px of reach, below which a body is drawn as a dot of this size
const LINE = 1.25; // px

function drawSpeck(pen: Pen, paint: Paint): void {
    pen.context.beginPath();
    pen.context.arc(0, 0, SPECK * pen.pixel, 0, 2 * Math.PI);
    pen.context.fillStyle = paint.line;
    pen.context.fill();
}

/** Setting a colour costs as much as drawing, so each is set only when it changes. */
export function drawBodies(pen: Pen, bodies: WorldBody[], seat: WorldBody | undefined): void {
    const { context } = pen;
    let loaded: Paint | undefined;
    context.lineWidth = LINE * pen.pixel;
    for (const body of bodies) {
        const outline = outlineOf(body);
        const ownPaint = body === seat ? paints.own : outline.paint;
        pen.enter(body.pose);
        context.globalAlpha = body.asleep && outline.paint !== paints.static ? ASLEEP_OPACITY : 1;
        if (outline.reach < SPECK * pen.pixel) {
            drawSpeck(pen, ownPaint);
            loaded = undefined;
            continue;
        }
        for (const { path, filled, earth, paint = ownPaint } of outline.parts) {
            if (paint !== loaded) [context.fillStyle, context.strokeStyle] = [paint.fill, paint.line];
            loaded = paint;
            if (earth) context.fill(earth);
            if (filled) context.fill(path);
            context.stroke(path);
        }
    }
    context.globalAlpha = 1;
    pen.leave();
}

export function drawSelection(pen: Pen, body: WorldBody): void {
    pen.enter(body.pose);
    Object.assign(pen.context, { strokeStyle: colors.selection, lineWidth: 2 * pen.pixel });
    for (const { path } of outlineOf(body).parts) pen.context.stroke(path);
    pen.leave();
}
