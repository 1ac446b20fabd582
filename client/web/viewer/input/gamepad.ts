// Gamepads with the standard mapping. Browsers have no event for them, so they are read on each frame.

import { along, length } from '../geometry.js';
import { noteDevice } from './device.js';
import { isVehicle, maskOf, type Intent, type SeatKind } from './seat.js';
import { tilt } from './stick.js';

const PAD = { a: 0, x: 2, y: 3, lb: 4, rb: 5, lt: 6, rt: 7, up: 12, down: 13, left: 14, right: 15 };
const GAME_BUTTONS = [PAD.rb, PAD.lb, PAD.x, PAD.y]; // from button 0
const TRIGGERS = [PAD.rt, PAD.lt]; // likewise, unless they are pedals
const PEDAL_STEPS = 16;

function read({ axes, buttons }: Gamepad, kind: SeatKind): Intent {
    const isDown = (index = -1) => buttons[index]?.pressed === true;
    const depth = (index: number) => Math.round((buttons[index]?.value ?? 0) * PEDAL_STEPS) / PEDAL_STEPS;
    const stickAt = (axis: number) => tilt({ x: axes[axis] ?? 0, y: -(axes[axis + 1] ?? 0) });
    const cross = { x: depth(PAD.right) - depth(PAD.left), y: depth(PAD.up) - depth(PAD.down) };
    const triggers = isVehicle(kind) ? [] : TRIGGERS;
    return {
        stick: along(stickAt(0), cross),
        aim: stickAt(2),
        pedal: depth(PAD.rt) - depth(PAD.lt),
        action: isDown(PAD.a),
        buttons: maskOf((button) => isDown(GAME_BUTTONS[button]) || isDown(triggers[button])),
    };
}

function isUsed({ stick, aim, pedal, action, buttons }: Intent): boolean {
    return Boolean(length(stick) || length(aim) || pedal || action || buttons);
}

export function readGamepads(kind: SeatKind): Intent[] {
    const pads = 'getGamepads' in navigator ? navigator.getGamepads() : []; // Some keep them from plain HTTP.
    const used = pads.flatMap((pad) => (pad?.mapping === 'standard' ? [read(pad, kind)] : [])).filter(isUsed);
    if (used.length > 0) noteDevice('gamepad');
    return used;
}
