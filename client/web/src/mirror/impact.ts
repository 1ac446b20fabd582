// Snapshots do not say at which tick a body was destroyed. For a bullet, its path tells.

import type { Shape, Vec2 } from '../generated/schema.js';
import type { WorldBody } from './world.js';

interface Ray {
    origin: Vec2;
    velocity: Vec2;
}

const ZERO = { x: 0, y: 0 };
const minus = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;
const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;

function asSeenFrom(position: Vec2, angle: number, { origin, velocity }: Ray): Ray {
    const axis = { x: Math.cos(angle), y: Math.sin(angle) };
    const turn = (vector: Vec2) => ({ x: dot(axis, vector), y: cross(axis, vector) });
    return { origin: turn(minus(origin, position)), velocity: turn(velocity) };
}

// In both, a miss or a ray that stands still may give NaN, which fails the comparison.
function timeToCircle({ origin, velocity }: Ray, center: Vec2, radius: number): number {
    const gap = minus(center, origin);
    const speedSquared = dot(velocity, velocity);
    const aside = cross(gap, velocity);
    const time = (dot(gap, velocity) - Math.sqrt(radius ** 2 * speedSquared - aside ** 2)) / speedSquared;
    return time >= 0 ? time : Infinity;
}

function timeToEdge({ origin, velocity }: Ray, from: Vec2, to: Vec2): number {
    const [gap, edge] = [minus(from, origin), minus(to, from)];
    const closing = cross(velocity, edge);
    const [time, along] = [cross(gap, edge) / closing, cross(gap, velocity) / closing];
    return time >= 0 && along >= 0 && along <= 1 ? time : Infinity;
}

function timeToOutline(ray: Ray, vertices: Vec2[], closed: boolean): number {
    let time = Infinity;
    for (let i = closed ? 0 : 1; i < vertices.length; i++)
        time = Math.min(time, timeToEdge(ray, vertices.at(i - 1)!, vertices[i]!));
    return time;
}

function timeToBox(ray: Ray, x: number, y: number): number {
    return timeToOutline(ray, [{ x, y }, { x: -x, y }, { x: -x, y: -y }, { x, y: -y }], true);
}

function timeToShape(ray: Ray, { box, capsule, circle, polygon, segment, chain }: Shape): number {
    if (circle) return timeToCircle(ray, circle.center ?? ZERO, circle.radius);
    if (polygon) return timeToOutline(ray, polygon.vertices, true);
    if (chain) return timeToOutline(ray, chain.vertices, chain.loop);
    if (segment) return timeToEdge(ray, segment.a ?? ZERO, segment.b ?? ZERO);
    if (box) return timeToBox(asSeenFrom(box.center ?? ZERO, box.angle, ray), box.width / 2, box.height / 2);
    if (!capsule) return Infinity;

    const local = asSeenFrom(capsule.center ?? ZERO, capsule.angle, ray);
    const radius = Math.min(capsule.width, capsule.height) / 2;
    const end = { x: capsule.width / 2 - radius, y: capsule.height / 2 - radius };
    const toCaps = [end, minus(ZERO, end)].map((center) => timeToCircle(local, center, radius));
    return Math.min(timeToBox(local, end.x || radius, end.y || radius), ...toCaps);
}

/** The seconds that the body's origin, going straight on, takes to meet a solid shape. Infinite if it meets none. */
export function impactTime(others: Iterable<WorldBody>, { position: origin, velocity }: WorldBody): number {
    let time = Infinity;
    for (const { position, angle, definition } of others) {
        if (definition.destroyOnContact) continue; // It would have gone too.
        const ray = asSeenFrom(position, angle, { origin, velocity });
        for (const shape of definition.shapes) if (!shape.sensor) time = Math.min(time, timeToShape(ray, shape));
    }
    return time;
}
