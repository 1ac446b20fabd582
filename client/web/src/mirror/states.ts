// Reads bodies' states from snapshots, whether they are plain or compact.

import { DetentError } from '../base/errors.js';
import type { Precision, Snapshot, Vec2, VehicleState } from '../generated/schema.js';
import { CompactDecoder, type CompactBody } from './compact.js';
import { Prefabs } from './prefabs.js';

export interface BodyState {
    /** Of the body's origin. */
    position: Vec2;
    /** -π to π */
    angle: number;
    /** Of its centre of mass. */
    velocity: Vec2;
    angularVelocity: number;
    /** Also true of a static body. */
    asleep: boolean;
    /** The gear, engine speed and wheels, if it is a chassis. */
    vehicle?: VehicleState | undefined;
}

/** What has changed, by body id. A plain snapshot can have a vehicle without its chassis, or the reverse. */
export type StateChanges = Map<number, Partial<BodyState>>;

function readPlain(snapshot: Snapshot): StateChanges {
    const { ids, x, y, angle, velocityX, velocityY, angularVelocity } = snapshot;
    if ([x, y, angle, velocityX, velocityY, angularVelocity].some((column) => column.length !== ids.length))
        throw new DetentError('badResponse', "a snapshot's columns differ in length");

    const asleep = new Set(snapshot.asleep);
    const changes: StateChanges = new Map();
    ids.forEach((id, i) =>
        changes.set(id, {
            position: { x: x[i]!, y: y[i]! },
            angle: angle[i]!,
            velocity: { x: velocityX[i]!, y: velocityY[i]! },
            angularVelocity: angularVelocity[i]!,
            asleep: asleep.has(id),
        }),
    );
    for (const vehicle of snapshot.vehicles) changes.set(vehicle.body, { ...changes.get(vehicle.body), vehicle });
    return changes;
}

function scaleVehicle(body: number, values: number[], precision: Required<Precision>): VehicleState {
    let next = 0;
    const take = (steps = 1) => values[next++]! / steps;
    const stepsPerRadian = precision.angleSteps / (2 * Math.PI);
    return {
        body,
        gear: take(),
        targetGear: take(),
        automatic: take() !== 0,
        engineSpeed: take(precision.angularVelocitySteps),
        wheels: Array.from({ length: 4 }, () => ({
            x: take(precision.positionSteps),
            y: take(precision.positionSteps),
            jounce: take(precision.positionSteps),
            steer: take(stepsPerRadian),
            roll: take(stepsPerRadian),
            grounded: take() !== 0,
        })),
    };
}

function scaleBody({ id, asleep, axes, vehicle }: CompactBody, precision: Required<Precision>): BodyState {
    const { positionSteps, angleSteps, velocitySteps, angularVelocitySteps } = precision;
    const [x, y, angle] = axes;
    return {
        position: { x: x.pose / positionSteps, y: y.pose / positionSteps },
        angle: (2 * Math.PI * angle.pose) / angleSteps,
        velocity: { x: x.rate / velocitySteps, y: y.rate / velocitySteps },
        angularVelocity: angle.rate / angularVelocitySteps,
        asleep,
        vehicle: vehicle && scaleVehicle(id, vehicle.values, precision),
    };
}

export class StateReader {
    readonly #prefabs = new Prefabs();
    #decoder: CompactDecoder | undefined;

    /** Also returns the snapshot, with every body that it adds or removes in the usual lists. */
    read(sent: Snapshot): [Snapshot, StateChanges] {
        const { full, precision, tickRate, compactVersion } = sent;
        if (full) this.#decoder = precision && new CompactDecoder(precision, tickRate, compactVersion);
        const decoder = this.#decoder;
        if (!decoder) return [this.#prefabs.expand(sent), readPlain(sent)];
        const [snapshot, bodies] = decoder.apply(sent, this.#prefabs);
        return [snapshot, new Map(bodies.map((body) => [body.id, scaleBody(body, decoder.precision)]))];
    }
}
