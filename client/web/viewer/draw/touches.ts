// Contacts, sensors that have a body in them, and what characters are doing.

import type { World, WorldBody } from 'detent-client';
import { along } from '../geometry.js';
import { gaitOf } from '../insight/gait.js';
import type { Touches } from '../insight/touches.js';
import { drawOutline } from './bodies.js';
import { outlineOf } from './outline.js';
import { colors } from './palette.js';
import type { Pen } from './pen.js';

const IMPACT_TIME = 1; // s of the world's time, so a pause keeps them
const NORMAL = 22; // px
const GAIT_GAP = 6; // px above a character

function drawImpacts(pen: Pen, world: World, { impacts }: Touches): void {
    for (const { point, normal, tick } of impacts) {
        const age = (world.seenTick - tick) / world.tickRate;
        if (age < 0 || age > IMPACT_TIME) continue;
        pen.arrow(point, along(point, normal, NORMAL * pen.pixel), { color: colors.contact, width: 2 });
        pen.pin(point, 3, colors.contact);
    }
}

function drawGait(pen: Pen, world: World, body: WorldBody): void {
    const head = { x: body.pose.x, y: body.pose.y + outlineOf(body).reach + GAIT_GAP * pen.pixel };
    const color = body.character?.grounded ? colors.contact : colors.label;
    pen.text(gaitOf(body, world), pen.camera.toScreen(head), color, 'center');
}

export function drawTouches(
    pen: Pen,
    world: World,
    touches: Touches,
    movers: WorldBody[],
    selected: WorldBody | undefined,
): void {
    for (const sensor of touches.overlaps.firsts(world)) drawOutline(pen, sensor, colors.sensing);
    const ground = world.body(selected?.character?.ground ?? 0);
    for (const body of new Set([ground, ...(selected ? touches.contacts.partnersOf(selected, world) : [])])) {
        if (body) drawOutline(pen, body, colors.contact);
    }
    drawImpacts(pen, world, touches);
    for (const body of movers) if (body.character) drawGait(pen, world, body);
}
