// The forms for a body's targets. A change sets the target again, and a goal left blank clears it.

import type { RequestName, SetTargetAngle, SetTargetPosition, SetTargetVelocity, WorldBody } from 'detent-client';
import { ORIGIN } from '../geometry.js';
import type { PlayerInput } from '../input/player-input.js';
import type { Session } from '../session.js';
import { PLAIN_MOVE, PLAIN_TURN, type Targets } from '../targets.js';
import { angleFields, positionFields, velocityFields } from './fields.js';
import { Form, type Subject } from './form.js';

export type AnyForm = Pick<Form<unknown>, 'fieldset' | 'refresh'>;

interface Subjects {
    turn: Subject<SetTargetAngle>;
    move: Subject<SetTargetVelocity>;
    go?: Subject<SetTargetPosition>;
}

function hasAim({ angle, angularVelocity, point, track }: SetTargetAngle): boolean {
    return (angle ?? angularVelocity ?? point ?? track) !== undefined;
}

/** A method or a limit for a body that has no target holds it as it is. */
function byCommand(body: WorldBody, session: Session, targets: Targets): Subjects {
    const present = () => targets.of(body.id);
    const noMove = { ...PLAIN_MOVE, local: body.vehicleDefinition !== undefined };
    const send = async (name: RequestName, message: object) => {
        await session.client.request(name, { ...message, body: body.id });
        await targets.refreshSelected();
    };
    return {
        turn: {
            current: () => present()?.targetAngle ?? PLAIN_TURN,
            submit(turn) {
                if (!hasAim(turn) && present()?.targetAngle) return send('clearTargets', { target: 'angular' });
                return send('setTargetAngle', hasAim(turn) ? turn : { ...turn, angle: body.angle });
            },
        },
        move: {
            current: () => (present()?.targetPosition ? undefined : (present()?.targetVelocity ?? noMove)),
            submit(move) {
                if (!move.velocity && present()?.targetVelocity) return send('clearTargets', { target: 'linear' });
                return send('setTargetVelocity', { ...move, velocity: move.velocity ?? ORIGIN });
            },
        },
        go: {
            current: () => present()?.targetPosition,
            submit: (go) => (go.position ? send('setTargetPosition', go) : send('clearTargets', { target: 'linear' })),
        },
    };
}

/** Each change is tried as a command first, so that inputs never go on carrying what the server refuses. */
function byInput(body: WorldBody, session: Session, input: PlayerInput): Subjects {
    return {
        turn: {
            current: () => input.turning,
            async submit(turn) {
                await session.client.request('setTargetAngle', { ...turn, angle: body.angle, body: body.id });
                input.turning = turn;
            },
        },
        move: {
            current: () => input.moving,
            async submit(move) {
                await session.client.request('setTargetVelocity', { ...move, velocity: ORIGIN, body: body.id });
                input.moving = move;
            },
        },
    };
}

export function formsFor(body: WorldBody, session: Session, targets: Targets, input: PlayerInput): AnyForm[] {
    const { definition, vehicleDefinition: vehicle } = body;
    const given = { isVehicle: vehicle !== undefined, isOwnSeat: body.id === session.seat };
    const isBob = [...(session.world?.pendulums.values() ?? [])].some((pendulum) => pendulum.body === body.id);
    if (definition.type === 'static' || isBob || definition.character) return [];
    if (given.isOwnSeat ? given.isVehicle : session.role === 'player') return [];

    const { turn, move, go } = given.isOwnSeat ? byInput(body, session, input) : byCommand(body, session, targets);
    const forms: AnyForm[] = [new Form('Target velocity', velocityFields(given), move)];
    if (go) forms.push(new Form('Target position', positionFields(given), go));
    if (!definition.fixedRotation && vehicle?.view !== 'side')
        forms.unshift(new Form('Target angle', angleFields(given), turn));
    for (const { fieldset } of forms) fieldset.disabled = session.role === 'spectator' || !session.isChangeable;
    return forms;
}
