// A body's shapes in its own coordinates, worked out once for each definition.

import type { Body, Capsule, Chain, Shape, WorldBody } from 'detent-client';
import { along, direction, Extent, length, ORIGIN, toWorld, type Point } from '../geometry.js';
import { paints, teamPaint, type Paint } from './palette.js';

export interface Part {
    /** One circle, the two ends of a capsule, or corners. */
    readonly discs: Disc[];
    readonly closed: boolean;
    /** Lines have no inside. */
    readonly filled: boolean;
    readonly oneWay: boolean;
    readonly opaque: boolean;
    /** In place of the body's. */
    readonly paint: Paint | undefined;
    /** What is under a chain that bodies stand on, or around caves. */
    readonly earth: Path2D | undefined;
}

/** A circle, or with no radius a corner. */
export interface Disc extends Point {
    readonly radius: number;
    /** For a half circle: the angle at which it starts, to go counter-clockwise. */
    readonly start?: number;
}

export interface Outline {
    readonly parts: Part[];
    /** m from the origin to the farthest point. */
    readonly reach: number;
    readonly paint: Paint;
    /** The middle of each one-way shape. */
    readonly oneWays: Point[];
    /** If so, its circles have a spoke to show their angle. */
    readonly turns: boolean;
}

/** Marks a body without shapes. */
const BARE: Shape = { circle: { radius: 0.15 }, sensor: true, restitution: 0 };
const EARTH_DEPTH = 1; // of the chain's width
const ICY = 0.5; // of the usual grip
const MOST_LOOKS = 500;

function corners({ box, polygon, chain, segment, circle }: Shape): Point[] {
    if (circle) return [circle.center ?? ORIGIN];
    if (segment) return [segment.a ?? ORIGIN, segment.b ?? ORIGIN];
    if (!box) return (polygon ?? chain)?.vertices ?? [];
    const { width, height, center = ORIGIN, angle } = box;
    const corner = (x: number, y: number) => toWorld({ ...center, angle }, { x: (x * width) / 2, y: (y * height) / 2 });
    return [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
}

function endsOf({ width, height, center = ORIGIN, angle }: Capsule): Disc[] {
    const radius = Math.min(width, height) / 2;
    const axis = angle + (height > width ? Math.PI / 2 : 0);
    return [axis, axis + Math.PI].map((outward) => ({
        ...along(center, direction(outward), Math.abs(width - height) / 2),
        radius,
        start: outward - Math.PI / 2,
    }));
}

function discsOf(shape: Shape): Disc[] {
    if (shape.capsule) return endsOf(shape.capsule);
    return corners(shape).map(({ x, y }) => ({ x, y, radius: shape.circle?.radius ?? 0 }));
}

export function pathThrough(discs: (Point & Partial<Disc>)[], closed: boolean): Path2D {
    const path = new Path2D();
    for (const { x, y, radius, start } of discs) {
        if (radius) path.arc(x, y, radius, start ?? 0, start === undefined ? 2 * Math.PI : start + Math.PI);
        else path.lineTo(x, y);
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
    return pathThrough([...points, { x: right, y }, { x: left, y }], true);
}

function partOf(shape: Shape): Part {
    const { chain, segment, sensor, oneWay = false, opaque = false, grip = 1 } = shape;
    const filled = chain ? chain.side === 'outside' : !segment;
    const paint = grip < ICY ? paints.slippery : sensor ? paints.sensor : undefined;
    const closed = filled || chain?.loop === true;
    const earth = chain && !oneWay ? earthUnder(chain) : undefined;
    return { discs: discsOf(shape), closed, filled, oneWay, opaque, paint, earth };
}

/** Where loops that keep bodies out have caves in them, as an imported level does, only what lies between is filled. */
function partsOf(shapes: Shape[]): Part[] {
    const loops = shapes.filter(({ chain }) => chain?.side === 'outside' || chain?.side === 'inside');
    const leftmost = (side: Chain['side']) => {
        const points = loops.filter(({ chain }) => chain?.side === side).flatMap(corners);
        return points.reduce((extent, point) => extent.include(point), new Extent()).left;
    };
    const cave = leftmost('inside');
    if (cave === Infinity || cave < leftmost('outside')) return shapes.map(partOf);
    const earth = new Path2D();
    for (const loop of loops) earth.addPath(pathThrough(corners(loop), true));
    return shapes.map((shape) => {
        if (shape === loops[0]) return { ...partOf(shape), filled: false, earth };
        return shape.chain?.side === 'outside' ? { ...partOf(shape), filled: false } : partOf(shape);
    });
}

function middleOf({ discs }: Part): Point {
    return discs.reduce((extent, disc) => extent.include(disc), new Extent()).center;
}

function trace({ shapes, seat, team, type, fixedRotation, character }: Body): Outline {
    const parts = partsOf(shapes.length > 0 ? shapes : [BARE]);
    const discs = parts.flatMap((part) => part.discs);
    return {
        parts,
        reach: discs.reduce((most, disc) => Math.max(most, length(disc) + disc.radius), 0),
        paint: teamPaint(team) ?? (seat ? paints.seat : paints[type]),
        oneWays: parts.filter((part) => part.oneWay).map(middleOf),
        turns: type !== 'static' && !fixedRotation && !character,
    };
}

const outlines = new WeakMap<Body, Outline>();
const byLook = new Map<string, Outline>();

/** Bodies that look alike share an outline, so that drawing a crowd of them stays in the processor's cache. */
function share(definition: Body): Outline {
    const { shapes, seat, team, type, fixedRotation, character } = definition;
    const look = JSON.stringify([shapes, seat, team, type, fixedRotation, character !== undefined]);
    if (byLook.size > MOST_LOOKS) byLook.clear();
    let outline = byLook.get(look);
    if (!outline) byLook.set(look, (outline = trace(definition)));
    return outline;
}

export function outlineOf({ definition }: WorldBody): Outline {
    let outline = outlines.get(definition);
    if (!outline) outlines.set(definition, (outline = share(definition)));
    return outline;
}

/** Grows the extent to hold the body where it is shown. */
export function includeBody(extent: Extent, body: WorldBody): Extent {
    for (const { discs } of outlineOf(body).parts) {
        for (const disc of discs) extent.include(toWorld(body.pose, disc), disc.radius);
    }
    return extent;
}
