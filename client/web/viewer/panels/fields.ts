// The fields of each kind of target that the user can change.

import type {
    AngleMethod,
    SetTargetAngle,
    SetTargetPosition,
    SetTargetVelocity,
    Vec2,
    VelocityMethod,
} from 'detent-client';
import { DEGREES } from '../format.js';
import { ORIGIN } from '../geometry.js';
import type { Field } from './form.js';

const ANGLE_METHODS: AngleMethod[] = ['braking', 'teleport', 'constantTorque', 'lookAheadTorque', 'lookAheadImpulse'];
const VELOCITY_METHODS: VelocityMethod[] = ['impulse', 'set', 'force'];
const NOT_FOR_INPUTS = ['teleport', 'set'];

type Keys<T, Value> = { [Key in keyof T]-?: T[Key] extends Value | undefined ? Key : never }[keyof T];

function show(value: number | undefined, scale = 1): string {
    return value === undefined ? '' : String(Number((value * scale).toPrecision(4)));
}

function number<T>(key: Keys<T, number>, label: string, unit: string, scale = 1): Field<T> {
    return {
        label,
        unit,
        read: (message) => show(message[key] as number | undefined, scale),
        write: (message, text) => ({ ...message, [key]: text === '' ? undefined : Number(text) / scale }),
    };
}

function vector<T>(key: Keys<T, Vec2>, unit: string): Field<T>[] {
    const of = (message: T) => message[key] as Vec2 | undefined;
    return (['x', 'y'] as const).map((axis) => ({
        label: axis,
        unit,
        read: (message) => show(of(message)?.[axis]),
        write: (message, text) => ({
            ...message,
            [key]: text === '' ? undefined : { ...(of(message) ?? ORIGIN), [axis]: Number(text) },
        }),
    }));
}

function spins(turn: SetTargetAngle): boolean {
    return turn.angularVelocity !== undefined;
}

function looksAhead({ method }: SetTargetAngle): boolean {
    return method === 'lookAheadTorque' || method === 'lookAheadImpulse';
}

function hasChange({ method }: SetTargetAngle): boolean {
    return method === 'lookAheadImpulse';
}

/** The server refuses the settings of another method. */
function withMethod(turn: SetTargetAngle, method: string): SetTargetAngle {
    const next = { ...turn, method: method as AngleMethod };
    if (!looksAhead(next)) delete next.lookAhead;
    if (!hasChange(next)) delete next.change;
    return next;
}

/** A vehicle has no methods and no limit of load, and the user's own seat takes its goal from the controls. */
export interface Situation {
    isVehicle: boolean;
    isOwnSeat: boolean;
}

function offered(methods: string[], { isOwnSeat }: Situation): string[] {
    return methods.filter((method) => !isOwnSeat || !NOT_FOR_INPUTS.includes(method));
}

export function angleFields(given: Situation): Field<SetTargetAngle>[] {
    const field = number<SetTargetAngle>;
    const goal: Field<SetTargetAngle>[] = [
        { ...field('angle', 'Angle', '°', DEGREES), isShown: (turn) => !spins(turn) && !turn.point && !turn.track },
        { ...field('angularVelocity', 'Spin', 'rad/s'), isShown: spins },
    ];
    const maxSpeed = field('maxSpeed', 'Max speed', 'rad/s');
    if (given.isVehicle) return [...goal, maxSpeed];
    return [
        ...(given.isOwnSeat ? [] : goal),
        {
            label: 'Method',
            choices: offered(ANGLE_METHODS, given),
            isShown: (turn) => !spins(turn),
            read: ({ method }) => method,
            write: withMethod,
        },
        { ...field('lookAhead', 'Look ahead', 's'), isShown: looksAhead },
        { ...field('change', 'Change', 'rad/s'), isShown: hasChange },
        maxSpeed,
        field('maxAcceleration', 'Max accel.', 'rad/s²'),
        field('maxTorque', 'Max torque', 'N·m'),
    ];
}

function linearLimits<T extends SetTargetVelocity | SetTargetPosition>({ isVehicle }: Situation): Field<T>[] {
    const field = (key: 'maxSpeed' | 'maxAcceleration' | 'maxForce', label: string, unit: string) =>
        number<T>(key as Keys<T, number>, label, unit);
    return [
        field('maxSpeed', 'Max speed', 'm/s'),
        field('maxAcceleration', 'Max accel.', 'm/s²'),
        ...(isVehicle ? [] : [field('maxForce', 'Max force', 'N')]),
    ];
}

export function velocityFields(given: Situation): Field<SetTargetVelocity>[] {
    const methodField: Field<SetTargetVelocity> = {
        label: 'Method',
        choices: offered(VELOCITY_METHODS, given),
        read: ({ method }) => method,
        write: (move, method) => ({ ...move, method: method as VelocityMethod }),
    };
    return [
        ...(given.isOwnSeat ? [] : vector<SetTargetVelocity>('velocity', 'm/s')),
        ...(given.isVehicle ? [] : [methodField]),
        ...linearLimits<SetTargetVelocity>(given),
    ];
}

export function positionFields(given: Situation): Field<SetTargetPosition>[] {
    return [...vector<SetTargetPosition>('position', 'm'), ...linearLimits<SetTargetPosition>(given)];
}
