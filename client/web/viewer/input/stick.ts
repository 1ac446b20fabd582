// What a thumb's tilt means, on glass or on a gamepad.

import { length, ORIGIN, type Point } from '../geometry.js';

const DEAD = 0.18; // of the travel, in which a resting thumb does nothing
const FULL = 0.85;
const STEPS = 32; // so that a tremor sends no input

export function tilt(raw: Point): Point {
    const travel = length(raw);
    if (travel <= DEAD) return ORIGIN;
    const times = Math.min((travel - DEAD) / (FULL - DEAD), 1) / travel;
    const step = (value: number) => Math.round(value * times * STEPS) / STEPS;
    return { x: step(raw.x), y: step(raw.y) };
}
