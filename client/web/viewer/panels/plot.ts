// A body's quantities over the last few seconds of its world's time, and their targets.

import type { BodyTargets, WorldBody } from 'detent-client';
import { element, prepareCanvas, setText } from '../dom.js';
import { colors, FONT } from '../draw/palette.js';
import { DEGREES, fixed, gearName, RPM } from '../format.js';
import { length } from '../geometry.js';
import { wantedAngle, wantedSpin, wantedVelocity } from '../targets.js';

const WINDOW = 8; // s
const PADDING = 7; // px
const GUTTER = 46; // px, for the scale
const DASHES = { actual: [], target: [3, 5] };

interface Chart {
    title: string;
    unit: string;
    format(value: number): string;
    /** The least range to show, so that rounding does not look like motion. */
    span: number;
    /** For a value that wraps: the line breaks where it does. */
    period?: number;
    read(body: WorldBody, targets: BodyTargets | undefined): Reading;
}

interface Reading {
    actual: number;
    target?: number | undefined;
}

const ANGLE: Chart = {
    title: 'Angle',
    unit: '°',
    format: (value) => fixed(value * DEGREES, 0),
    span: 10 / DEGREES,
    period: 2 * Math.PI,
    read: (body, targets) => ({ actual: body.angle, target: wantedAngle(targets) }),
};

const SPIN: Chart = {
    title: 'Spin',
    unit: ' rad/s',
    format: (value) => fixed(value, 1),
    span: 1,
    read: (body, targets) => ({ actual: body.angularVelocity, target: wantedSpin(targets, body) }),
};

const SPEED: Chart = {
    title: 'Speed',
    unit: ' m/s',
    format: (value) => fixed(value, 1),
    span: 1,
    read(body, targets) {
        const wanted = wantedVelocity(targets, body.angle);
        return { actual: length(body.velocity), target: wanted && length(wanted) };
    },
};

const REVS: Chart = {
    title: 'Revs',
    unit: ' rpm',
    format: (value) => fixed(value * RPM, 0),
    span: 1000 / RPM,
    read: (body) => ({ actual: body.vehicle?.engineSpeed ?? 0 }),
};

const GEAR: Chart = {
    title: 'Gear',
    unit: '',
    format: gearName,
    span: 3,
    read: (body) => ({ actual: body.vehicle?.gear ?? 0 }),
};

export function chartsFor({ definition, vehicleDefinition: vehicle }: WorldBody): Chart[] {
    if (vehicle) return vehicle.view === 'side' ? [SPEED, REVS, GEAR] : [SPEED, REVS, GEAR, ANGLE];
    if (definition.type === 'static') return [];
    return definition.fixedRotation || definition.character ? [SPEED] : [ANGLE, SPIN, SPEED];
}

export class Plot {
    private readonly canvas = element('canvas');
    private readonly actual = Object.assign(element('span'), { className: 'actual' });
    private readonly target = Object.assign(element('span'), { className: 'target' });
    private samples: (Reading & { time: number })[] = []; // s
    private isDrawn = false;
    readonly figure: HTMLElement;

    constructor(private readonly chart: Chart) {
        const caption = element('figcaption', element('span', chart.title), this.target, this.actual);
        this.figure = element('figure', caption, this.canvas);
    }

    record(time: number, body: WorldBody, targets: BodyTargets | undefined): void {
        this.samples = this.samples.filter((old) => old.time < time && old.time >= time - WINDOW);
        this.samples.push({ time, ...this.chart.read(body, targets) });
        this.isDrawn = false;
    }

    draw(): void {
        const latest = this.samples.at(-1);
        if (!latest || this.isDrawn) return;
        this.isDrawn = true;
        const { clientWidth: width, clientHeight: height } = this.canvas;
        const context = prepareCanvas(this.canvas, width, height);
        const [low, high] = this.range();
        const across = (time: number) => width - 4 - ((width - 4 - GUTTER) * (latest.time - time)) / WINDOW;
        const down = (value: number) => PADDING + ((height - 2 * PADDING) * (high - value)) / (high - low);

        context.fillStyle = colors.axis;
        context.fillRect(GUTTER, Math.round(down(0)), width, 1);
        for (const series of ['actual', 'target'] as const) {
            Object.assign(context, { strokeStyle: colors[series], lineWidth: 1.5 });
            context.setLineDash(DASHES[series]);
            context.beginPath();
            let last: number | undefined;
            for (const { time, [series]: value } of this.samples) {
                if (value !== undefined && this.joins(last, value)) context.lineTo(across(time), down(value));
                else if (value !== undefined) context.moveTo(across(time), down(value));
                last = value;
            }
            context.stroke();
        }
        Object.assign(context, { font: FONT, fillStyle: colors.label, textAlign: 'right', textBaseline: 'middle' });
        for (const value of [low, high]) context.fillText(this.chart.format(value), GUTTER - 5, down(value));

        const caption = (value: number) => this.chart.format(value) + this.chart.unit;
        setText(this.actual, caption(latest.actual));
        setText(this.target, latest.target === undefined ? '' : `target ${caption(latest.target)}`);
    }

    private joins(last: number | undefined, value: number): boolean {
        return last !== undefined && Math.abs(value - last) < (this.chart.period ?? Infinity) / 2;
    }

    private range(): [low: number, high: number] {
        const values = this.samples.flatMap(({ actual, target }) => [actual, target ?? actual]);
        const low = Math.min(0, ...values);
        return [low, Math.max(0, low + this.chart.span, ...values)];
    }
}
