// One frame of a world, from the back to the front.

import type { World, WorldBody } from 'detent-client';
import type { Targets } from '../targets.js';
import { drawBodies, drawSelection } from './bodies.js';
import { drawGrid, drawRuler } from './grid.js';
import { drawJoints } from './joints.js';
import { drawMotion } from './motion.js';
import { outlineOf } from './outline.js';
import { colors, paints } from './palette.js';
import type { Pen } from './pen.js';
import { drawWheels } from './wheels.js';

const MOST_LABELS = 24; // With more bodies in view, only those that matter to the user are named.
const LABEL_GAP = 17; // px
const LONGEST_LABEL = 24;

export interface Emphasis {
    seat: number;
    selected: number;
    targets: Targets;
}

function drawLabel(pen: Pen, body: WorldBody, color: string, gap: number): void {
    const { name, pose } = body;
    const { x, y } = pen.camera.toScreen(pose);
    const below = y + outlineOf(body).reach / pen.pixel + gap;
    pen.text(name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL)}…` : name, { x, y: below }, color, 'center');
}

export function drawWorld(pen: Pen, world: World, { seat, selected, targets }: Emphasis): void {
    const { visible } = pen.camera;
    const scenery: WorldBody[] = [];
    const movers: WorldBody[] = [];
    for (const body of world.bodies.values()) {
        if (!visible.isNear(body.pose, outlineOf(body).reach)) continue;
        (body.definition.type === 'static' ? scenery : movers).push(body);
    }

    drawGrid(pen);
    drawBodies(pen, scenery, seat);
    drawBodies(pen, movers, seat);
    const chosen = world.bodies.get(selected);
    if (chosen) drawSelection(pen, chosen);
    for (const body of movers) drawWheels(pen, body);
    drawJoints(pen, world);
    for (const body of movers) {
        const wanted = targets.of(body.id);
        if (wanted || body.id === selected) drawMotion(pen, body, wanted);
        const emphasis = body.id === seat ? paints.own.line : body.id === selected ? colors.selection : undefined;
        if (emphasis || movers.length <= MOST_LABELS)
            drawLabel(pen, body, emphasis ?? colors.label, wanted?.targetAngle ? LABEL_GAP + 12 : LABEL_GAP);
    }
    drawRuler(pen);
}
