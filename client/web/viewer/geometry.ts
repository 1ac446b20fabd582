// Points, poses and boxes in the plane.

export interface Point {
    readonly x: number;
    readonly y: number;
}

export interface Placement extends Point {
    readonly angle: number;
}

export const ORIGIN: Point = { x: 0, y: 0 };

export function rotate({ x, y }: Point, angle: number): Point {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return { x: x * cos - y * sin, y: x * sin + y * cos };
}

/** Returns `from` + `way` · `times`. */
export function along(from: Point, way: Point, times = 1): Point {
    return { x: from.x + way.x * times, y: from.y + way.y * times };
}

export function between(from: Point, to: Point): Point {
    return along(to, from, -1);
}

export function length({ x, y }: Point): number {
    return Math.hypot(x, y);
}

export function direction(angle: number): Point {
    return { x: Math.cos(angle), y: Math.sin(angle) };
}

export function toWorld(pose: Placement, local: Point = ORIGIN): Point {
    return along(pose, rotate(local, pose.angle));
}

export function toLocal(pose: Placement, point: Point): Point {
    return rotate(between(pose, point), -pose.angle);
}

export function clamp(value: number, lowest: number, highest: number): number {
    return Math.min(Math.max(value, lowest), highest);
}

/** A box along the axes, which starts empty and grows. */
export class Extent {
    left = Infinity;
    right = -Infinity;
    bottom = Infinity;
    top = -Infinity;

    get isEmpty(): boolean {
        return this.left > this.right;
    }

    get center(): Point {
        return { x: (this.left + this.right) / 2, y: (this.bottom + this.top) / 2 };
    }

    include({ x, y }: Point, radius = 0): this {
        this.left = Math.min(this.left, x - radius);
        this.right = Math.max(this.right, x + radius);
        this.bottom = Math.min(this.bottom, y - radius);
        this.top = Math.max(this.top, y + radius);
        return this;
    }

    isNear({ x, y }: Point, radius: number): boolean {
        return x > this.left - radius && x < this.right + radius && y > this.bottom - radius && y < this.top + radius;
    }
}
