// Reads taps, drags, pinches and the wheel from the canvas. Places are in its pixels.

import { along, between, length, type Point } from '../geometry.js';

const SLIP = { mouse: 10, finger: 16 }; // px that a press may move and still be a tap
const ZOOM_PER_PIXEL = 0.0015; // of the wheel's travel
const PIXELS_PER_LINE = 30;

export interface Gestures {
    /** Whether a press is for these gestures at all. */
    accepts(event: PointerEvent): boolean;
    hover(at: Point | undefined): void;
    tap(at: Point): void;
    drag(by: Point): void;
    /** @param by how far `at` has moved, if it is between two fingers. */
    zoom(factor: number, at: Point, by?: Point): void;
}

function placeOf(event: MouseEvent): Point {
    return { x: event.offsetX, y: event.offsetY };
}

export function listenForGestures(canvas: HTMLCanvasElement, gestures: Gestures): void {
    const presses = new Map<number, Point>();
    let isTap = false;

    const move = (event: PointerEvent, from: Point) => {
        const to = placeOf(event);
        const moved = between(from, to);
        if (isTap && length(moved) < (event.pointerType === 'mouse' ? SLIP.mouse : SLIP.finger)) return;
        isTap = false;
        presses.set(event.pointerId, to);
        const other = [...presses.values()].find((place) => place !== to);
        if (!other) return gestures.drag(moved);
        const spread = (place: Point) => Math.max(length(between(other, place)), 1);
        const middle = along(other, between(other, from), 0.5);
        gestures.zoom(spread(to) / spread(from), middle, { x: moved.x / 2, y: moved.y / 2 });
    };
    const turnWheel = (event: WheelEvent) => {
        event.preventDefault();
        const travel = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
        gestures.zoom(Math.exp(-travel * ZOOM_PER_PIXEL), placeOf(event));
    };

    canvas.addEventListener('pointerdown', (event) => {
        if (event.button > 1 || presses.size === 2 || !gestures.accepts(event)) return;
        canvas.setPointerCapture(event.pointerId);
        presses.set(event.pointerId, placeOf(event));
        isTap = presses.size === 1;
    });
    canvas.addEventListener('pointermove', (event) => {
        if (event.pointerType === 'mouse') gestures.hover(placeOf(event));
        const from = presses.get(event.pointerId);
        if (from) move(event, from);
    });
    canvas.addEventListener('pointerup', ({ pointerId }) => {
        const at = presses.get(pointerId);
        if (at && isTap) gestures.tap(at);
    });
    canvas.addEventListener('lostpointercapture', ({ pointerId }) => presses.delete(pointerId));
    canvas.addEventListener('pointerleave', () => {
        gestures.hover(undefined);
    });
    canvas.addEventListener('wheel', turnWheel, { passive: false });
}
