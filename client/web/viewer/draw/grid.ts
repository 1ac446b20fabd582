// A grid whose spacing is a round number of metres, and a ruler that says which.

import { colors } from './palette.js';
import type { Pen } from './pen.js';

const LEAST_SPACING = 44; // px

function spacingFor(pen: Pen): number {
    const least = LEAST_SPACING * pen.pixel;
    const decade = 10 ** Math.floor(Math.log10(least));
    return decade * ([1, 2, 5].find((times) => times * decade >= least) ?? 10);
}

export function drawGrid(pen: Pen): void {
    const { context, camera } = pen;
    const { left, right, bottom, top } = camera.visible;
    const spacing = spacingFor(pen);
    for (let i = Math.ceil(left / spacing); i * spacing < right; i++) {
        context.fillStyle = i === 0 ? colors.axis : colors.grid;
        context.fillRect(Math.round(camera.toScreen({ x: i * spacing, y: 0 }).x), 0, 1, camera.height);
    }
    for (let i = Math.ceil(bottom / spacing); i * spacing < top; i++) {
        context.fillStyle = i === 0 ? colors.axis : colors.grid;
        context.fillRect(0, Math.round(camera.toScreen({ x: 0, y: i * spacing }).y), camera.width, 1);
    }
}

export function drawRuler(pen: Pen): void {
    const spacing = spacingFor(pen);
    const size = Math.round(spacing * pen.camera.scale);
    const top = 16 + pen.camera.covered;
    pen.text(`${Number(spacing.toPrecision(1))} m`, { x: 22 + size, y: top + 7 }, colors.label, 'left');
    pen.context.fillRect(14, top + 3, size, 1);
    pen.context.fillRect(14, top, 1, 7);
    pen.context.fillRect(14 + size, top, 1, 7);
}
