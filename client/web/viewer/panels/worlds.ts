// The list of worlds.

import type { WorldInfo } from 'detent-client';
import { element, find, setText } from '../dom.js';
import { count, fixed } from '../format.js';
import type { Workload } from '../load.js';
import type { Session } from '../session.js';
import { attempt } from './toasts.js';

class Row {
    private readonly state = element('small');
    private readonly people = element('small');
    private readonly load = element('small');
    private readonly button: HTMLButtonElement;
    readonly item: HTMLElement;

    constructor(name: string, session: Session) {
        this.button = element('button', element('strong', name), this.state, this.people, this.load);
        this.button.addEventListener('click', () => {
            if (name !== session.world?.name) attempt(session.enter(name));
        });
        this.item = element('li', this.button);
    }

    show(world: WorldInfo, isCurrent: boolean, busy: number | undefined): void {
        const { players, seats, bodies, paused, replay, worker } = world;
        this.button.ariaCurrent = String(isCurrent);
        setText(this.state, paused ? 'paused' : count(bodies, 'body', 'bodies'));
        setText(this.people, replay ? 'replay' : seats > 0 ? `${players} of ${count(seats, 'player')}` : 'no seats');
        setText(this.load, busy === undefined ? '' : `load ${fixed(100 * busy, 0)}%`);
        this.load.title = `Of worker ${worker}, with all its worlds`;
    }
}

export class WorldList {
    private readonly list = find('worlds', HTMLElement);
    private rows = new Map<string, Row>();

    constructor(
        private readonly session: Session,
        private readonly workload: Workload,
    ) {}

    /** Rows are kept, as replacing one would swallow a click on it. */
    refresh(): void {
        const { session, list } = this;
        const rows = new Map<string, Row>();
        for (const world of session.worlds) {
            const row = this.rows.get(world.name) ?? new Row(world.name, session);
            row.show(world, world.name === session.world?.name, this.workload.of(world.worker)?.busy);
            rows.set(world.name, row);
        }
        for (const [name, { item }] of this.rows) if (!rows.has(name)) item.remove();
        let next = list.firstElementChild;
        for (const { item } of rows.values()) {
            if (item === next) next = item.nextElementSibling;
            else list.insertBefore(item, next);
        }
        this.rows = rows;
    }
}
