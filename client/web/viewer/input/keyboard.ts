// The keys and the mouse's buttons.

import { find, isForAnotherControl } from '../dom.js';
import { device } from './device.js';
import { IDLE, maskOf, type Intent, type SeatKind } from './seat.js';

// By place on the keyboard, whatever its layout.
const KEYS = {
    up: ['KeyW', 'ArrowUp'],
    down: ['KeyS', 'ArrowDown'],
    left: ['KeyA', 'ArrowLeft'],
    right: ['KeyD', 'ArrowRight'],
    action: ['Space'],
};
const BUTTON_KEYS = ['KeyJ', 'KeyK', 'KeyL', 'Semicolon']; // from button 0
const PLAYING_KEYS = new Set([...Object.values(KEYS).flat(), ...BUTTON_KEYS]);
const MOUSE_BUTTONS = 0b11; // Left and right have the same bits in an event as buttons 0 and 1 have in an input.

export class Keyboard {
    private readonly held = new Set<string>();
    private clicked = 0; // the mouse's buttons that are held

    constructor(
        private readonly isPlaying: () => boolean,
        private readonly changed: () => void,
    ) {
        addEventListener('keydown', (event) => {
            if (!isPlaying() || isForAnotherControl(event) || !PLAYING_KEYS.has(event.code)) return;
            event.preventDefault();
            this.held.add(event.code);
            changed();
        });
        addEventListener('keyup', (event) => {
            if (this.held.delete(event.code)) changed();
        });
        addEventListener('blur', () => {
            this.held.clear();
            this.clicked = 0;
            changed();
        });
        this.listenToMouse(find('canvas', HTMLCanvasElement));
    }

    read(kind: SeatKind): Intent {
        const pressed = (key: keyof typeof KEYS) => Number(KEYS[key].some((code) => this.held.has(code)));
        const stick = { x: pressed('right') - pressed('left'), y: pressed('up') - pressed('down') };
        return {
            ...IDLE,
            stick,
            pedal: kind === 'side' ? stick.x || stick.y : stick.y,
            action: pressed('action') > 0 || (kind === 'character' && pressed('up') > 0),
            buttons: this.clicked | maskOf((button) => this.held.has(BUTTON_KEYS[button]!)),
        };
    }

    // Pointer events would leave out a second button that goes down while the first is held.
    private listenToMouse(canvas: HTMLCanvasElement): void {
        canvas.addEventListener('mousedown', (event) => {
            if (!this.isPlaying() || event.shiftKey || device === 'touch') return; // A tap poses as a click.
            this.clicked = event.buttons & MOUSE_BUTTONS;
            this.changed();
        });
        addEventListener('mouseup', (event) => {
            this.clicked &= event.buttons;
            this.changed();
        });
        canvas.addEventListener('contextmenu', (event) => {
            if (this.isPlaying() && !event.shiftKey) event.preventDefault();
        });
    }
}
