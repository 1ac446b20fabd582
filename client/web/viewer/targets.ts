// What bodies are being steered towards. Snapshots do not say, so this asks.

import type { BodyTargets, SetTargetAngle, SetTargetVelocity, World, WorldBody } from 'detent-client';
import { along, length, ORIGIN, rotate, type Point } from './geometry.js';
import { poll } from './poll.js';
import type { Session } from './session.js';

const PERIOD = 200; // ms
const SELECTED_PERIOD = 80;
const MOST_POLLED = 100; // bodies
const MOST_LISTED = 1000; // bodies in one answer

/** With the default method, no limits and no goal. */
export const PLAIN_TURN: SetTargetAngle = { method: 'braking' };
export const PLAIN_MOVE: SetTargetVelocity = { method: 'impulse', axes: 'both', local: false };

export function wantedAngle(targets: BodyTargets | undefined): number | undefined {
    return targets?.targetAngle?.angle ?? targets?.angle;
}

/** In world coordinates. One that turns with the body does so between polls, too. */
export function wantedVelocity(targets: BodyTargets | undefined, angle: number): Point | undefined {
    const { velocity: asked, local, relativeTo } = targets?.targetVelocity ?? PLAIN_MOVE;
    if (!targets?.velocity || !asked || !local || relativeTo) return targets?.velocity;
    return withLength(rotate(asked, angle), length(targets.velocity));
}

/** Within the limit that is in force. */
export function wantedSpin(targets: BodyTargets | undefined, { definition }: WorldBody): number | undefined {
    const { angularVelocity, maxSpeed = definition.limits?.maxAngularSpeed } = targets?.targetAngle ?? PLAIN_TURN;
    return angularVelocity && Math.sign(angularVelocity) * Math.min(Math.abs(angularVelocity), maxSpeed ?? Infinity);
}

function withLength(vector: Point, wanted: number): Point {
    return along(ORIGIN, vector, wanted / (length(vector) || 1));
}

/** The server says what a target velocity comes to only once it has had a tick, and never to a player. */
function withVelocity(targets: BodyTargets | undefined, world: World | undefined): BodyTargets | undefined {
    if (!targets?.targetVelocity?.velocity || targets.velocity) return targets;
    const body = world?.body(targets.body);
    const { maxSpeed: own = Infinity, axes = 'both', local } = body?.definition.limits ?? {};
    const { velocity: asked, maxSpeed = own } = targets.targetVelocity;
    const isInput = body === world?.seat;
    const velocity = withLength(asked, Math.min(length(asked), maxSpeed, isInput ? own : Infinity));
    if (!isInput || axes === 'both') return { ...targets, velocity };

    const turn = local ? (body?.angle ?? 0) : 0;
    const { x, y } = rotate(velocity, -turn);
    return { ...targets, velocity: rotate({ x: axes === 'x' ? x : 0, y: axes === 'y' ? y : 0 }, turn) };
}

export class Targets {
    private polled = new Map<number, BodyTargets>();
    private selected: { body: number; targets: BodyTargets | undefined } | undefined;
    /** A player may not ask, but knows what it has sent. */
    sent: BodyTargets | undefined;

    constructor(private readonly session: Session) {
        session.on('entered', () => {
            this.polled.clear();
            this.selected = this.sent = undefined;
        });
        poll(PERIOD, async () => {
            if (!this.mayAsk) return;
            const { targetList } = await session.client.request('getTargets', { maxBodies: MOST_POLLED });
            this.polled = new Map(targetList.bodies.map((each) => [each.body, each]));
        });
        poll(SELECTED_PERIOD, async () => {
            const body = session.world?.body(session.selected);
            if (body && this.mayAsk) await this.askFor(body.id);
            else this.selected = undefined;
        });
    }

    async askFor(body: number): Promise<BodyTargets | undefined> {
        const [targets] = (await this.session.client.request('getTargets', { body })).targetList.bodies;
        if (body === this.session.selected) this.selected = { body, targets };
        return targets;
    }

    /** The bodies that one answer has no room for are asked for one by one. Some may have gone by then. */
    async askForAll(): Promise<BodyTargets[]> {
        const { client, world } = this.session;
        const { bodies, more } = (await client.request('getTargets', { maxBodies: MOST_LISTED })).targetList;
        const last = more ? (bodies.at(-1)?.body ?? 0) : Infinity;
        const rest = [...(world?.bodies.keys() ?? [])].filter((id) => id > last);
        const answers = await Promise.all(rest.map((id) => this.askFor(id).catch(() => undefined)));
        return [...bodies, ...answers.filter((targets) => targets !== undefined)];
    }

    /** Of the first bodies that have any. */
    get all(): BodyTargets[] {
        return [...this.polled.values()];
    }

    of(body: number): BodyTargets | undefined {
        const { role, seat, world } = this.session;
        if (role === 'player') return body === seat ? withVelocity(this.sent, world) : undefined;
        return withVelocity(body === this.selected?.body ? this.selected.targets : this.polled.get(body), world);
    }

    private get mayAsk(): boolean {
        return this.session.isLive && this.session.role !== 'player';
    }
}
