// Where things are in a world: what is under the pointer, and what the camera should take in.

import type { World, WorldBody } from 'detent-client';
import type { Camera } from './camera.js';
import { outlineOf } from './draw/outline.js';
import { between, Extent, length, toLocal, toWorld, type Point } from './geometry.js';

const SLACK = 8; // px by which a click may miss
const LEGIBLE = 4; // px of reach

function moves(body: WorldBody): boolean {
    return body.definition.type !== 'static';
}

function extentOf(bodies: Iterable<WorldBody>): Extent {
    const extent = new Extent();
    for (const body of bodies) {
        for (const disc of outlineOf(body).discs) extent.include(toWorld(body.pose, disc), disc.radius);
    }
    return extent;
}

export function fitAll(camera: Camera, { bodies, pendulums }: World): void {
    const extent = extentOf(bodies.values());
    for (const { anchor } of pendulums.values()) if (anchor) extent.include(anchor);
    camera.fit(extent);
}

/** Shows everything, unless that would leave all that moves too small to see. */
export function fitAtFirst(camera: Camera, world: World): void {
    fitAll(camera, world);
    const movers = [...world.bodies.values()].filter(moves);
    const tiny = (body: WorldBody) => outlineOf(body).reach * camera.scale < LEGIBLE;
    if (movers.length > 0 && movers.every(tiny)) camera.fit(extentOf(movers));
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
        return outlineOf(body).parts.some(({ path, filled }) => hit(path, x, y, filled));
    };
    const inside = test((path, x, y, filled) => filled && tester.isPointInPath(path, x, y));
    const onEdge = test((path, x, y) => tester.isPointInStroke(path, x, y));
    return near.filter(moves).find(inside) ?? near.find((body) => inside(body) || onEdge(body));
}
