// What the user last played with. The hints and the touch controls suit it.

import { isForAnotherControl } from '../dom.js';

/** The mouse goes with the keyboard. */
export type Device = 'keyboard' | 'touch' | 'gamepad';

export let device: Device = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keyboard';

export function noteDevice(used: Device): void {
    device = used;
}

export function watchDevices(): void {
    const notePointer = (event: PointerEvent) => {
        if (event.pointerType !== 'mouse') noteDevice('touch');
        else if (event.buttons || event.movementX || event.movementY) noteDevice('keyboard');
    };
    const noteKey = (event: KeyboardEvent) => {
        if (!isForAnotherControl(event)) noteDevice('keyboard'); // A phone types into forms too.
    };
    addEventListener('pointerdown', notePointer, { capture: true });
    addEventListener('pointermove', notePointer, { capture: true });
    addEventListener('keydown', noteKey, { capture: true });
}
