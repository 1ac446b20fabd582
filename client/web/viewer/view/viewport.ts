// The canvas: what the camera looks at, and what the pointer does to it.

import type { World } from 'detent-client';
import { isAddressedToPlay } from '../address.js';
import { find, prepareCanvas } from '../dom.js';
import { drawServerPose } from '../draw/bodies.js';
import { Pen } from '../draw/pen.js';
import { drawWorld } from '../draw/world.js';
import type { Point } from '../geometry.js';
import { device } from '../input/device.js';
import type { Predicting } from '../input/predicting.js';
import type { Insight } from '../insight/insight.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';
import { Camera } from './camera.js';
import { bodyAt, fitAll, fitAtFirst, fitSeat, leadFor } from './framing.js';
import { listenForGestures } from './gestures.js';

export class Viewport {
    readonly camera = new Camera();
    readonly canvas = find('canvas', HTMLCanvasElement);
    /** The body that the camera follows, or 0. */
    followed = 0;

    private hover: Point | undefined;
    /** How the camera was placed, to do so again on a canvas of another size. It ends when the user moves the camera. */
    private framing: ((world: World) => void) | undefined;
    private isFramed = false;

    constructor(
        private readonly session: Session,
        private readonly targets: Targets,
        private readonly predicting: Predicting,
        private readonly insight: Insight,
    ) {
        let shown: string | undefined;
        session.on('entered', () => {
            const isNew = session.world?.name !== shown;
            shown = session.world?.name;
            this.followed = 0;
            if (session.seat) this.canvas.focus();
            if (session.seat) this.frame(this.frameSeat.bind(this));
            else if (isNew) this.frame(fitAtFirst.bind(undefined, this.camera));
        });
        this.listen();
    }

    /** Where the pointer is in the world, while it is over the canvas. */
    get pointer(): Point | undefined {
        return this.hover && this.camera.toWorld(this.hover);
    }

    fit(): void {
        this.followed = 0;
        this.frame(fitAll.bind(undefined, this.camera));
    }

    follow(id: number): void {
        const body = this.session.world?.bodies.get(id);
        this.followed = body?.id ?? 0;
        this.framing = undefined;
        if (body) this.camera.startChase(body.pose);
    }

    draw(seconds: number): void {
        const { camera, canvas, session, targets } = this;
        const { world } = session;
        this.measure();
        const pen = new Pen(prepareCanvas(canvas, camera.width, camera.height), camera);
        if (!world) return;
        if (!this.isFramed) this.framing?.(world);
        this.isFramed = true;
        const subject = world.bodies.get(this.followed);
        if (subject?.character) camera.startChase(subject.pose); // To trail it takes the jolt out of a jump.
        if (subject) camera.chase(subject.pose, seconds, leadFor(camera, subject));
        drawWorld(pen, world, session, targets, this.insight);
        if (world.seat && this.predicting.running) drawServerPose(pen, world.seat);
    }

    private measure(): void {
        const { camera, canvas } = this;
        if (camera.width === canvas.clientWidth && camera.height === canvas.clientHeight) return;
        [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
        camera.covered = parseFloat(getComputedStyle(canvas).getPropertyValue('--bar'));
        this.isFramed = false;
    }

    /** Places the camera on the next frame. */
    private frame(framing: (world: World) => void): void {
        [this.framing, this.isFramed] = [framing, false];
    }

    private frameSeat(world: World): void {
        const { seat } = world;
        if (!seat) return fitAll(this.camera, world);
        this.followed = fitSeat(this.camera, world, seat) ? seat.id : 0;
        this.camera.startChase(seat.pose);
    }

    /** Whether a stray touch must not take the user out of the game, by selecting or by ending Follow. */
    private get isAbsorbed(): boolean {
        return this.session.seat !== 0 && (device === 'touch' || isAddressedToPlay());
    }

    private listen(): void {
        const { camera, session } = this;
        listenForGestures(this.canvas, {
            accepts: ({ pointerType, button, shiftKey }) => !session.seat || pointerType !== 'mouse' || button !== 0 || shiftKey,
            hover: (at) => (this.hover = at),
            tap: (at) => {
                if (session.world && !this.isAbsorbed && !isAddressedToPlay())
                    session.selected = bodyAt(session.world, camera.toWorld(at), camera)?.id ?? 0;
            },
            drag: (by) => {
                if (this.followed && this.isAbsorbed) return;
                [this.followed, this.framing] = [0, undefined];
                camera.pan(by);
            },
            zoom: (factor, at, by) => {
                this.framing = undefined;
                camera.zoom(factor, this.followed ? camera.toScreen(camera.center) : at);
                if (by && !this.followed) camera.pan(by);
            },
        });
    }
}
