// The selected body: its state, the server's explanation of it, its plots and its forms.

import type { CharacterState, World, WorldBody } from 'detent-client';
import { find, setText, showFacts, type Fact } from '../dom.js';
import { DEGREES, fixed, gearName, nameOf, words } from '../format.js';
import { formsFor, type AnyForm } from '../forms/tuning.js';
import type { Point } from '../geometry.js';
import type { PlayerInput } from '../input/player-input.js';
import { gaitOf } from '../insight/gait.js';
import type { Insight } from '../insight/insight.js';
import { poll } from '../poll.js';
import type { Session } from '../session.js';
import type { Targets } from '../targets.js';
import { chartsFor, Plot } from './plot.js';
import { propertyFacts } from './properties.js';

const EXPLAIN_PERIOD = 300; // ms
const MOST_NAMES = 3; // in a fact

function pair({ x, y }: Point, unit: string): string {
    return `${fixed(x, 2)}, ${fixed(y, 2)} ${unit}`;
}

function groundOf({ grounded, ground }: CharacterState, world: World | undefined): string {
    if (!grounded) return 'none, in the air';
    const body = world?.body(ground);
    return body ? nameOf(body) : 'out of sight';
}

function factsOf(body: WorldBody, world: World | undefined): Fact[] {
    const { position, angle, velocity, angularVelocity, mass, vehicle, character, definition } = body;
    const facts: Fact[] = [['Position', pair(position, 'm')], ['Angle', `${fixed(angle * DEGREES, 1)}°`]];
    const { visibility = 'everyone' } = definition;
    if (body.prefab) facts.push(['Prefab', body.prefab]);
    if (body.team) facts.push(['Team', String(body.team)]);
    if (visibility !== 'everyone') facts.push(['Visibility', words(visibility)]);
    if (definition.shapes.some(({ opaque }) => opaque)) facts.push(['Blocks sight', 'yes']);
    if (definition.type === 'static') return facts;
    facts.push(['Velocity', pair(velocity, 'm/s')], ['Spin', `${fixed(angularVelocity, 2)} rad/s`]);
    if (mass > 0) facts.push(['Mass', `${Number(mass.toPrecision(4))} kg`]);
    if (character && world) facts.push(['Ground', groundOf(character, world)], ['State', gaitOf(body, world)]);
    const { axes = 'both', local, turn } = definition.limits ?? {};
    if (axes !== 'both') facts.push(['Player moves', axes === 'none' ? 'no' : `along ${local ? 'its own ' : ''}${axes}`]);
    if (turn === false) facts.push(['Player turns', 'no']);
    if (!vehicle) return facts;
    const shift = vehicle.targetGear === vehicle.gear ? '' : ` → ${gearName(vehicle.targetGear)}`;
    return [...facts, ['Gear', `${gearName(vehicle.gear)}${shift}, ${vehicle.automatic ? 'automatic' : 'manual'}`]];
}

function seatFacts({ id, definition }: WorldBody, { seat, takenSeats }: Session): Fact[] {
    if (id === seat) return [['Seat', 'yours']];
    if (takenSeats.has(id)) return [['Seat', 'taken']];
    return definition.seat ? [['Seat', 'free']] : [];
}

function list(bodies: WorldBody[]): string {
    const more = bodies.length > MOST_NAMES ? ` and ${bodies.length - MOST_NAMES} more` : '';
    return bodies.slice(0, MOST_NAMES).map(nameOf).join(', ') + more || 'nothing';
}

function insightFacts(body: WorldBody, world: World | undefined, { touches, hidden }: Insight): Fact[] {
    const facts: Fact[] = hidden.has(body.id) ? [['Seen by the team', 'no']] : [];
    if (!touches || !world) return facts;
    const isSensor = body.definition.shapes.some(({ sensor }) => sensor);
    facts.push(['Touches', list(touches.contacts.partnersOf(body, world))]);
    return [...facts, [isSensor ? 'Senses' : 'Sensed by', list(touches.overlaps.partnersOf(body, world))]];
}

function kindOf({ id, definition, vehicleDefinition, character, asleep }: WorldBody): string {
    const kind = vehicleDefinition ? 'vehicle' : character ? 'character' : definition.type;
    return `#${id}, ${kind}${asleep && kind !== 'static' ? ', asleep' : ''}`;
}

export class Inspector {
    private readonly panel = find('inspector', HTMLElement);
    private readonly explanation = find('explanation', HTMLElement);
    private body: WorldBody | undefined;
    private plots: Plot[] = [];
    private forms: AnyForm[] = [];

    constructor(
        private readonly session: Session,
        private readonly targets: Targets,
        private readonly input: PlayerInput,
        private readonly insight: Insight,
    ) {
        find('deselect', HTMLElement).addEventListener('click', () => (session.selected = 0));
        addEventListener('keydown', ({ key }) => {
            if (key === 'Escape') session.selected = 0;
        });
        session.on('entered', () => {
            this.show(undefined);
        });
        // The plots take each snapshot as it is, and not the interpolated picture.
        session.on('snapshot', this.record.bind(this));
        poll(EXPLAIN_PERIOD, () => this.explain());
    }

    /** Call on each frame. */
    follow(): void {
        const body = this.session.world?.body(this.session.selected);
        if (body !== this.body) this.show(body);
        for (const plot of this.plots) plot.draw();
    }

    refresh(): void {
        const { body } = this;
        if (!body) return;
        setText(find('body-name', HTMLElement), body.name || 'No name');
        setText(find('body-kind', HTMLElement), kindOf(body));
        setText(find('user-data', HTMLElement), body.definition.userData);
        const { session, insight } = this;
        const facts = [factsOf(body, session.world), seatFacts(body, session), insightFacts(body, session.world, insight)];
        showFacts(find('state', HTMLElement), facts.flat());
        showFacts(find('body-properties', HTMLElement), propertyFacts(body.shownProperties));
        for (const form of this.forms) form.refresh();
    }

    private show(body: WorldBody | undefined): void {
        this.body = body;
        this.panel.hidden = !body;
        this.plots = body ? chartsFor(body).map((chart) => new Plot(chart)) : [];
        this.forms = body ? formsFor(body, this.session, this.targets, this.input) : [];
        find('plots', HTMLElement).replaceChildren(...this.plots.map((plot) => plot.figure));
        find('tuning', HTMLElement).replaceChildren(...this.forms.map((form) => form.fieldset));
        setText(this.explanation, body ? '…' : '');
        this.record();
        this.refresh();
    }

    private record(): void {
        const { body, session, targets } = this;
        if (!body || !session.world) return;
        const time = session.world.tick / session.world.tickRate;
        for (const plot of this.plots) plot.record(time, body, targets.of(body.id));
    }

    private async explain(): Promise<void> {
        const { body, session } = this;
        if (!body || !session.isLive) return;
        if (session.role === 'player' && !session.world?.player?.bodies.includes(body.id)) {
            setText(this.explanation, '');
            return;
        }
        const { explanation } = await session.client.request('explain', { body: body.id });
        if (body === this.body) setText(this.explanation, explanation?.text ?? '');
    }
}
