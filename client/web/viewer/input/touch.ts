// The sticks and buttons on the screen, which suit the seat.

import type { World } from 'detent-client';
import { element, find } from '../dom.js';
import { along, length, ORIGIN, type Point } from '../geometry.js';
import { device } from './device.js';
import { buttonSetting, gameButtons, isVehicle, kindOf, maskOf, type Intent, type SeatKind } from './seat.js';
import { tilt } from './stick.js';

const RIM = 0.9; // of the aiming stick's travel, from which it also fires
const USUAL_RELOAD = 10; // ticks

const STICK_NAMES = { turret: 'Move', puck: 'Move', character: 'Walk', topDown: 'Steer', side: '' };

/** A button's name is one of these, or the number of one of the game's. */
type Key = 'go' | 'brake' | 'action' | number;

/** Follows the first finger that lands on a control, wherever it goes. Its place is undefined once it has lifted. */
function followFinger(control: HTMLElement, moved: (place: Point | undefined) => void, changed: () => void): void {
    let finger: number | undefined;
    const move = ({ pointerId, clientX, clientY }: PointerEvent) => {
        if (pointerId !== finger) return;
        const { x, y, width, height } = control.getBoundingClientRect();
        moved({ x: (2 * (clientX - x)) / width - 1, y: 1 - (2 * (clientY - y)) / height });
    };
    const hold = (pointerId: number | undefined) => {
        finger = pointerId;
        control.classList.toggle('held', finger !== undefined);
    };
    control.addEventListener('pointerdown', (event) => {
        if (finger !== undefined) return;
        hold(event.pointerId);
        control.setPointerCapture(event.pointerId);
        move(event);
        changed();
    });
    control.addEventListener('pointermove', move);
    control.addEventListener('lostpointercapture', ({ pointerId }) => {
        if (pointerId !== finger) return;
        hold(undefined);
        moved(undefined);
        changed();
    });
}

export class TouchControls {
    private readonly panel = find('touch', HTMLElement);
    private readonly held = new Set<Key>();
    private sticks = { move: ORIGIN, aim: ORIGIN };
    /** What the controls were made for, as JSON. */
    private layout = '';
    /** Between the shots of the aiming stick, in ms. It is undefined if the game has no button 0. */
    private reload: number | undefined;
    private firedAt = -Infinity;
    private isFiring = false;

    constructor(private readonly changed: () => void) {
        this.panel.addEventListener('contextmenu', (event) => {
            event.preventDefault();
        });
    }

    read(): Intent {
        const { held, sticks } = this;
        return {
            stick: tilt(sticks.move),
            aim: length(tilt(sticks.aim)) > 0 ? sticks.aim : ORIGIN,
            pedal: Number(held.has('go')) - Number(held.has('brake')),
            action: held.has('action'),
            buttons: maskOf((button) => held.has(button)) | Number(this.takeShot()),
        };
    }

    refresh(world: World | undefined): void {
        const kind = device === 'touch' && world?.seat ? kindOf(world.seat) : undefined;
        const buttons = gameButtons(world);
        const ticks = Number(buttonSetting(world, 0, 'Reload')) || USUAL_RELOAD;
        this.reload = world && buttons[0]?.button === 0 ? (1000 * (ticks + 1)) / world.tickRate : undefined;
        const layout = JSON.stringify([kind, buttons]);
        if (layout === this.layout) return;
        this.layout = layout;
        this.held.clear();
        this.sticks = { move: ORIGIN, aim: ORIGIN };
        this.panel.hidden = !kind;
        const games = buttons.map(({ button, label }) => this.button(button, label));
        this.panel.replaceChildren(...(kind ? this.controlsFor(kind, games) : []));
    }

    /** One thumb cannot both aim and tap, so the stick taps for it. Each tap lasts for one reading. */
    private takeShot(): boolean {
        const now = performance.now();
        const isLoaded = this.reload !== undefined && now >= this.firedAt + this.reload;
        this.isFiring = !this.isFiring && isLoaded && length(this.sticks.aim) >= RIM;
        if (this.isFiring) this.firedAt = now;
        return this.isFiring;
    }

    /** For the left thumb, and for the right. */
    private controlsFor(kind: SeatKind, games: HTMLElement[]): HTMLElement[] {
        const row = (...controls: HTMLElement[]) => element('div', ...controls);
        const hand = (...rows: HTMLElement[]) => element('div', ...rows);
        const [go, brake] = [this.button('go', 'Go', 'large'), this.button('brake', 'Brake', 'large')];
        const left = hand(kind === 'side' ? brake : this.stick('move', STICK_NAMES[kind]));
        if (isVehicle(kind)) {
            const pedals = kind === 'side' ? row(go) : row(brake, go);
            return [left, hand(row(...games, this.button('action', 'Hand brake')), pedals)];
        }
        if (kind === 'character') return [left, hand(row(...games), this.button('action', 'Jump', 'large'))];
        return [left, kind === 'turret' ? hand(row(...games), this.stick('aim', 'Aim')) : hand(row(...games))];
    }

    private button(key: Key, label: string, size = ''): HTMLElement {
        const button = element('button', label);
        button.className = size;
        followFinger(button, (place) => (place ? this.held.add(key) : this.held.delete(key)), this.changed);
        return button;
    }

    private stick(name: 'move' | 'aim', label: string): HTMLElement {
        const knob = element('span', label);
        const base = element('div', knob);
        Object.assign(base, { className: 'stick', role: 'group', ariaLabel: label });
        const move = (place = ORIGIN) => {
            const { x, y } = (this.sticks[name] = along(ORIGIN, place, 1 / Math.max(length(place), 1)));
            knob.style.translate = `${75 * x}% ${-75 * y}%`;
        };
        followFinger(base, move, this.changed);
        return base;
    }
}
