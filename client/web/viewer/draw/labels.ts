// Bodies' names, under them. One that would run into an earlier one is left out, but a dial's first tries a line lower.

import type { WorldBody } from 'detent-client';
import { Extent, type Point } from '../geometry.js';
import { includeBody, outlineOf } from './outline.js';
import type { Pen } from './pen.js';

const GAP = 14; // px from a body to the foot of its name
const DIAL_GAP = 29;
const LONGEST = 24; // characters
const CHARACTER_WIDTH = 6.5; // px, roughly
const LINE_HEIGHT = 12;

export interface Label {
    body: WorldBody;
    color: string;
    hasDial: boolean;
}

function placeOf({ camera, pixel }: Pen, { body, hasDial }: Label): Point {
    const { x, y } = body.pose;
    if (hasDial) return camera.toScreen({ x, y: y - outlineOf(body).reach - DIAL_GAP * pixel });
    const extent = includeBody(new Extent(), body);
    return camera.toScreen({ x: extent.center.x, y: extent.bottom - GAP * pixel });
}

export function drawLabels(pen: Pen, labels: Label[]): void {
    const taken: (Point & { width: number })[] = [];
    for (const label of labels) {
        const { name } = label.body;
        const text = name.length > LONGEST ? `${name.slice(0, LONGEST)}…` : name;
        const place = { ...placeOf(pen, label), width: text.length * CHARACTER_WIDTH };
        const collides = ({ x, y, width }: typeof place) =>
            Math.abs(x - place.x) < (width + place.width) / 2 && Math.abs(y - place.y) < LINE_HEIGHT;
        if (label.hasDial && taken.some(collides)) place.y += LINE_HEIGHT + 2;
        if (!text || taken.some(collides)) continue;
        taken.push(place);
        pen.text(text, place, label.color, 'center');
    }
}
