// Which part of the world is on the canvas. The world's y is up, and the screen's is down.

import { along, between, clamp, Extent, ORIGIN, type Point } from '../geometry.js';

const FARTHEST = 0.02; // px/m
const NEAREST = 2000;
const NEAREST_FIT = 70;
const FIT_MARGIN = 56; // px
const ROOMY = 720; // px of the canvas's shorter side, below which things are drawn smaller
const CHASE_TIME = 0.15; // s

export class Camera {
    center = ORIGIN;
    scale = 30; // px/m
    width = 1; // px
    height = 1;
    /** How much of the top is under the toolbar. */
    covered = 0;
    private lag = ORIGIN; // from what it follows

    /** From 0.5 on a phone to 1. */
    get roominess(): number {
        return clamp(Math.min(this.width, this.height) / ROOMY, 0.5, 1);
    }

    get visible(): Extent {
        return new Extent().include(this.toWorld(ORIGIN)).include(this.toWorld({ x: this.width, y: this.height }));
    }

    toScreen({ x, y }: Point): Point {
        return {
            x: this.width / 2 + (x - this.center.x) * this.scale,
            y: this.height / 2 - (y - this.center.y) * this.scale,
        };
    }

    toWorld({ x, y }: Point): Point {
        return {
            x: this.center.x + (x - this.width / 2) / this.scale,
            y: this.center.y - (y - this.height / 2) / this.scale,
        };
    }

    /** Moves the picture by this many pixels. */
    pan({ x, y }: Point): void {
        this.center = along(this.center, { x: -x, y }, 1 / this.scale);
    }

    /** Keeps what is under `pixel` there. */
    zoom(factor: number, pixel: Point): void {
        const held = this.toWorld(pixel);
        this.scale = clamp(this.scale * factor, FARTHEST, NEAREST);
        this.pan(between(this.toScreen(held), pixel));
    }

    fit(extent: Extent): void {
        const box = extent.isEmpty ? new Extent().include(ORIGIN, 10) : extent;
        const margin = FIT_MARGIN * this.roominess;
        const across = (this.width - 2 * margin) / (box.right - box.left);
        const down = (this.height - 2 * Math.max(margin, this.covered)) / (box.top - box.bottom);
        this.center = box.center;
        this.scale = clamp(Math.min(across, down), FARTHEST, NEAREST_FIT);
    }

    /** Call before following something new, to glide there. */
    startChase(subject: Point): void {
        this.lag = between(subject, this.center);
    }

    /** Only the offset eases, towards `lead`, so a fast body is not left ahead of the centre. */
    chase(subject: Point, seconds: number, lead = ORIGIN): void {
        this.lag = along(lead, between(lead, this.lag), Math.exp(-seconds / CHASE_TIME));
        this.center = along(subject, this.lag);
    }
}
