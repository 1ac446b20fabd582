// Which quantities are plotted for a body.

import type { BodyTargets, WorldBody } from 'detent-client';
import { DEGREES, fixed, gearName, RPM } from '../format.js';
import { length } from '../geometry.js';
import { wantedAngle, wantedVelocity } from '../targets.js';
import type { Reading, Scale } from './plot.js';

export interface Chart extends Scale {
    read(body: WorldBody, targets: BodyTargets | undefined): Reading;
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
    read: (body, targets) => ({ actual: body.angularVelocity, target: targets?.targetAngle?.angularVelocity }),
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
    return definition.fixedRotation ? [SPEED] : [ANGLE, SPIN, SPEED];
}
