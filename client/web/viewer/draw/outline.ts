// A body's shapes as paths in its own coordinates, made once for each definition.

import type { Body, Chain, Shape, WorldBody } from 'detent-client';
import { Extent, length, ORIGIN, toWorld, type Point } from '../geometry.js';
import { paints, type Paint } from './palette.js';

export interface Part {
    readonly path: Path2D;
    /** Lines have no inside. */
    readonly filled: boolean;
    /** In place of the body's. */
    readonly paint: Paint | undefined;
    /** What is under a chain that bodies stand on. */
    readonly earth: Path2D | undefined;
}

/** A corner or a circle. Together they bound the body. */
export interface Disc extends Point {
    readonly radius: number;
}

export interface Outline {
    readonly parts: Part[];
    readonly discs: Disc[];
    /** m from the origin to the farthest point. */
    readonly reach: number;
    readonly paint: Paint;
}

const BARE: Shape = { circle: { radius: 0.15 }, sensor: true, restitution: 0 }; // marks a body without shapes
const EARTH_DEPTH = 0.06; // of the chain's width
const ICY = 0.5; // of the usual grip

function corners({ box, polygon, chain, segment, circle }: Shape): Point[] {
    if (circle) return [circle.center ?? ORIGIN];
    if (segment) return [segment.a ?? ORIGIN, segment.b ?? ORIGIN];
    if (!box) return (polygon ?? chain)?.vertices ?? [];
    const { width, height, center = ORIGIN, angle } = box;
    const corner = (x: number, y: number) => toWorld({ ...center, angle }, { x: (x * width) / 2, y: (y * height) / 2 });
    return [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
}

function discsOf(shape: Shape): Disc[] {
    return corners(shape).map(({ x, y }) => ({ x, y, radius: shape.circle?.radius ?? 0 }));
}

function pathThrough(discs: Disc[], closed: boolean, spoke: boolean): Path2D {
    const path = new Path2D();
    for (const { x, y, radius } of discs) {
        if (radius === 0 || spoke) path.lineTo(x, y);
        if (radius > 0) path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    if (closed) path.closePath();
    return path;
}

/** Terrain is a chain that never turns back, and stops bodies only from above. */
function earthUnder({ vertices, side, loop }: Chain): Path2D | undefined {
    const points = side === 'left' ? vertices : side === 'right' ? [...vertices].reverse() : [];
    if (loop || points.length === 0 || points.some(({ x }, i) => x < (points[i - 1]?.x ?? x))) return undefined;
    const { left, right, bottom } = points.reduce((extent, point) => extent.include(point), new Extent());
    const y = bottom - EARTH_DEPTH * (right - left);
    const path = new Path2D();
    for (const point of [...points, { x: right, y }, { x: left, y }]) path.lineTo(point.x, point.y);
    return path;
}

/** A circle that can turn has a spoke, to show its angle. */
function partOf(shape: Shape, turns: boolean): Part {
    const { chain, segment, sensor, grip = 1 } = shape;
    const filled = chain ? chain.side === 'outside' : !segment;
    const paint = grip < ICY ? paints.slippery : sensor ? paints.sensor : undefined;
    const path = pathThrough(discsOf(shape), filled || chain?.loop === true, turns);
    return { path, filled, paint, earth: chain && earthUnder(chain) };
}

function trace({ shapes, seat, type, fixedRotation }: Body): Outline {
    const drawn = shapes.length > 0 ? shapes : [BARE];
    const discs = drawn.flatMap(discsOf);
    return {
        parts: drawn.map((shape) => partOf(shape, type !== 'static' && !fixedRotation)),
        discs,
        reach: discs.reduce((most, disc) => Math.max(most, length(disc) + disc.radius), 0),
        paint: seat ? paints.seat : paints[type],
    };
}

const outlines = new WeakMap<Body, Outline>();

export function outlineOf({ definition }: WorldBody): Outline {
    let outline = outlines.get(definition);
    if (!outline) outlines.set(definition, (outline = trace(definition)));
    return outline;
}

/** Grows the extent to hold the body where it is shown. */
export function includeBody(extent: Extent, body: WorldBody): Extent {
    for (const disc of outlineOf(body).discs) extent.include(toWorld(body.pose, disc), disc.radius);
    return extent;
}
