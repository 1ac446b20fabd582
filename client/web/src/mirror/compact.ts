// Decodes compact snapshots into whole steps, as docs/compact.md specifies.

import type { Precision, Snapshot } from '../generated/schema.js';
import { BitReader, corrupt } from './bits.js';

/** A body's position or angle, and its velocity. */
export interface Axis {
    pose: number;
    rate: number;
    trend: number;
}

export interface CompactBody {
    readonly id: number;
    isNew: boolean;
    asleep: boolean;
    tick: number;
    readonly axes: readonly [x: Axis, y: Axis, angle: Axis];
    readonly vehicle: { values: number[]; trends: number[] } | undefined;
}

interface AxisRules {
    gain: number;
    maxRate: number;
    /** Wraps an angle, or checks a position. */
    settle: (pose: number) => number;
}

const MODES = [
    { followsTrend: true, rateOrder: 0, poseOrder: 0 },
    { followsTrend: false, rateOrder: 0, poseOrder: 0 },
    { followsTrend: false, rateOrder: 5, poseOrder: 2 },
    { followsTrend: true, rateOrder: 4, poseOrder: 1 },
] as const;
const TOGGLE_SLEEP = 4;
const WHOLE_POSE_ORDER = 10;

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

function newBody(id: number, isVehicle: boolean): CompactBody {
    const axis = () => ({ pose: 0, rate: 0, trend: 0 });
    const vehicle = isVehicle ? { values: VEHICLE.map(() => 0), trends: VEHICLE.map(() => 0) } : undefined;
    return { id, isNew: true, asleep: false, tick: 0, axes: [axis(), axis(), axis()], vehicle };
}

/** Lasts from one full snapshot to the next. It is of no use after it has thrown. */
export class CompactDecoder {
    readonly precision: Required<Precision>;
    /** By rising id. */
    bodies: CompactBody[] = [];
    readonly #rules: readonly AxisRules[];
    #tick = 0;

    constructor(precision: Precision, tickRate: number) {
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

    /** Returns the bodies that had a record. */
    apply(snapshot: Snapshot): CompactBody[] {
        if (snapshot.tick < this.#tick) corrupt('its tick goes back');
        this.#tick = snapshot.tick;
        this.#removeAndAdd(snapshot);

        const bits = new BitReader(snapshot.compact);
        const skips = { awake: -1, asleep: -1 };
        const recorded: CompactBody[] = [];
        for (const body of this.bodies) {
            if (body.isNew) {
                this.#readWhole(bits, body);
            } else {
                const group = body.asleep ? 'asleep' : 'awake';
                if (skips[group] < 0) skips[group] = bits.unsigned(0);
                if (skips[group]-- > 0) continue;
                this.#readChange(bits, body);
            }
            recorded.push(body);
        }
        if (skips.awake > 0 || skips.asleep > 0) corrupt('it skips more bodies than there are');
        bits.finish();
        return recorded;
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
        body.tick = this.#tick - within(bits.unsigned(0), MAX_AGE);
        body.axes.forEach((axis, i) => {
            const { maxRate, settle } = this.#rules[i]!;
            axis.rate = within(bits.signed(0), maxRate);
            axis.pose = settle(bits.signed(WHOLE_POSE_ORDER));
            axis.trend = within(bits.signed(0), 2 * maxRate);
        });

        if (!body.vehicle) return;
        const { values, trends } = body.vehicle;
        VEHICLE.forEach(({ hasTrend, wraps }, i) => {
            values[i] = this.#settleVehicleValue(bits.signed(0), wraps);
            if (hasTrend) trends[i] = within(bits.signed(0), 2 * MAX_VEHICLE_VALUE);
        });
    }

    #readChange(bits: BitReader, body: CompactBody): void {
        const age = body.asleep ? 0 : Math.min(this.#tick - body.tick, MAX_AGE);
        let mode = bits.zeros(TOGGLE_SLEEP);
        if (mode === TOGGLE_SLEEP) {
            body.asleep = !body.asleep;
            mode = bits.zeros(MODES.length - 1);
        }
        const { followsTrend, rateOrder, poseOrder } = MODES[mode]!;
        body.axes.forEach((axis, i) => {
            const { gain, maxRate, settle } = this.#rules[i]!;
            const rate = within(axis.rate + (followsTrend ? axis.trend : 0) + bits.signed(rateOrder), maxRate);
            const travel = age === 0 ? 0 : (age - 1) * axis.rate + (age + 1) * rate;
            axis.pose = settle(axis.pose + Math.floor((travel * gain + 32768) / 65536) + bits.signed(poseOrder));
            axis.trend = rate - axis.rate;
            axis.rate = rate;
        });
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
