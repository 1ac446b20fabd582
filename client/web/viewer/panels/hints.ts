// Says what the keys, the fingers or the gamepad do just now.

import type { World } from 'detent-client';
import { isAddressedToPlay } from '../address.js';
import { element, find } from '../dom.js';
import { device, type Device } from '../input/device.js';
import { gameButtons, kindOf, type SeatKind } from '../input/seat.js';

type Hints = [control: string, effect: string][];

const PEDALS: Hints = [['RT', 'throttle'], ['LT', 'brake, reverse'], ['A', 'handbrake']];
const STEERING: Record<Device, Record<SeatKind, Hints>> = {
    keyboard: {
        turret: [['W A S D', 'move'], ['Mouse', 'aim']],
        puck: [['W A S D', 'move']],
        character: [['A D', 'walk'], ['Space', 'jump'], ['S', 'drop through']],
        topDown: [['W', 'throttle'], ['S', 'brake, reverse'], ['A D', 'steer'], ['Space', 'handbrake']],
        side: [['D', 'throttle'], ['A', 'brake, reverse'], ['Space', 'handbrake']],
    },
    // These controls have their names on them.
    touch: {
        turret: [],
        puck: [],
        character: [['Hold Jump', 'higher'], ['Stick down', 'drop']],
        topDown: [['Hold Brake', 'reverse']],
        side: [['Hold Brake', 'reverse']],
    },
    gamepad: {
        turret: [['Left stick', 'move'], ['Right stick', 'aim']],
        puck: [['Left stick', 'move']],
        character: [['Left stick', 'walk'], ['A', 'jump'], ['Down', 'drop through']],
        topDown: [['Left stick', 'steer'], ...PEDALS],
        side: PEDALS,
    },
};
const BUTTON_NAMES = { keyboard: ['Click, J', 'Right click, K', 'L', ';'], gamepad: ['RB', 'LB', 'X', 'Y'] };
const UNDESCRIBED = [0, 1].map((button) => ({ button, label: `button ${button}` }));

function watching(hasTools: boolean): Hints {
    const [select, zoom] = device === 'touch' ? ['Tap', 'Pinch'] : ['Click', 'Scroll'];
    const looking: Hints = [['Drag', 'pan'], [zoom, 'zoom']];
    return hasTools ? [[select, 'select'], ...looking] : looking;
}

function playing(world: World, kind: SeatKind, hasTools: boolean): Hints {
    const hints = [...STEERING[device][kind]];
    const described = gameButtons(world);
    if (device === 'touch') {
        const [first] = described;
        if (kind === 'turret' && first?.button === 0) hints.push(['Aim to the rim', first.label.toLowerCase()]);
        return kind === 'character' ? hints : [...hints, ['Pinch', 'zoom']];
    }
    for (const { button, label } of described.length === 0 && hasTools ? UNDESCRIBED : described)
        hints.push([BUTTON_NAMES[device][button]!, label.toLowerCase()]);
    return device === 'keyboard' && hasTools ? [...hints, ['Shift', 'select, pan']] : hints;
}

function hintsFor(world: World): Hints {
    const hasTools = !isAddressedToPlay();
    return world.seat ? playing(world, kindOf(world.seat), hasTools) : watching(hasTools);
}

/** Leaves hints that have not changed alone. */
export function showHints(world: World | undefined): void {
    const hints = world ? hintsFor(world) : [];
    const items = hints.map(([control, effect]) => element('span', element('kbd', control), ` ${effect}`));
    const bar = find('hints', HTMLElement);
    if (bar.textContent !== element('p', ...items).textContent) bar.replaceChildren(...items);
}
