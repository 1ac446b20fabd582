// Where things are in a world: what is under the pointer, and what the camera should take in.

import type { World, WorldBody } from 'detent-client';
import type { Camera } from './camera.js';
import { isLift } from '../draw/joints.js';
import { includeBody, outlineOf, pathThrough } from '../draw/outline.js';
import { along, between, Extent, length, ORIGIN, toLocal, type Point } from '../geometry.js';

const SLACK = 8; // px by which a click may miss
const LEGIBLE = 4; // px of reach
const PLAYABLE = 6; // likewise
const SEAT_REACH = 16; // px: how large a seat is shown when the camera starts to follow it
const CHARACTER_REACH = 32; // px, likewise
const DRIVING_SCALE = 16; // px/m, to see the road ahead
const LEAD_TIME = 0.5; // s
const NEARBY = 30; // m: a body this near the others is never a stray
const ROOM_TO_ROAM = 0.85; // of the scale, where no scenery says how far bodies will go

function moves(body: WorldBody): boolean {
    return body.definition.type !== 'static';
}

function median(values: number[]): number {
    return values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
}

function includeAnchors(extent: Extent, { pendulums }: World): Extent {
    for (const each of pendulums.values()) if (each.anchor && !isLift(each)) extent.include(each.anchor);
    return extent;
}

/**
 * Leaves out strays. It starts from what is fixed, or else from the middle of the crowd, and takes in each body that
 * is no farther from what it has than that is wide.
 */
function bodiesInPlay(world: World): WorldBody[] {
    const all = [...world.bodies.values()];
    const kept = all.filter((body) => !moves(body));
    const extent = includeAnchors(kept.reduce(includeBody, new Extent()), world);
    if (extent.isEmpty) extent.include({ x: median(all.map(({ pose }) => pose.x)), y: median(all.map(({ pose }) => pose.y)) });
    const { center } = extent;
    const distance = (body: WorldBody) => length(between(center, body.pose));
    for (const body of all.filter(moves).sort((a, b) => distance(a) - distance(b))) {
        const gap = Math.max(extent.right - extent.left, extent.top - extent.bottom, NEARBY);
        if (kept.length > 0 && !extent.isNear(body.pose, gap + outlineOf(body).reach)) continue;
        kept.push(body);
        includeBody(extent, body);
    }
    return kept;
}

function fit(camera: Camera, bodies: WorldBody[], world: World): void {
    camera.fit(includeAnchors(bodies.reduce(includeBody, new Extent()), world));
    if (bodies.every(moves)) camera.scale *= ROOM_TO_ROAM;
}

export function fitAll(camera: Camera, world: World): void {
    fit(camera, bodiesInPlay(world), world);
}

/** Shows everything, unless that would leave most of what moves too small to see. */
export function fitAtFirst(camera: Camera, world: World): void {
    const bodies = bodiesInPlay(world);
    fit(camera, bodies, world);
    const movers = bodies.filter(moves);
    const legible = movers.filter((body) => outlineOf(body).reach * camera.scale >= LEGIBLE);
    if (2 * legible.length < movers.length) fit(camera, movers, world);
}

/** Returns whether to follow it: a car, a character, and any seat too small to play from one view of the world. */
export function fitSeat(camera: Camera, world: World, seat: WorldBody): boolean {
    const { reach } = outlineOf(seat);
    fitAll(camera, world);
    if (!seat.vehicleDefinition && !seat.character && reach * camera.scale >= PLAYABLE) return false;
    const scale = seat.vehicleDefinition ? DRIVING_SCALE : (seat.character ? CHARACTER_REACH : SEAT_REACH) / reach;
    camera.scale = scale * camera.roominess;
    return true;
}

/** How far ahead of a car to look. */
export function leadFor(camera: Camera, { vehicleDefinition, velocity }: WorldBody): Point {
    if (!vehicleDefinition) return ORIGIN;
    const most = Math.min(camera.width, camera.height) / camera.scale / 4;
    return along(ORIGIN, velocity, Math.min(LEAD_TIME, most / length(velocity)));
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
