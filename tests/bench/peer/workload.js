// The numbers that the server and the bots share.

export const TICK_RATE = 60; // Hz
export const TICKS_PER_PATCH = 3;
export const INPUT_RATE = 20; // Hz
export const INPUT = 0; // A message type. A number is shorter on the wire than a name.
export const ROOM = 'arena';

const SPEED = 6; // m/s

// An input is [velocity x, velocity y, angle].
export function inputFor(heading) {
    return [SPEED * Math.cos(heading), SPEED * Math.sin(heading), heading];
}
