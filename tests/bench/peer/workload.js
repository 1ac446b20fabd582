// The numbers that the server and the bots share.

export const TICK_RATE = 60; // Hz
export const TICKS_PER_PATCH = 3;
export const INPUT_RATE = 20; // Hz
export const INPUT = 0; // A message type. A number is shorter on the wire than a name.
export const FIRE = 1; // bits of an input's buttons
export const BEAM = 2;
export const RADII = { fighter: 0.5, bullet: 0.1, spark: 0.25 }; // m
export const ROOM = 'game';

const INPUTS_PER_SHOT = 5;
const SPEED = 6; // m/s

// An input is [velocity x, velocity y, angle]. The shooter's has the buttons too.
export function inputFor(heading) {
    return [SPEED * Math.cos(heading), SPEED * Math.sin(heading), heading];
}

export function shooterInputFor(heading, aim, turn) {
    return [SPEED * Math.cos(heading), SPEED * Math.sin(heading), aim, turn % INPUTS_PER_SHOT === 0 ? FIRE : 0];
}

export function choose(choices, argument) {
    if (Object.hasOwn(choices, argument)) return choices[argument];
    throw new Error(`Expected ${Object.keys(choices).join(' or ')}, got ${argument}`);
}
