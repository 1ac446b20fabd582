// What the user can turn on to see a game at work, and the controls for it. Nothing is asked for while it is off.

import type { DetentError } from 'detent-client';
import { element, find } from '../dom.js';
import { toast } from '../panels/toasts.js';
import { poll } from '../poll.js';
import { MOST_HITS, type Session } from '../session.js';
import { Touches } from './touches.js';

const SIGHT_PERIOD = 100; // ms

export class Insight {
    /** The bodies that the chosen team cannot see, by the server's word. */
    hidden = new Set<number>();

    private readonly heard = new Touches();
    private readonly contacts = find('contacts', HTMLButtonElement);
    private readonly team = find('team', HTMLSelectElement);
    private readonly teams = new Set<number>();
    private showsTouches = false;

    constructor(private readonly session: Session) {
        this.contacts.addEventListener('click', () => this.toggleTouches());
        this.team.addEventListener('change', () => (this.hidden = new Set()));
        session.onClient((client) => {
            this.heard.listen(client);
            client.on('snapshot', ({ appeared, redefined }) => {
                for (const bodies of [appeared, redefined]) for (const { team } of bodies) this.offer(team);
            });
        });
        for (const gap of ['entered', 'status', 'reset'] as const) session.on(gap, () => this.heard.clear());
        session.on('entered', () => this.startAfresh());
        poll(SIGHT_PERIOD, () => this.askWhatIsHidden());
    }

    /** Undefined unless they are shown. */
    get touches(): Touches | undefined {
        return this.showsTouches ? this.heard : undefined;
    }

    private toggleTouches(): void {
        this.showsTouches = !this.showsTouches;
        this.contacts.ariaPressed = String(this.showsTouches);
        this.heard.clear();
        this.session.listenTo(this.showsTouches ? ['contacts', 'sensors'] : []);
        if (this.session.seat) find('canvas', HTMLElement).focus(); // Space is for jumping.
    }

    private startAfresh(): void {
        this.hidden = new Set();
        this.teams.clear();
        this.team.length = 1;
        this.team.hidden = true;
        for (const { team } of this.session.world?.bodies.values() ?? []) this.offer(team);
    }

    private offer(team: number): void {
        if (team === 0 || this.teams.has(team) || this.session.role !== 'backend') return;
        this.teams.add(team);
        const option = Object.assign(element('option', `What team ${team} sees`), { value: String(team) });
        this.team.add(option, [...this.team.options].find(({ value }) => Number(value) > team));
        this.team.hidden = false;
    }

    private async askWhatIsHidden(): Promise<void> {
        const { value } = this.team;
        if (!value || !this.session.isLive) return;
        const request = { hiddenFromTeam: Number(value), maxHits: MOST_HITS };
        try {
            const { hits } = await this.session.client.request('findBodies', request);
            if (value === this.team.value) this.hidden = new Set(hits.hits.map(({ body }) => body));
        } catch (refusal) {
            if ((refusal as DetentError).code !== 'limitExceeded') throw refusal;
            toast(`This world is too large to show what team ${value} sees.`);
            [this.team.value, this.hidden] = ['', new Set()];
        }
    }
}
