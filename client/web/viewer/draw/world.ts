// One frame of a world, from the back to the front.

import type { World, WorldBody } from 'detent-client';
import type { Insight } from '../insight/insight.js';
import type { Session } from '../session.js';
import { wantedAngle, type Targets } from '../targets.js';
import { drawBodies, drawOccupant, drawOneWays, drawOutline } from './bodies.js';
import { drawGrid, drawRuler } from './grid.js';
import { drawJoints } from './joints.js';
import { drawLabels, type Label } from './labels.js';
import { drawMotion } from './motion.js';
import { outlineOf } from './outline.js';
import { colors, paints } from './palette.js';
import type { Pen } from './pen.js';
import { drawTouches } from './touches.js';
import { drawWheels } from './wheels.js';

const MOST_LABELS = 24; // With more in view, only the user's seat and the selected body are named.

function isSurface(body: WorldBody): boolean {
    return outlineOf(body).parts.some(({ paint }) => paint);
}

export function drawWorld(pen: Pen, world: World, session: Session, targets: Targets, insight: Insight): void {
    const { hidden, touches } = insight;
    const selected = world.body(session.selected);
    const { visible } = pen.camera;
    const scenery: WorldBody[] = [];
    const movers: WorldBody[] = [];
    const ledges: WorldBody[] = [];
    for (const body of hidden.size > 0 ? world.shown.filter(({ id }) => !hidden.has(id)) : world.shown) {
        const { reach, oneWays } = outlineOf(body);
        if (!visible.isNear(body.pose, reach)) continue;
        if (oneWays.length > 0) ledges.push(body);
        (body.definition.type === 'static' ? scenery : movers).push(body);
    }
    const inView = (ids: Set<number>) =>
        [...ids].flatMap((id) => world.body(id) ?? []).filter((body) => visible.isNear(body.pose, outlineOf(body).reach));

    drawGrid(pen);
    drawBodies(pen, scenery, world.seat);
    drawBodies(pen, movers, world.seat);
    for (const body of ledges) drawOneWays(pen, body);
    for (const body of inView(hidden)) drawOutline(pen, body, colors.unseen, true);
    if (touches) drawTouches(pen, world, touches, movers, selected);
    if (selected) drawOutline(pen, selected, colors.selection);
    for (const body of movers) if (body.vehicleDefinition) drawWheels(pen, body);
    drawJoints(pen, world);
    const steered = targets.all.map(({ body }) => world.body(body));
    for (const body of new Set([...steered, world.seat, selected])) {
        if (body && visible.isNear(body.pose, outlineOf(body).reach)) drawMotion(pen, body, targets.of(body.id));
    }
    for (const seat of inView(session.takenSeats)) if (!hidden.has(seat.id)) drawOccupant(pen, seat);

    const label = (body: WorldBody | undefined, color: string): Label[] =>
        body ? [{ body, color, hasDial: wantedAngle(targets.of(body.id)) !== undefined }] : [];
    const others = movers.length > MOST_LABELS ? [] : [...movers, ...scenery.filter(isSurface).slice(0, MOST_LABELS)];
    drawLabels(pen, [
        ...label(world.seat, paints.own.line),
        ...label(selected, colors.selection),
        ...others.flatMap((body) => label(body, colors.label)),
    ]);
    drawRuler(pen);
}
