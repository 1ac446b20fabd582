// The forms for a body's targets. A change sets the target again, and a goal left blank clears it.

import type {
    BodyTargets,
    RequestName,
    SetTargetAngle,
    SetTargetPosition,
    SetTargetVelocity,
    TargetKind,
    WorldBody,
} from 'detent-client';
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

type Change = [name: RequestName, request: object];
type Writer<T> = (edited: T, present?: BodyTargets) => Change;

function hasAim({ angle, angularVelocity, point, track }: SetTargetAngle): boolean {
    return (angle ?? angularVelocity ?? point ?? track) !== undefined;
}

/** A method or a limit for a body that has no target holds it as it is. */
function byCommand(body: WorldBody, session: Session, targets: Targets): Subjects {
    const { world } = session;
    const noMove = { ...PLAIN_MOVE, local: body.vehicleDefinition !== undefined };
    const clear = (target: TargetKind): Change => ['clearTargets', { target }];
    const subject = <T>(read: (present?: BodyTargets) => T | undefined, write: Writer<T>): Subject<T> => ({
        current: () => read(targets.of(body.id)),
        async change(edit) {
            // What was polled may be old, or by now be another body's.
            const present = await targets.askFor(body.id);
            const message = read(present);
            if (!message || session.world !== world) throw new Error('the target has gone');
            const edited = edit(message);
            if (edited === message) return;
            const [name, request] = write(edited, present);
            await session.client.request(name, { ...request, body: body.id });
            await targets.askFor(body.id);
        },
    });
    return {
        turn: subject(
            (present) => present?.targetAngle ?? PLAIN_TURN,
            (turn, present) => {
                if (!hasAim(turn) && present?.targetAngle) return clear('angular');
                return ['setTargetAngle', hasAim(turn) ? turn : { ...turn, angle: body.angle }];
            },
        ),
        move: subject(
            (present) => (present?.targetPosition ? undefined : (present?.targetVelocity ?? noMove)),
            (move, present) => {
                if (!move.velocity && present?.targetVelocity) return clear('linear');
                return ['setTargetVelocity', { ...move, velocity: move.velocity ?? ORIGIN }];
            },
        ),
        go: subject(
            (present) => present?.targetPosition,
            (go) => (go.position ? ['setTargetPosition', go] : clear('linear')),
        ),
    };
}

/** Each change is tried as a command first, so that inputs never go on carrying what the server refuses. */
function byInput(body: WorldBody, session: Session, input: PlayerInput): Subjects {
    return {
        turn: {
            current: () => input.turning,
            async change(edit) {
                const turn = edit(input.turning);
                await session.client.request('setTargetAngle', { ...turn, angle: body.angle, body: body.id });
                input.turning = turn;
            },
        },
        move: {
            current: () => input.moving,
            async change(edit) {
                const move = edit(input.moving);
                await session.client.request('setTargetVelocity', { ...move, velocity: ORIGIN, body: body.id });
                input.moving = move;
            },
        },
    };
}

export function formsFor(body: WorldBody, session: Session, targets: Targets, input: PlayerInput): AnyForm[] {
    const { definition, vehicleDefinition: vehicle } = body;
    const given = { isVehicle: vehicle !== undefined, isOwnSeat: body.id === session.seat, world: session.world };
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
