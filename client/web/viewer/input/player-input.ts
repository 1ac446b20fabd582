// Plays the user's seat: turns keys and the pointer into inputs.

import type { Init, Input, WorldBody } from 'detent-client';
import { find, isForAnotherControl } from '../dom.js';
import { along, between, length, ORIGIN, rotate, type Point } from '../geometry.js';
import type { Predicting } from './predicting.js';
import type { Session } from '../session.js';
import { PLAIN_MOVE, PLAIN_TURN, type Targets } from '../targets.js';

const USUAL_SPEED = 8; // m/s, for a body with no limit of its own
const STANDSTILL = 0.5; // m/s, below which a car changes direction instead of braking
const AIM_STEP = 0.005; // rad
const LEAST_INTERVAL = 30; // ms between inputs that no key caused

// By place on the keyboard, whatever its layout.
const KEYS = {
    up: ['KeyW', 'ArrowUp'],
    down: ['KeyS', 'ArrowDown'],
    left: ['KeyA', 'ArrowLeft'],
    right: ['KeyD', 'ArrowRight'],
    handbrake: ['Space'],
    jump: ['Space', 'KeyW', 'ArrowUp'],
};
const BUTTON_KEYS = ['KeyJ', 'KeyK', 'KeyL', 'Semicolon']; // from button 0
const PLAYING_KEYS = new Set([...Object.values(KEYS).flat(), ...BUTTON_KEYS]);
const MOUSE_BUTTONS = 0b11; // Left and right have the same bits in an event as buttons 0 and 1 have in an input.

type Controls = Pick<Input, 'targetVelocity' | 'targetAngle'> & Init<Pick<Input, 'drive' | 'shiftGear' | 'walk'>>;

export class PlayerInput {
    /** The method and limits that its inputs carry. */
    turning = PLAIN_TURN;
    moving = PLAIN_MOVE;

    private readonly held = new Set<string>();
    private clicked = 0; // the mouse's buttons that are held
    private buttons = 0; // those and the keys', as last sent
    private aim: number | undefined;
    private seat: WorldBody | undefined;
    private last: string | undefined; // the input that was sent, as JSON
    private lastAt = 0;

    constructor(
        private readonly session: Session,
        private readonly targets: Targets,
        private readonly predicting: Predicting,
    ) {
        session.on('entered', () => {
            this.turning = PLAIN_TURN;
            this.moving = PLAIN_MOVE;
            this.aim = this.seat = this.last = undefined;
        });
        session.on('status', () => (this.last = undefined)); // The server lets go of a player that drops.
        addEventListener('keydown', (event) => {
            if (!this.seat || isForAnotherControl(event) || !PLAYING_KEYS.has(event.code)) return;
            event.preventDefault();
            this.held.add(event.code);
            this.send();
        });
        addEventListener('keyup', (event) => {
            if (this.held.delete(event.code)) this.send();
        });
        addEventListener('blur', () => {
            this.held.clear();
            this.clicked = 0;
            this.send();
        });
        this.listenToMouse(find('canvas', HTMLCanvasElement));
    }

    /** Whether the seat turns to face the pointer. */
    get aims(): boolean {
        const { seat } = this;
        return seat !== undefined && !seat.vehicleDefinition && !seat.character && !seat.definition.fixedRotation;
    }

    /** Call on each frame, with the seat as it is shown and the pointer's place in the world. */
    update(body: WorldBody | undefined, pointer: Point | undefined): void {
        this.seat = body;
        if (body && pointer && this.aims) {
            const { x, y } = between(body.pose, pointer);
            this.aim = Math.round(Math.atan2(y, x) / AIM_STEP) * AIM_STEP;
        }
        if (performance.now() - this.lastAt >= LEAST_INTERVAL) this.send();
    }

    // Pointer events would leave out a second button that goes down while the first is held.
    private listenToMouse(canvas: HTMLCanvasElement): void {
        canvas.addEventListener('mousedown', (event) => {
            if (!this.seat || event.shiftKey) return;
            this.clicked = event.buttons & MOUSE_BUTTONS;
            this.send();
        });
        addEventListener('mouseup', (event) => {
            this.clicked &= event.buttons;
            this.send();
        });
        canvas.addEventListener('contextmenu', (event) => {
            if (this.seat && !event.shiftKey) event.preventDefault();
        });
    }

    private send(): void {
        this.steer();
        this.pressButtons();
    }

    /** Also while the connection is lost, so that the client knows which to press again. */
    private pressButtons(): void {
        const buttons = BUTTON_KEYS.reduce((mask, code, i) => mask | (Number(this.held.has(code)) << i), this.clicked);
        const [before, seat] = [this.buttons, this.session.world?.seat];
        this.buttons = buttons;
        if (buttons === before || !seat) return;
        this.session.client.input({ buttons });
        for (const button of BUTTON_KEYS.keys()) if (buttons & ~before & (1 << button)) this.predicting.fire(button, seat);
    }

    private steer(): void {
        const { seat, session } = this;
        if (!seat || !session.isLive) return;
        const controls = seat.vehicleDefinition ? this.drive(seat) : seat.character ? this.walk(seat) : this.move(seat);
        const json = JSON.stringify(controls);
        if (json === this.last) return;
        session.client.input(controls);
        [this.last, this.lastAt] = [json, performance.now()];
        const { targetAngle, targetVelocity } = controls;
        this.targets.sent = { body: seat.id, targetAngle, targetVelocity };
    }

    private pressed(key: keyof typeof KEYS): number {
        return Number(KEYS[key].some((code) => this.held.has(code)));
    }

    private get stick(): Point {
        return { x: this.pressed('right') - this.pressed('left'), y: this.pressed('up') - this.pressed('down') };
    }

    /** Right is right on the screen, also for a character that stands on the ceiling. */
    private walk({ definition }: WorldBody): Controls {
        const isUpsideDown = (this.session.world?.gravity.y ?? 0) * (definition.gravityScale ?? 1) > 0;
        const speed = this.stick.x * (definition.limits?.maxSpeed ?? USUAL_SPEED) * (isUpsideDown ? -1 : 1);
        return { walk: { speed, jump: this.pressed('jump') > 0, drop: this.pressed('down') > 0 } };
    }

    /** Under gravity, a body is left to fall unless a key says otherwise. */
    private move({ definition }: WorldBody): Controls {
        const { stick, aim } = this;
        const speed = definition.limits?.maxSpeed ?? USUAL_SPEED;
        const velocity = along(ORIGIN, stick, speed / (length(stick) || 1));
        const falls = Boolean(this.session.world?.gravity.y) && definition.gravityScale !== 0 && stick.y === 0;
        return {
            targetVelocity: { ...this.moving, velocity, axes: falls ? 'x' : 'both' },
            targetAngle: aim === undefined ? undefined : { ...this.turning, angle: aim },
        };
    }

    /** Asking for the other direction brakes, and once the car has stopped, changes gear. */
    private drive(body: WorldBody): Controls {
        const { x, y } = this.stick;
        const fromTheSide = body.vehicleDefinition?.view === 'side';
        const way = fromTheSide ? x || y : y;
        const braking = way * rotate(body.velocity, -body.angle).x < -STANDSTILL;
        const driving = way !== 0 && !braking;
        const drive = {
            throttle: Number(driving),
            brake: Number(braking),
            handbrake: this.pressed('handbrake'),
            steer: fromTheSide ? 0 : -x,
        };
        const inReverse = (body.vehicle?.targetGear ?? 0) < 0;
        return driving && inReverse !== way < 0 ? { drive, shiftGear: { gear: way } } : { drive };
    }
}
