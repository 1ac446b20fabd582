// What bodies are being steered towards. Snapshots do not say, so this asks.

import type { BodyTargets, SetTargetAngle, SetTargetVelocity } from 'detent-client';
import { along, length, ORIGIN, rotate, type Point } from './geometry.js';
import { poll } from './poll.js';
import type { Session } from './session.js';

const PERIOD = 200; // ms
const SELECTED_PERIOD = 80;
const MOST_BODIES = 100;

/** With the default method, no limits and no goal. */
export const PLAIN_TURN: SetTargetAngle = { method: 'braking' };
export const PLAIN_MOVE: SetTargetVelocity = { method: 'impulse', axes: 'both', local: false };

export function wantedAngle(targets: BodyTargets | undefined): number | undefined {
    return targets?.targetAngle?.angle ?? targets?.angle;
}

/** In world coordinates. One that turns with the body does so between polls, too. */
export function wantedVelocity(targets: BodyTargets | undefined, angle: number): Point | undefined {
    const target = targets?.targetVelocity;
    const asked = target?.velocity;
    if (!targets || !asked || target.relativeTo) return targets?.velocity;
    if (!target.local) return targets.velocity ?? asked;
    return along(ORIGIN, rotate(asked, angle), length(targets.velocity ?? asked) / (length(asked) || 1));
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
            if (this.mayAsk) this.polled = new Map((await this.list()).map((each) => [each.body, each]));
        });
        poll(SELECTED_PERIOD, () => this.refreshSelected());
    }

    async refreshSelected(): Promise<void> {
        const body = this.session.world?.body(this.session.selected)?.id;
        this.selected = body && this.mayAsk ? { body, targets: (await this.list(body))[0] } : undefined;
    }

    get all(): BodyTargets[] {
        return [...this.polled.values()];
    }

    of(body: number): BodyTargets | undefined {
        if (this.session.role === 'player') return body === this.session.seat ? this.sent : undefined;
        return body === this.selected?.body ? this.selected.targets : this.polled.get(body);
    }

    private get mayAsk(): boolean {
        return this.session.isLive && this.session.role !== 'player';
    }

    private async list(body?: number): Promise<BodyTargets[]> {
        const { targetList } = await this.session.client.request('getTargets', { body, maxBodies: MOST_BODIES });
        return targetList.bodies;
    }
}
