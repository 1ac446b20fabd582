// The fields of each kind of target that the user can change.

import type {
    AngleMethod,
    Axes,
    Ref,
    SetTargetAngle,
    SetTargetPosition,
    SetTargetVelocity,
    Vec2,
    VelocityMethod,
    World,
} from 'detent-client';
import { DEGREES } from '../format.js';
import { direction, ORIGIN } from '../geometry.js';
import type { Field } from './form.js';
import { readNumber, writeNumber } from './numbers.js';

const ANGLE_METHODS: AngleMethod[] = ['braking', 'teleport', 'constantTorque', 'lookAheadTorque', 'lookAheadImpulse'];
const VELOCITY_METHODS: VelocityMethod[] = ['impulse', 'set', 'force'];
const AXES: Axes[] = ['both', 'x', 'y'];
const NOT_FOR_INPUTS = ['teleport', 'set'];

type Keys<T, Value> = { [Key in keyof T]-?: T[Key] extends Value | undefined ? Key : never }[keyof T];

function show(value: number | undefined, scale = 1): string {
    return value === undefined ? '' : writeNumber(value * scale);
}

/** Returns the same message if a field that is not set is left blank. */
function withValue<T>(message: T, key: keyof T, value: unknown): T {
    return value === undefined && message[key] === undefined ? message : { ...message, [key]: value };
}

function number<T>(key: Keys<T, number>, label: string, unit: string, scale = 1): Field<T> {
    return {
        label,
        unit,
        read: (message) => show(message[key] as number | undefined, scale),
        write: (message, text) => withValue(message, key, text ? readNumber(text) / scale : undefined),
    };
}

function vector<T>(key: Keys<T, Vec2>, unit: string, prefix = ''): Field<T>[] {
    const of = (message: T) => message[key] as Vec2 | undefined;
    return (['x', 'y'] as const).map((axis) => ({
        label: prefix + axis,
        unit,
        read: (message) => show(of(message)?.[axis]),
        write: (message, text) =>
            withValue(message, key, text ? { ...(of(message) ?? ORIGIN), [axis]: readNumber(text) } : undefined),
    }));
}

/** Another body, by its name or as "#12". */
function otherBody<T>(key: Keys<T, Ref>, label: string, { world }: Situation): Field<T> {
    const refOf = (text: string) => (/^#?\d+$/.test(text) && !world?.body(text) ? Number(text.replace('#', '')) : text);
    return {
        label,
        unit: 'name or #id',
        read(message) {
            const ref = message[key] as Ref | undefined;
            return ref === undefined ? '' : world?.body(ref)?.name || `#${ref}`;
        },
        write: (message, text) => withValue(message, key, text ? refOf(text) : undefined),
    };
}

/** The server drops the component that is not controlled, so it is not offered. */
function linearGoal<T extends { axes: Axes }>(key: Keys<T, Vec2>, unit: string): Field<T>[] {
    return vector(key, unit).map((field) => ({
        ...field,
        isShown: ({ axes }) => axes === 'both' || axes === field.label,
    }));
}

function axesField<T extends { axes: Axes }>(): Field<T> {
    return {
        label: 'Axes',
        choices: AXES,
        read: (message) => message.axes,
        write: (message, text) => ({ ...message, axes: text }),
    };
}

function faces({ point, track }: SetTargetAngle): boolean {
    return (point ?? track) !== undefined;
}

/** As an angle, since the server keeps only the direction. */
const FORWARD: Field<SetTargetAngle> = {
    label: 'Forward',
    unit: '°',
    isShown: faces,
    read: ({ forward }) => show(forward && Math.atan2(forward.y, forward.x), DEGREES),
    write: (turn, text) => withValue(turn, 'forward', text ? direction(readNumber(text) / DEGREES) : undefined),
};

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

/** A target has one goal, so filling in this field empties those of the others. */
function asGoal(field: Field<SetTargetAngle>): Field<SetTargetAngle> {
    return {
        ...field,
        write(turn, text) {
            if (!text || field.read(turn)) return field.write(turn, text);
            const noGoal = { angle: undefined, angularVelocity: undefined, point: undefined, track: undefined };
            const next = field.write({ ...turn, ...noGoal }, text);
            if (!faces(next)) delete next.forward;
            return spins(next) ? withMethod(next, 'braking') : next;
        },
    };
}

/** A vehicle cannot spin or ride, and has no methods or limit of load. One's own seat has the controls' goal. */
export interface Situation {
    isVehicle: boolean;
    isOwnSeat: boolean;
    world: World | undefined;
}

function offered(methods: string[], { isOwnSeat }: Situation): string[] {
    return methods.filter((method) => !isOwnSeat || !NOT_FOR_INPUTS.includes(method));
}

export function angleFields(given: Situation): Field<SetTargetAngle>[] {
    const field = number<SetTargetAngle>;
    const goal = [
        asGoal(field('angle', 'Angle', '°', DEGREES)),
        ...(given.isVehicle ? [] : [asGoal(field('angularVelocity', 'Spin', 'rad/s'))]),
        ...vector<SetTargetAngle>('point', 'm', 'Face ').map(asGoal),
        asGoal(otherBody('track', 'Face', given)),
        FORWARD,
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
    const frame: Field<SetTargetVelocity> = {
        label: 'Frame',
        choices: ['world', 'local'],
        read: ({ local }) => (local ? 'local' : 'world'),
        write: (move, text) => ({ ...move, local: text === 'local' }),
    };
    const goal = [
        ...linearGoal<SetTargetVelocity>('velocity', 'm/s'),
        frame,
        axesField<SetTargetVelocity>(),
        ...(given.isVehicle ? [] : [otherBody<SetTargetVelocity>('relativeTo', 'Ride on', given)]),
    ];
    return [
        ...(given.isOwnSeat ? [] : goal),
        ...(given.isVehicle ? [] : [methodField]),
        ...linearLimits<SetTargetVelocity>(given),
    ];
}

export function positionFields(given: Situation): Field<SetTargetPosition>[] {
    const goal = linearGoal<SetTargetPosition>('position', 'm');
    return [...goal, axesField(), ...linearLimits<SetTargetPosition>(given)];
}
