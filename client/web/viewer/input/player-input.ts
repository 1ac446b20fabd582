// Plays the user's seat: turns what the keys, the fingers and the gamepads ask for into inputs.

import type { Init, Input, WorldBody } from 'detent-client';
import { along, between, clamp, length, ORIGIN, rotate, type Point } from '../geometry.js';
import type { Session } from '../session.js';
import { PLAIN_MOVE, PLAIN_TURN, type Targets } from '../targets.js';
import { device, watchDevices } from './device.js';
import { readGamepads } from './gamepad.js';
import { Keyboard } from './keyboard.js';
import type { Predicting } from './predicting.js';
import { BUTTONS, gameButtons, IDLE, isVehicle, kindOf, type Intent, type SeatKind } from './seat.js';
import { TouchControls } from './touch.js';

const USUAL_SPEED = 8; // m/s, for a body with no limit of its own
const STANDSTILL = 0.5; // m/s, below which a car changes direction instead of braking
const AIM_STEP = 0.005; // rad
const LEAST_INTERVAL = 30; // ms between inputs that no press caused
const UPRIGHT = 0.3; // of a stick's tilt up or down, short of which it only means sideways
const DROP = 0.8; // likewise, to drop through a ledge

type Controls = Pick<Input, 'targetVelocity' | 'targetAngle'> & Init<Pick<Input, 'drive' | 'shiftGear' | 'walk'>>;

function combine(a: Intent, b: Intent): Intent {
    const sum = (one: number, other: number) => clamp(one + other, -1, 1);
    return {
        stick: { x: sum(a.stick.x, b.stick.x), y: sum(a.stick.y, b.stick.y) },
        aim: along(a.aim, b.aim),
        pedal: sum(a.pedal, b.pedal),
        action: a.action || b.action,
        buttons: a.buttons | b.buttons,
    };
}

export class PlayerInput {
    /** The method and limits that its inputs carry. */
    turning = PLAIN_TURN;
    moving = PLAIN_MOVE;

    private readonly keyboard = new Keyboard(() => this.seat !== undefined, this.send.bind(this));
    private readonly touch = new TouchControls(this.send.bind(this));
    private buttons = 0; // as last sent
    private pointer: Point | undefined;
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
        session.on('reset', () => ([this.last, this.buttons] = [undefined, 0])); // What is held is sent again.
        watchDevices();
    }

    /** Whether the seat turns to face the pointer. */
    get aims(): boolean {
        return this.seat !== undefined && kindOf(this.seat) === 'turret';
    }

    /** Call on each frame, with the seat as it is shown and the pointer's place in the world. */
    update(body: WorldBody | undefined, pointer: Point | undefined): void {
        [this.seat, this.pointer] = [body, pointer];
        const intent = this.read();
        if (intent.buttons !== this.buttons || performance.now() - this.lastAt >= LEAST_INTERVAL) this.send(intent);
    }

    /** Shows the touch controls that suit the seat. */
    refresh(): void {
        this.touch.refresh(this.session.world);
    }

    private read(): Intent {
        if (!this.seat) return IDLE;
        const kind = kindOf(this.seat);
        return [this.keyboard.read(kind), this.touch.read(), ...readGamepads(kind)].reduce(combine);
    }

    private send(intent = this.read()): void {
        this.steer(intent);
        this.pressButtons(intent);
    }

    /** Also while the connection is lost, so that the client knows which to press again. */
    private pressButtons({ buttons }: Intent): void {
        const [before, seat] = [this.buttons, this.session.world?.seat];
        this.buttons = buttons;
        if (buttons === before || !seat) return;
        this.session.client.input({ buttons });
        for (const button of BUTTONS) if (buttons & ~before & (1 << button)) this.predicting.fire(button, seat);
    }

    private steer(intent: Intent): void {
        const { seat, session } = this;
        if (!seat || !session.isLive) return;
        const controls = this.controlsFor(kindOf(seat), seat, intent);
        const json = JSON.stringify(controls);
        if (json === this.last) return;
        session.client.input(controls);
        [this.last, this.lastAt] = [json, performance.now()];
        const { targetAngle, targetVelocity } = controls;
        this.targets.sent = { body: seat.id, targetAngle, targetVelocity };
    }

    private controlsFor(kind: SeatKind, seat: WorldBody, intent: Intent): Controls {
        if (isVehicle(kind)) return this.drive(seat, intent);
        if (kind === 'character') return this.walk(seat, intent);
        const way = kind === 'turret' ? this.wayToFace(seat, intent) : ORIGIN;
        if (length(way) > 0) this.aim = Math.round(Math.atan2(way.y, way.x) / AIM_STEP) * AIM_STEP;
        return this.move(seat, intent);
    }

    /** With keys and no mouse, a seat that has something to fire faces the way that it goes. */
    private wayToFace(seat: WorldBody, { aim, stick }: Intent): Point {
        if (device !== 'keyboard') return aim;
        if (this.pointer) return between(seat.pose, this.pointer);
        return gameButtons(this.session.world).length > 0 ? stick : ORIGIN;
    }

    /** Right is right on the screen, also for a character that stands on the ceiling. */
    private walk({ definition }: WorldBody, { stick, action }: Intent): Controls {
        const isUpsideDown = (this.session.world?.gravity.y ?? 0) * (definition.gravityScale ?? 1) > 0;
        const speed = stick.x * (definition.limits?.maxSpeed ?? USUAL_SPEED) * (isUpsideDown ? -1 : 1);
        return { walk: { speed, jump: action, drop: stick.y < -DROP } };
    }

    /** Under gravity, a body is left to fall unless it is sent up or down. */
    private move({ definition }: WorldBody, { stick }: Intent): Controls {
        const { aim } = this;
        const speed = definition.limits?.maxSpeed ?? USUAL_SPEED;
        const velocity = along(ORIGIN, stick, speed / Math.max(length(stick), 1));
        const hasWeight = Boolean(this.session.world?.gravity.y) && definition.gravityScale !== 0;
        return {
            targetVelocity: { ...this.moving, velocity, axes: hasWeight && Math.abs(stick.y) < UPRIGHT ? 'x' : 'both' },
            targetAngle: aim === undefined ? undefined : { ...this.turning, angle: aim },
        };
    }

    /** Asking for the other direction brakes, and once the car has stopped, changes gear. */
    private drive(body: WorldBody, { stick, pedal, action }: Intent): Controls {
        const way = Math.sign(pedal);
        const braking = way * rotate(body.velocity, -body.angle).x < -STANDSTILL;
        const driving = way !== 0 && !braking;
        const drive = {
            throttle: driving ? Math.abs(pedal) : 0,
            brake: braking ? Math.abs(pedal) : 0,
            handbrake: Number(action),
            steer: kindOf(body) === 'side' ? 0 : -stick.x,
        };
        const inReverse = (body.vehicle?.targetGear ?? 0) < 0;
        return driving && inReverse !== way < 0 ? { drive, shiftGear: { gear: way } } : { drive };
    }
}
