// Reads the bodies that come and go, with which a compact stream of version 2 starts.

import type { Instance, Snapshot } from '../generated/schema.js';
import { corrupt, type BitReader } from './bits.js';

const TICK_ORDER = 2;
const FIRST_ID_ORDER = 12;
const STEP_ORDER = 2;
const TEAM_ORDER = 1;

function check(value: number, least: number): number {
    return value >= least && value < 2 ** 32 ? value : corrupt('a number in its roster is out of range');
}

/** Returns the snapshot with its tick, and with the roster added to its lists. */
export function readRoster(bits: BitReader, sent: Snapshot, lastTick: number): Snapshot {
    const snapshot = sent.full ? sent : { ...sent, tick: lastTick + bits.unsigned(TICK_ORDER) };
    if (!bits.bit()) return snapshot;
    let last = 0;
    const readId = () => (last = check(last + bits.signed(last ? STEP_ORDER : FIRST_ID_ORDER), 1));
    const readInstance = (): Instance => {
        const instance = { id: readId(), prefab: check(bits.unsigned(0) + 1, 1), name: '' };
        const team = bits.unsigned(TEAM_ORDER) - 1;
        return team < 0 ? instance : { ...instance, team: check(team, 0) };
    };
    const extend = <Item>(items: Item[], read: () => Item) => {
        const longer = [...items];
        for (let left = bits.unsigned(0); left > 0; left--) longer.push(read());
        return longer;
    };
    return {
        ...snapshot,
        removedBodies: extend(snapshot.removedBodies, readId),
        leftBodies: extend(snapshot.leftBodies, readId),
        addedInstances: extend(snapshot.addedInstances, readInstance),
    };
}
