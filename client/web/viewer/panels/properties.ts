// The properties of the world and of the user's seat, always in view: they hold a game's score, health and time.

import type { Properties, PropertyValue, World } from 'detent-client';
import { find, setText, showFacts, type Fact } from '../dom.js';
import { teamPaint } from '../draw/palette.js';

const MOST_IN_VIEW = 12; // of each list

function describe(value: PropertyValue): string {
    return typeof value === 'number' && !Number.isInteger(value) ? String(Number(value.toPrecision(6))) : String(value);
}

export function propertyFacts(properties: Properties = {}, most = Infinity): Fact[] {
    const names = Object.keys(properties).sort();
    const facts = names.slice(0, most).map((name): Fact => [name, describe(properties[name]!)]);
    return names.length > most ? [...facts, [`${names.length - most} more`, '']] : facts;
}

/** Leaves out those that only tell the viewer about the game's buttons. */
function factsForPlayers(properties: Properties = {}): Fact[] {
    const forPlayers = Object.entries(properties).filter(([name]) => !/^button\d/.test(name));
    return propertyFacts(Object.fromEntries(forPlayers), MOST_IN_VIEW);
}

export function showProperties(world: World | undefined): void {
    const seat = world?.seat;
    const [ofWorld, ofSeat] = [world, seat].map((holder) => factsForPlayers(holder?.shownProperties));
    const heading = find('seat-name', HTMLElement);
    const name = seat && (seat.team || ofSeat?.length) ? seat.name || 'Your seat' : '';
    setText(heading, seat?.team ? `${name}, team ${seat.team}` : name);
    heading.style.color = teamPaint(seat?.team)?.line ?? '';
    showFacts(find('world-properties', HTMLElement), ofWorld ?? []);
    showFacts(find('seat-properties', HTMLElement), ofSeat ?? []);
    find('readout', HTMLElement).hidden = !name && !ofWorld?.length;
}
