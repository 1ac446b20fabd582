// Where things are in a world: what is under the pointer, and what the camera should take in.

import type { World, WorldBody } from 'detent-client';
import type { Camera } from './camera.js';
import { isLift } from '../draw/joints.js';
import { includeBody, outlineOf, pathThrough } from '../draw/outline.js';
import { between, Extent, length, toLocal, type Point } from '../geometry.js';

const SLACK = 8; // px by which a click may miss
const LEGIBLE = 4; // px of reach
const ROOM_TO_ROAM = 0.85; // of the scale, where no scenery says how far bodies will go

function moves(body: WorldBody): boolean {
    return body.definition.type !== 'static';
}

function fit(camera: Camera, bodies: WorldBody[], { pendulums }: World): void {
    const extent = bodies.reduce(includeBody, new Extent());
    for (const each of pendulums.values()) if (each.anchor && !isLift(each)) extent.include(each.anchor);
    camera.fit(extent);
    if (bodies.every(moves)) camera.scale *= ROOM_TO_ROAM;
}

export function fitAll(camera: Camera, world: World): void {
    fit(camera, [...world.bodies.values()], world);
}

export function isLegible(camera: Camera, body: WorldBody): boolean {
    return outlineOf(body).reach * camera.scale >= LEGIBLE;
}

/** Shows everything, unless that would leave most of what moves too small to see. */
export function fitAtFirst(camera: Camera, world: World): void {
    fitAll(camera, world);
    const movers = [...world.bodies.values()].filter(moves);
    if (2 * movers.filter((body) => isLegible(camera, body)).length < movers.length) fit(camera, movers, world);
}

/** Of the bodies at a point, returns the smallest, which is the hardest to pick any other way. */
export function bodyAt(world: World, point: Point, camera: Camera): WorldBody | undefined {
    const tester = new OffscreenCanvas(1, 1).getContext('2d');
    if (!tester) return undefined;
    const slack = SLACK / camera.scale;
    tester.lineWidth = 2 * slack;
    const reach = (body: WorldBody) => outlineOf(body).reach;
    const near = [...world.bodies.values()]
        .filter((body) => length(between(body.pose, point)) < reach(body) + slack)
        .sort((a, b) => reach(a) - reach(b));
    const test = (hit: (path: Path2D, x: number, y: number, filled: boolean) => boolean) => (body: WorldBody) => {
        const { x, y } = toLocal(body.pose, point);
        return outlineOf(body).parts.some(({ discs, closed, filled }) => hit(pathThrough(discs, closed), x, y, filled));
    };
    const inside = test((path, x, y, filled) => filled && tester.isPointInPath(path, x, y));
    const onEdge = test((path, x, y) => tester.isPointInStroke(path, x, y));
    return near.filter(moves).find(inside) ?? near.find((body) => inside(body) || onEdge(body));
}
