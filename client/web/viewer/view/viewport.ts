// The canvas: what the camera looks at, and what the pointer does to it.

import type { World } from 'detent-client';
import { Camera } from './camera.js';
import { find, prepareCanvas } from '../dom.js';
import { drawServerPose } from '../draw/bodies.js';
import { outlineOf } from '../draw/outline.js';
import { Pen } from '../draw/pen.js';
import { drawWorld } from '../draw/world.js';
import { bodyAt, fitAll, fitAtFirst, isLegible } from './framing.js';
import { between, length, type Point } from '../geometry.js';
import type { Predicting } from '../input/predicting.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';

const DRAG = 4; // px that a press must move to be a drag and not a click
const ZOOM_PER_PIXEL = 0.0015; // of the wheel's travel
const PIXELS_PER_LINE = 30;
const SEAT_REACH = 16; // px: how large a seat is shown when the camera starts to follow it
const CHARACTER_REACH = 28; // px, likewise
const DRIVING_SCALE = 16; // px/m, to see the road ahead

export class Viewport {
    readonly camera = new Camera();
    readonly canvas = find('canvas', HTMLCanvasElement);
    /** The body that the camera follows, or 0. */
    followed = 0;

    private hover: Point | undefined;
    private press: { at: Point; dragged: boolean } | undefined;
    /** Places the camera on the next frame. */
    private framing: ((world: World) => void) | undefined;

    constructor(
        private readonly session: Session,
        private readonly targets: Targets,
        private readonly predicting: Predicting,
    ) {
        let shown: string | undefined;
        session.on('entered', () => {
            const isNew = session.world?.name !== shown;
            shown = session.world?.name;
            this.followed = 0;
            this.framing = (world) => {
                if (isNew) fitAtFirst(this.camera, world);
                this.frameSeat(world);
            };
        });
        this.listen();
    }

    /** Where the pointer is in the world, while it is over the canvas. */
    get pointer(): Point | undefined {
        return this.hover && this.camera.toWorld(this.hover);
    }

    fit(): void {
        this.followed = 0;
        if (this.session.world) fitAll(this.camera, this.session.world);
    }

    follow(id: number): void {
        const body = this.session.world?.bodies.get(id);
        this.followed = body?.id ?? 0;
        if (body) this.camera.startChase(body.pose);
    }

    draw(seconds: number): void {
        const { camera, canvas, session, targets } = this;
        const { world } = session;
        [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
        const pen = new Pen(prepareCanvas(canvas, camera.width, camera.height), camera);
        if (!world) return;
        this.framing?.(world);
        this.framing = undefined;
        const subject = world.bodies.get(this.followed);
        if (subject?.character) camera.startChase(subject.pose); // To trail it takes the jolt out of a jump.
        if (subject) camera.chase(subject.pose, seconds);
        drawWorld(pen, world, world.body(session.selected), targets);
        if (world.seat && this.predicting.running) drawServerPose(pen, world.seat);
    }

    /** The camera follows a car, a character, and any seat that is too small to play from one view of the world. */
    private frameSeat(world: World): void {
        const { camera } = this;
        const { seat } = world;
        if (!seat) return;
        this.canvas.focus();
        fitAll(camera, world);
        if (!seat.vehicleDefinition && !seat.character && isLegible(camera, seat)) return;
        const reach = seat.character ? CHARACTER_REACH : SEAT_REACH;
        camera.scale = seat.vehicleDefinition ? DRIVING_SCALE : reach / outlineOf(seat).reach;
        this.follow(seat.id);
    }

    private listen(): void {
        const { canvas, camera } = this;
        const place = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });
        canvas.addEventListener('pointerdown', (event) => {
            if (event.button > 1 || !event.isPrimary) return;
            const isForTheGame = event.pointerType === 'mouse' && event.button === 0 && !event.shiftKey;
            if (isForTheGame && this.session.seat) return;
            canvas.setPointerCapture(event.pointerId);
            this.press = { at: place(event), dragged: false };
        });
        canvas.addEventListener('pointermove', (event) => {
            if (event.isPrimary) this.movePointer(place(event));
        });
        canvas.addEventListener('pointerup', (event) => {
            if (this.press?.dragged === false && this.session.world)
                this.session.selected = bodyAt(this.session.world, camera.toWorld(place(event)), camera)?.id ?? 0;
        });
        canvas.addEventListener('lostpointercapture', () => (this.press = undefined));
        canvas.addEventListener('pointerleave', () => (this.hover = undefined));
        const zoom = (event: WheelEvent) => {
            event.preventDefault();
            const travel = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
            camera.zoom(Math.exp(-travel * ZOOM_PER_PIXEL), place(event));
        };
        canvas.addEventListener('wheel', zoom, { passive: false });
    }

    private movePointer(to: Point): void {
        this.hover = to;
        if (!this.press) return;
        const moved = between(this.press.at, to);
        if (!this.press.dragged && length(moved) < DRAG) return;
        this.press = { at: to, dragged: true };
        this.followed = 0;
        this.camera.pan(moved);
    }
}
