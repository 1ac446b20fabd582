// Decodes compact snapshots into whole steps, as docs/compact.md specifies.

import type { Precision, Snapshot } from '../generated/schema.js';
import { BitReader, corrupt } from './bits.js';
import type { Prefabs } from './prefabs.js';
import { readRoster } from './roster.js';

export const NEWEST_VERSION = 2;

/** A body's position or angle, and its velocity. */
export interface Axis {
    pose: number;
    rate: number;
    trend: number;
    drag: number;
    poseLean: number;
    rateLean: number;
}

export interface CompactBody {
    readonly id: number;
    isNew: boolean;
    asleep: boolean;
    steady: number;
    tick: number;
    readonly axes: readonly [x: Axis, y: Axis, angle: Axis];
    readonly vehicle: { values: number[]; trends: number[] } | undefined;
}

interface Run {
    /** Of bodies that are left in it. */
    count: number;
    skipped: boolean;
}

interface AxisRules {
    gain: number;
    maxRate: number;
    /** Wraps an angle, or checks a position. */
    settle: (pose: number) => number;
}

// A code is the order of an Exp-Golomb code, or one of these.
const IF_IN_DOUBT = -3;
const NO_BITS = -2;
const ONE_BIT = -1;

type Codes = readonly [linear: number, angular: number];
type Mode = readonly [followsTrend: boolean, rateCodes: Codes, poseCodes: Codes];

const FIRST_MODES: readonly Mode[] = [
    [true, [0, 0], [0, 0]],
    [false, [0, 0], [0, 0]],
    [false, [5, 5], [2, 2]],
    [true, [4, 4], [1, 1]],
];
const STEADY_MODES: readonly Mode[] = [
    [false, [NO_BITS, NO_BITS], [NO_BITS, NO_BITS]],
    [false, [NO_BITS, NO_BITS], [IF_IN_DOUBT, IF_IN_DOUBT]],
    [false, [ONE_BIT, ONE_BIT], [ONE_BIT, ONE_BIT]],
    [false, [6, 7], [2, 4]],
    [false, [0, 0], [0, 0]],
    [false, [4, 4], [0, 0]],
    [false, [10, 12], [8, 10]],
];
const UNSTEADY_MODES: readonly Mode[] = [
    [true, [0, 0], [ONE_BIT, 0]],
    [false, [5, 6], [1, 3]],
    [false, [ONE_BIT, ONE_BIT], [ONE_BIT, ONE_BIT]],
    [false, [0, 0], [0, 0]],
    [true, [NO_BITS, 7], [ONE_BIT, 3]],
    [true, [4, 0], [0, 0]],
    [true, [7, 7], [4, 6]],
];

const FIRST_WHOLE_ORDER = 10;
const WHOLE_ORDER = 12;
const DRAG_ORDER = 8;
const LEAN_ORDER = 6;

const MAX_LEAN = 127; // 256ths of a step
const DOUBTFUL_LEAN = 48;
const MAX_STEADY = 16; // records
const MAX_DRAG = 65535;
const MAX_AGE = 255; // ticks
const MAX_POSITION = 2 ** 30; // m
const MAX_RATE = 1024; // m/s or rad/s
const MAX_VEHICLE_VALUE = 2 ** 40; // steps

const LEVEL = { hasTrend: false, wraps: false };
const ENGINE_SPEED = { hasTrend: true, wraps: false };
const STEER = { hasTrend: false, wraps: true };
const ROLL = { hasTrend: true, wraps: true };
const WHEEL = [LEVEL, LEVEL, LEVEL, STEER, ROLL, LEVEL];
const VEHICLE = [LEVEL, LEVEL, LEVEL, ENGINE_SPEED, ...WHEEL, ...WHEEL, ...WHEEL, ...WHEEL];

function within(value: number, limit: number): number {
    return Math.abs(value) <= limit ? value : corrupt('a value is out of range');
}

function checkCount(count: number | undefined, least: number, most: number): number {
    return count !== undefined && count >= least && count <= most ? count : corrupt('its precision is out of range');
}

function clamp(value: number, limit: number): number {
    return Math.max(-limit, Math.min(value, limit));
}

/** Splits 256ths of a step into the nearest step and the lean. */
function split(fine: number): [steps: number, lean: number] {
    const steps = Math.floor((fine + 128) / 256);
    return [steps, fine - 256 * steps];
}

function leanLimits(steady: number): [rate: number, pose: number] {
    return steady < 2 ? [80, 52] : steady < 6 ? [112, 80] : steady < MAX_STEADY ? [120, 100] : [MAX_LEAN, 120];
}

function shareKept(drag: number, age: number): number {
    let kept = 65536;
    for (let tick = 0; drag > 0 && tick < age; tick++) kept -= Math.floor((kept * drag + 32768) / 65536);
    return kept;
}

function readMiss(bits: BitReader, code: number, lean: number): number {
    if (code === IF_IN_DOUBT) code = Math.abs(lean) >= DOUBTFUL_LEAN ? ONE_BIT : NO_BITS;
    const miss = code === NO_BITS ? 0 : code === ONE_BIT ? bits.bit() : bits.signed(code);
    return lean < 0 ? 0 - miss : miss;
}

function readDragAndLeans(bits: BitReader, body: CompactBody, hasHistory: boolean): void {
    const [x, y, angle] = body.axes;
    if (bits.bit()) {
        x.drag = y.drag = within(bits.unsigned(DRAG_ORDER), MAX_DRAG);
        angle.drag = within(bits.unsigned(DRAG_ORDER), MAX_DRAG);
    }
    body.steady = hasHistory ? within(bits.unsigned(0), MAX_STEADY) : 1;
    for (const axis of hasHistory && body.steady ? body.axes : []) {
        axis.rateLean = within(bits.signed(LEAN_ORDER), MAX_LEAN);
        axis.poseLean = within(bits.signed(LEAN_ORDER), MAX_LEAN);
    }
}

function newBody(id: number, isVehicle: boolean): CompactBody {
    const axis = () => ({ pose: 0, rate: 0, trend: 0, drag: 0, poseLean: 0, rateLean: 0 });
    const vehicle = isVehicle ? { values: VEHICLE.map(() => 0), trends: VEHICLE.map(() => 0) } : undefined;
    return { id, isNew: true, asleep: false, steady: 0, tick: 0, axes: [axis(), axis(), axis()], vehicle };
}

/** Lasts from one full snapshot to the next. It is of no use after it has thrown. */
export class CompactDecoder {
    readonly precision: Required<Precision>;
    /** By rising id. */
    bodies: CompactBody[] = [];
    readonly #rules: readonly AxisRules[];
    readonly #version: number;
    #tick = 0;

    constructor(precision: Precision, tickRate: number, version = 1) {
        this.#version = version >= 1 && version <= NEWEST_VERSION ? version : corrupt('its version is unknown');
        const positionSteps = checkCount(precision.positionSteps, 1, 65536);
        const angleSteps = checkCount(precision.angleSteps, 4, 65536);
        const velocitySteps = checkCount(precision.velocitySteps, 1, 65536);
        const angularVelocitySteps = checkCount(precision.angularVelocitySteps, 1, 65536);
        checkCount(tickRate, 1, 65535);
        this.precision = { positionSteps, angleSteps, velocitySteps, angularVelocitySteps };

        const linear = {
            gain: Math.floor((65536 * positionSteps) / (2 * velocitySteps * tickRate)),
            maxRate: MAX_RATE * velocitySteps,
            settle: (pose: number) => within(pose, MAX_POSITION * positionSteps),
        };
        const angular = {
            gain: Math.floor((65536 * 113 * angleSteps) / (2 * 710 * angularVelocitySteps * tickRate)),
            maxRate: MAX_RATE * angularVelocitySteps,
            settle: (pose: number) => this.#wrap(pose),
        };
        this.#rules = [linear, linear, angular];
    }

    /** Returns the snapshot with its roster and its instances spelled out, and the bodies that had a record. */
    apply(sent: Snapshot, prefabs: Prefabs): [Snapshot, CompactBody[]] {
        const bits = new BitReader(sent.compact);
        const snapshot = prefabs.expand(this.#version > 1 ? readRoster(bits, sent, this.#tick) : sent);
        if (snapshot.tick < this.#tick) corrupt('its tick goes back');
        this.#tick = snapshot.tick;
        this.#removeAndAdd(snapshot);

        const awake: Run = { count: 0, skipped: false };
        const asleep = { ...awake };
        const recorded: CompactBody[] = [];
        for (const body of this.bodies) {
            if (body.isNew) this.#readWhole(bits, body);
            else if (this.#hasRecord(bits, body.asleep ? asleep : awake)) this.#readChange(bits, body);
            else continue;
            recorded.push(body);
        }
        if ([awake, asleep].some(({ count }) => count > 0 && count < Infinity))
            corrupt('it counts more bodies than there are');
        bits.finish();
        return [snapshot, recorded];
    }

    #hasRecord(bits: BitReader, run: Run): boolean {
        while (run.count === 0) {
            run.skipped = !run.skipped;
            if (this.#version === 1) run.count = run.skipped ? bits.unsigned(0) : 1;
            else run.count = bits.bit() ? Infinity : bits.unsigned(0) + (run.skipped ? 0 : 1);
        }
        run.count--;
        return !run.skipped;
    }

    #removeAndAdd({ removedBodies, leftBodies, addedBodies }: Snapshot): void {
        const gone = new Set([...removedBodies, ...leftBodies, ...addedBodies.map(({ id }) => id)]);
        if (gone.size === 0) return;
        this.bodies = this.bodies
            .filter(({ id }) => !gone.has(id))
            .concat(addedBodies.map(({ id, vehicle }) => newBody(id, vehicle !== undefined)))
            .sort((a, b) => a.id - b.id);
    }

    #readWhole(bits: BitReader, body: CompactBody): void {
        body.isNew = false;
        body.asleep = bits.bit() === 1;
        const first = this.#version === 1;
        const hasHistory = first || bits.bit() === 1;
        body.tick = this.#tick - (hasHistory ? within(bits.unsigned(0), MAX_AGE) : 0);
        body.axes.forEach((axis, i) => {
            const { maxRate, settle } = this.#rules[i]!;
            if (first || bits.bit()) axis.rate = within(bits.signed(first ? 0 : WHOLE_ORDER), maxRate);
            axis.pose = settle(bits.signed(first ? FIRST_WHOLE_ORDER : WHOLE_ORDER));
            if (hasHistory) axis.trend = within(bits.signed(0), 2 * maxRate);
        });
        if (!first) readDragAndLeans(bits, body, hasHistory);

        if (!body.vehicle) return;
        const { values, trends } = body.vehicle;
        VEHICLE.forEach(({ hasTrend, wraps }, i) => {
            values[i] = this.#settleVehicleValue(bits.signed(0), wraps);
            if (hasTrend) trends[i] = within(bits.signed(0), 2 * MAX_VEHICLE_VALUE);
        });
    }

    #readChange(bits: BitReader, body: CompactBody): void {
        const age = body.asleep ? 0 : Math.min(this.#tick - body.tick, MAX_AGE);
        const modes = this.#version === 1 ? FIRST_MODES : body.steady ? STEADY_MODES : UNSTEADY_MODES;
        let zeros = bits.zeros(modes.length);
        if (zeros === modes.length) {
            body.asleep = !body.asleep;
            zeros = bits.zeros(modes.length - 1);
        }
        const [followsTrend, rateCodes, poseCodes] = modes[zeros]!;
        const [before, after] = age === 0 ? [0, 0] : [age - 1, age + 1];
        const isNear = (miss: number) => this.#version > 1 && Math.abs(miss) <= 1;
        const [rateLimit, poseLimit] = leanLimits(body.steady);
        body.steady = Math.min(body.steady + 1, MAX_STEADY);
        body.axes.forEach((axis, i) => {
            const { gain, maxRate, settle } = this.#rules[i]!;
            const kind = i === 2 ? 1 : 0;
            const fine = (256 * axis.rate + axis.rateLean) * shareKept(axis.drag, age);
            const [expected, expectedLean] = split(Math.floor((fine + 32768) / 65536));
            const rateMiss = (followsTrend ? axis.trend : 0) + readMiss(bits, rateCodes[kind], expectedLean);
            const rate = within(expected + rateMiss, maxRate);
            const rateLean = isNear(rateMiss) ? clamp(expectedLean - 256 * rateMiss, rateLimit) : 0;

            const whole = (before * axis.rate + after * rate) * gain;
            const part = Math.floor(((before * axis.rateLean + after * rateLean) * gain) / 256);
            const [travel, travelLean] = split(axis.poseLean + Math.floor((whole + part) / 256));
            const poseMiss = readMiss(bits, poseCodes[kind], this.#version > 1 ? travelLean : 0);
            axis.pose = settle(axis.pose + travel + poseMiss);
            axis.rate = rate;
            axis.trend = rateMiss;
            axis.poseLean = clamp(travelLean - 256 * poseMiss, poseLimit);
            axis.rateLean = clamp(rateLean + Math.floor((256 * poseMiss + axis.poseLean - travelLean) / 4), MAX_LEAN);
            if (!isNear(rateMiss) || !isNear(poseMiss)) body.steady = 0;
        });
        for (const axis of body.steady ? [] : body.axes) axis.poseLean = axis.rateLean = 0;
        body.tick = this.#tick;

        if (!body.vehicle || !bits.bit()) return;
        const { values, trends } = body.vehicle;
        VEHICLE.forEach(({ hasTrend, wraps }, i) => {
            const value = this.#settleVehicleValue(values[i]! + trends[i]! + bits.signed(0), wraps);
            if (hasTrend) trends[i] = value - values[i]!;
            values[i] = value;
        });
    }

    #settleVehicleValue(value: number, wraps: boolean): number {
        return wraps ? this.#wrap(value) : within(value, MAX_VEHICLE_VALUE);
    }

    #wrap(angle: number): number {
        const turn = this.precision.angleSteps;
        return angle - turn * Math.floor((angle + Math.floor(turn / 2)) / turn);
    }
}
