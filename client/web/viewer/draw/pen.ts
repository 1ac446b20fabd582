// Draws at places in the world, with lines and marks whose size is in pixels.

import type { Camera } from '../view/camera.js';
import { along, between, length, rotate, type Placement, type Point } from '../geometry.js';
import { colors, FONT } from './palette.js';

export interface Stroke {
    color: string;
    width?: number; // px
    dashed?: boolean;
}

const DASHES = [3, 6]; // px
const ARROWHEAD = 7; // px

export class Pen {
    constructor(
        readonly context: CanvasRenderingContext2D,
        readonly camera: Camera,
    ) {}

    /** In metres. */
    get pixel(): number {
        return 1 / this.camera.scale;
    }

    /** Calls `draw` with the context in a body's coordinates, in which the rest of the pen is of no use. */
    within(pose: Placement, draw: (context: CanvasRenderingContext2D) => void): void {
        const { context, camera } = this;
        const { x, y } = camera.toScreen(pose);
        context.save();
        context.transform(camera.scale, 0, 0, -camera.scale, x, y);
        context.rotate(pose.angle);
        draw(context);
        context.restore();
    }

    line(points: Point[], stroke: Stroke): void {
        this.context.beginPath();
        for (const point of points) {
            const { x, y } = this.camera.toScreen(point);
            this.context.lineTo(x, y);
        }
        this.stroke(stroke);
    }

    arrow(from: Point, to: Point, stroke: Stroke): void {
        const way = between(from, to);
        const head = (ARROWHEAD * this.pixel) / length(way);
        if (head > 1) return;
        this.line([from, to], stroke);
        const barb = (angle: number) => along(to, rotate(way, angle), -head);
        this.line([barb(0.5), to, barb(-0.5)], { ...stroke, dashed: false });
    }

    /** Counter-clockwise, with a radius in metres. */
    arc(center: Point, radius: number, from: number, to: number, stroke: Stroke): void {
        const { x, y } = this.camera.toScreen(center);
        this.context.beginPath();
        this.context.arc(x, y, radius * this.camera.scale, -from, -to, true);
        this.stroke(stroke);
    }

    /** A small ring, with a radius in pixels. */
    pin(center: Point, radius: number, color: string): void {
        this.arc(center, radius * this.pixel, 0, 2 * Math.PI, { color, width: 3 });
        this.context.fillStyle = colors.back;
        this.context.fill();
    }

    /** An ×, with a radius in pixels. */
    cross(center: Point, radius: number, color: string): void {
        for (const way of [{ x: 1, y: 1 }, { x: 1, y: -1 }]) {
            this.line([-radius, radius].map((side) => along(center, way, side * this.pixel)), { color });
        }
    }

    text(text: string, { x, y }: Point, color: string, align: CanvasTextAlign): void {
        Object.assign(this.context, { font: FONT, fillStyle: color, textAlign: align });
        this.context.fillText(text, x, y);
    }

    private stroke({ color, width = 1.5, dashed = false }: Stroke): void {
        this.context.strokeStyle = color;
        this.context.lineWidth = width;
        if (dashed) this.context.setLineDash(DASHES);
        this.context.stroke();
        if (dashed) this.context.setLineDash([]);
    }
}
