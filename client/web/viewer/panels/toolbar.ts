// The bar over the canvas: what each of its buttons does, and when.

import type { Answer, BodyTargets, Client, Command, Init, World } from 'detent-client';
import { element, find, isForAnotherControl, setText } from '../dom.js';
import { tickName } from '../format.js';
import type { Point } from '../geometry.js';
import type { Predicting } from '../input/predicting.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';
import type { Viewport } from '../view/viewport.js';
import { setUpMenu } from './menu.js';
import { attempt } from './toasts.js';

const FURTHER = (2 * Math.PI) / 3; // rad
const LONGEST_BATCH = 1000; // commands
const BLAST = { radius: 6, impulse: 12, ignoreMass: true }; // m and m/s
const PERSON = { width: 0.6, height: 1.8 }; // m

const SPAWNS: Record<string, (client: Client, position: Point) => Promise<Answer>> = {
    Box: (client, position) => client.request('spawn', { position, shapes: [{ box: { width: 1, height: 1 } }] }),
    Ball: (client, position) =>
        client.request('spawn', { position, shapes: [{ circle: { radius: 0.5 }, restitution: 0.6 }] }),
    Character: (client, position) =>
        client.request('spawn', { position, seat: true, character: {}, shapes: [{ capsule: PERSON }] }),
    Car: (client, position) =>
        client.request('spawnVehicle', { position, seat: true, view: client.world?.gravity.y ? 'side' : 'topDown' }),
};

interface Action {
    button: HTMLButtonElement;
    key?: string;
    /** These two are true if left out. */
    isOffered?(): boolean;
    isPossible?(): boolean;
    /** For a switch. */
    isPressed?(): boolean;
    label?(): string;
    /** If it returns a promise that fails, the user is told. */
    run(): unknown;
}

/** The commands that give new target angles to all that hold one, so that their methods can be compared. */
function furtherTurns({ world }: Session, targets: BodyTargets[]): Init<Command>[] {
    return targets.flatMap(({ body, targetAngle }) => {
        if (targetAngle?.angle === undefined || world?.body(body)?.definition.seat !== false) return [];
        return [{ setTargetAngle: { ...targetAngle, body, angle: targetAngle.angle + FURTHER } }];
    });
}

async function turnAll(session: Session, targets: Targets): Promise<void> {
    const { client, world } = session;
    const turns = furtherTurns(session, await targets.askForAll());
    if (session.world !== world) return;
    const batches = [];
    while (turns.length > 0) batches.push(client.request('batch', { commands: turns.splice(0, LONGEST_BATCH) }));
    await Promise.all(batches);
}

function actionsFor(session: Session, viewport: Viewport, targets: Targets, predicting: Predicting): Action[] {
    const button = (id: string) => find(id, HTMLButtonElement);
    const isBackend = () => session.role === 'backend';
    const isPaused = () => session.world?.paused === true;
    const subject = () => session.selected || session.seat;
    const isFree = (id: number) => session.world?.body(id)?.definition.seat === true && !session.takenSeats.has(id);
    const chosenSeat = () => (isFree(session.selected) ? session.selected : undefined);
    return [
        {
            button: button('seat'),
            isOffered: () => session.role !== 'spectator' && session.isChangeable,
            isPossible: () => (session.listing?.seats ?? 0) > 0,
            label: () => (session.seat ? 'Leave the seat' : chosenSeat() ? 'Take this seat' : 'Take a seat'),
            run() {
                const join = session.seat ? {} : { takeSeat: !chosenSeat(), seat: chosenSeat() };
                return session.world && session.enter(session.world.name, join);
            },
        },
        {
            button: button('predict'),
            isOffered: () => session.seat !== 0,
            isPressed: () => predicting.isWanted,
            run() {
                viewport.canvas.focus(); // Space is for jumping.
                return predicting.toggle();
            },
        },
        {
            button: button('pause'),
            key: 'p',
            isOffered: isBackend,
            isPossible: () => !session.replayEnd,
            label: () => (isPaused() ? 'Resume' : 'Pause'),
            run: () => session.client.request(isPaused() ? 'resume' : 'pause'),
        },
        {
            button: button('step'),
            key: '.',
            isOffered: isBackend,
            isPossible: () => isPaused() && !session.replayEnd,
            run: () => session.client.request('step'),
        },
        {
            button: button('reset'),
            isOffered: () => isBackend() && session.isChangeable,
            run() {
                const isAlone = (session.listing?.players ?? 0) <= (session.world?.player ? 1 : 0);
                viewport.canvas.focus(); // Space is for jumping.
                if (!isAlone && !confirm('Others are playing. Reset the world for all?')) return;
                return session.client.request('resetWorld');
            },
        },
        {
            button: button('turn'),
            key: 't',
            isOffered: () => isBackend() && session.isChangeable && furtherTurns(session, targets.all).length > 1,
            run: () => turnAll(session, targets),
        },
        {
            button: button('blast'),
            key: 'b',
            isOffered: () => isBackend() && session.isChangeable,
            run() {
                const center = viewport.pointer ?? viewport.camera.center;
                return session.client.request('applyRadialImpulse', { center, ...BLAST });
            },
        },
        {
            button: button('follow'),
            key: 'f',
            isPossible: () => viewport.followed !== 0 || subject() !== 0,
            isPressed: () => viewport.followed !== 0,
            run: () => viewport.follow(viewport.followed ? 0 : subject()),
        },
        { button: button('fit'), key: '0', run: () => viewport.fit() },
    ];
}

function describeTime({ tick, paused, restores, restoredTick }: World): string {
    const restore = restores > 0 ? `, restored at ${tickName(restoredTick)}` : '';
    return `${tickName(tick)}${paused ? ', paused' : ''}${restore}`;
}

/** Returns a function that brings it up to date. */
export function setUpToolbar(
    session: Session,
    viewport: Viewport,
    targets: Targets,
    predicting: Predicting,
): () => void {
    const actions = actionsFor(session, viewport, targets, predicting);
    for (const action of actions) action.button.onclick = () => attempt(action.run());
    addEventListener('keydown', (event) => {
        const button = actions.find(({ key }) => key === event.key.toLowerCase())?.button;
        if (button && !button.hidden && !isForAnotherControl(event)) button.click();
    });

    const spawn = find('spawn', HTMLSelectElement);
    spawn.append(...Object.keys(SPAWNS).map((name) => element('option', name)));
    setUpMenu(spawn, (kind) => {
        const spawning = SPAWNS[kind]?.(session.client, viewport.camera.center);
        attempt(spawning?.then(({ bodyId = 0 }) => (session.selected = bodyId)));
    });

    return () => {
        const { world } = session;
        for (const action of actions) {
            action.button.hidden = action.isOffered?.() === false;
            action.button.disabled = !session.isLive || action.isPossible?.() === false;
            if (action.isPressed) action.button.ariaPressed = String(action.isPressed());
            if (action.label) setText(action.button, action.label());
        }
        spawn.hidden = session.role !== 'backend' || !session.isChangeable;
        spawn.disabled = !session.isLive;
        setText(find('title', HTMLElement), world?.name ?? '');
        setText(find('badge', HTMLElement), world?.replay ? 'replay' : session.listing?.recording ? 'recording' : '');
        setText(find('tick', HTMLElement), world ? describeTime(world) : '');
    };
}
