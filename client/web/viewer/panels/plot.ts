// One quantity over the last few seconds of a world's time, and its target if it has one.

import { element, prepareCanvas, setText } from '../dom.js';
import { colors, FONT } from '../draw/palette.js';

const WINDOW = 8; // s
const PADDING = 7; // px
const GUTTER = 46; // px, for the scale
const DASHES = { actual: [], target: [3, 5] };

export interface Scale {
    title: string;
    unit: string;
    format(value: number): string;
    /** The least range to show, so that rounding does not look like motion. */
    span: number;
    /** For a value that wraps: the line breaks where it does. */
    period?: number;
}

export interface Reading {
    actual: number;
    target?: number | undefined;
}

interface Sample extends Reading {
    time: number; // s
}

export class Plot {
    private readonly canvas = element('canvas');
    private readonly actual = Object.assign(element('span'), { className: 'actual' });
    private readonly target = Object.assign(element('span'), { className: 'target' });
    private samples: Sample[] = [];
    private isDrawn = false;
    readonly figure: HTMLElement;

    constructor(private readonly scale: Scale) {
        const caption = element('figcaption', element('span', scale.title), this.target, this.actual);
        this.figure = element('figure', caption, this.canvas);
    }

    record(time: number, reading: Reading): void {
        this.samples = this.samples.filter((old) => old.time < time && old.time >= time - WINDOW);
        this.samples.push({ time, ...reading });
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
        for (const value of [low, high]) context.fillText(this.scale.format(value), GUTTER - 5, down(value));

        const caption = (value: number) => this.scale.format(value) + this.scale.unit;
        setText(this.actual, caption(latest.actual));
        setText(this.target, latest.target === undefined ? '' : `target ${caption(latest.target)}`);
    }

    private joins(last: number | undefined, value: number): boolean {
        return last !== undefined && Math.abs(value - last) < (this.scale.period ?? Infinity) / 2;
    }

    private range(): [low: number, high: number] {
        const values = this.samples.flatMap(({ actual, target }) => [actual, target ?? actual]);
        const low = Math.min(0, ...values);
        return [low, Math.max(0, low + this.scale.span, ...values)];
    }
}
