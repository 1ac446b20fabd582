// What each of the toolbar's buttons does, and when.

import type { Command, Init } from 'detent-client';
import { find } from '../dom.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';
import type { Viewport } from '../viewport.js';
import { attempt } from './toasts.js';

const FURTHER = (2 * Math.PI) / 3; // rad

export interface Action {
    button: HTMLButtonElement;
    key?: string;
    /** These two are true if left out. */
    isOffered?(): boolean;
    isPossible?(): boolean;
    label?(): string;
    run(): void;
}

/** The commands that give new target angles to all that hold one, so that their methods can be compared. */
function furtherTurns({ world }: Session, targets: Targets): Init<Command>[] {
    return targets.all.flatMap(({ body, targetAngle }) => {
        if (targetAngle?.angle === undefined || world?.body(body)?.definition.seat !== false) return [];
        return [{ setTargetAngle: { ...targetAngle, body, angle: targetAngle.angle + FURTHER } }];
    });
}

export function actionsFor(session: Session, viewport: Viewport, targets: Targets): Action[] {
    const button = (id: string) => find(id, HTMLButtonElement);
    const isBackend = () => session.role === 'backend';
    const isPaused = () => session.world?.paused === true;
    const subject = () => session.selected || session.seat;
    const chosenSeat = () => (session.world?.body(session.selected)?.definition.seat ? session.selected : undefined);
    return [
        {
            button: button('seat'),
            isOffered: () => session.role !== 'spectator' && session.isChangeable,
            isPossible: () => (session.listing?.seats ?? 0) > 0,
            label: () => (session.seat ? 'Leave the seat' : chosenSeat() ? 'Take this seat' : 'Take a seat'),
            run() {
                const join = session.seat ? {} : { takeSeat: !chosenSeat(), seat: chosenSeat() };
                if (session.world) attempt(session.enter(session.world.name, join));
            },
        },
        {
            button: button('pause'),
            key: 'p',
            isOffered: isBackend,
            isPossible: () => !session.replayEnd,
            label: () => (isPaused() ? 'Resume' : 'Pause'),
            run() {
                attempt(session.client.request(isPaused() ? 'resume' : 'pause'));
            },
        },
        {
            button: button('step'),
            key: '.',
            isOffered: isBackend,
            isPossible: () => isPaused() && !session.replayEnd,
            run() {
                attempt(session.client.request('step'));
            },
        },
        {
            button: button('turn'),
            key: 't',
            isOffered: () => isBackend() && session.isChangeable && furtherTurns(session, targets).length > 1,
            run() {
                attempt(session.client.request('batch', { commands: furtherTurns(session, targets) }));
            },
        },
        {
            button: button('follow'),
            key: 'f',
            isPossible: () => viewport.followed !== 0 || subject() !== 0,
            run() {
                viewport.follow(viewport.followed ? 0 : subject());
            },
        },
        {
            button: button('fit'),
            key: '0',
            run() {
                viewport.fit();
            },
        },
    ];
}
