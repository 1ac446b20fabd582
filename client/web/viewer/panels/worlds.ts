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

/** Returns a function that brings it up to date. Rows are kept, as replacing one would swallow a click on it. */
export function setUpWorldList(session: Session, loadOf: Workload): () => void {
    const list = find('worlds', HTMLElement);
    let rows = new Map<string, Row>();
    return () => {
        const old = rows;
        rows = new Map(session.worlds.map(({ name }) => [name, old.get(name) ?? new Row(name, session)]));
        for (const [name, { item }] of old) if (!rows.has(name)) item.remove();
        for (const [i, world] of session.worlds.entries()) {
            const row = rows.get(world.name)!;
            row.show(world, world.name === session.world?.name, loadOf(world.worker)?.busy);
            if (list.children[i] !== row.item) list.insertBefore(row.item, list.children[i] ?? null);
        }
    };
}
