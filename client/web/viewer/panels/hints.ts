// Says what the keys and the pointer do just now.

import type { World, WorldBody } from 'detent-client';
import { element, find } from '../dom.js';

type Hints = [control: string, effect: string][];

const WATCHING: Hints = [['Click', 'select'], ['Drag', 'pan'], ['Scroll', 'zoom']];
const WALKING: Hints = [['A D', 'walk'], ['Space', 'jump'], ['S', 'drop through']];
const MOVING: Hints = [['W A S D', 'target velocity']];
const AIMING: Hints = [...MOVING, ['Mouse', 'target angle']];
const DRIVING: Hints = [['W', 'throttle'], ['S', 'brake, reverse'], ['A D', 'steer'], ['Space', 'handbrake']];
const CLIMBING: Hints = [['D', 'throttle'], ['A', 'brake, reverse'], ['Space', 'handbrake']];
const SEATED: Hints = [['Click, J', 'button 0'], ['Right click, K', 'button 1'], ['Shift', 'select, pan']];

function steeringOf(seat: WorldBody): Hints {
    const { vehicleDefinition: vehicle, definition } = seat;
    if (vehicle) return vehicle.view === 'side' ? CLIMBING : DRIVING;
    if (seat.character) return WALKING;
    return definition.fixedRotation ? MOVING : AIMING;
}

function hintsFor(seat: WorldBody | undefined): Hints {
    return seat ? [...steeringOf(seat), ...SEATED] : WATCHING;
}

/** Leaves hints that have not changed alone. */
export function showHints(world: World | undefined): void {
    const hints = world ? hintsFor(world.seat) : [];
    const items = hints.map(([control, effect]) => element('span', element('kbd', control), ` ${effect}`));
    const bar = find('hints', HTMLElement);
    if (bar.textContent !== element('p', ...items).textContent) bar.replaceChildren(...items);
}
