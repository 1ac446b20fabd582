// The bar over the canvas.

import type { Answer, Client, World } from 'detent-client';
import { element, find, isForAnotherControl, setText } from '../dom.js';
import { tickName } from '../format.js';
import type { Point } from '../geometry.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';
import type { Viewport } from '../viewport.js';
import { actionsFor, type Action } from './actions.js';
import { attempt } from './toasts.js';

const SPAWNS: Record<string, (client: Client, position: Point) => Promise<Answer>> = {
    Box: (client, position) => client.request('spawn', { position, shapes: [{ box: { width: 1, height: 1 } }] }),
    Ball: (client, position) =>
        client.request('spawn', { position, shapes: [{ circle: { radius: 0.5 }, restitution: 0.6 }] }),
    Car: (client, position) =>
        client.request('spawnVehicle', { position, seat: true, view: client.world?.gravity.y ? 'side' : 'topDown' }),
};

function describeTime({ tick, paused, restores, restoredTick }: World): string {
    const restore = restores > 0 ? `, restored at ${tickName(restoredTick)}` : '';
    return `${tickName(tick)}${paused ? ', paused' : ''}${restore}`;
}

export class Toolbar {
    private readonly spawn = find('spawn', HTMLSelectElement);
    private readonly actions: Action[];

    constructor(
        private readonly session: Session,
        private readonly viewport: Viewport,
        targets: Targets,
    ) {
        this.actions = actionsFor(session, viewport, targets);
        for (const action of this.actions) {
            action.button.addEventListener('click', () => {
                action.run();
            });
        }
        addEventListener('keydown', (event) => {
            const button = this.actions.find(({ key }) => key === event.key.toLowerCase())?.button;
            if (button && !button.hidden && !isForAnotherControl(event)) button.click();
        });
        this.spawn.append(...Object.keys(SPAWNS).map((name) => element('option', name)));
        this.spawn.addEventListener('change', () => {
            attempt(this.spawnChosen());
        });
    }

    refresh(): void {
        const { session } = this;
        const { world } = session;
        for (const action of this.actions) {
            action.button.hidden = action.isOffered?.() === false;
            action.button.disabled = !session.isLive || action.isPossible?.() === false;
            if (action.label) setText(action.button, action.label());
        }
        this.spawn.hidden = session.role !== 'backend' || !session.isChangeable;
        this.spawn.disabled = !session.isLive;
        find('follow', HTMLElement).ariaPressed = String(this.viewport.followed !== 0);
        setText(find('title', HTMLElement), world?.name ?? '');
        setText(find('badge', HTMLElement), world?.replay ? 'replay' : session.listing?.recording ? 'recording' : '');
        setText(find('tick', HTMLElement), world ? describeTime(world) : '');
    }

    private async spawnChosen(): Promise<void> {
        const { session, viewport, spawn } = this;
        const spawning = SPAWNS[spawn.value]?.(session.client, viewport.camera.center);
        spawn.value = '';
        viewport.canvas.focus();
        session.selected = (await spawning)?.bodyId ?? 0;
    }
}
