// What the page's address says: where the server is, and after the #, `world=NAME`, `play` and `token=JWT`.
// The token is moved out of sight at once.

import { withStorage } from './storage.js';

/** Beside the page, since a proxy may serve both under any path. */
export const socketAddress = new URL('ws', location.origin + location.pathname);

// A proxy may put several servers on one origin, and each has its own token.
const TOKEN_KEY = `detent-token ${socketAddress.pathname}`;
const PLACE_KEY = `detent-place ${socketAddress.pathname}`;

function read(): URLSearchParams {
    return new URLSearchParams(location.hash.slice(1));
}

export function addressedWorld(): string | undefined {
    return read().get('world') ?? undefined;
}

export function isAddressedToPlay(): boolean {
    return read().has('play');
}

function hashFor(world: string | undefined, play: boolean): string {
    const parts = world === undefined ? [] : [new URLSearchParams({ world }).toString()];
    if (play) parts.push('play');
    return parts.length > 0 ? `#${parts.join('&')}` : '';
}

export function playAddress(world: string): string {
    return location.origin + location.pathname + hashFor(world, true);
}

export function addressWorld(world: string | undefined): void {
    history.replaceState(null, '', location.pathname + hashFor(world, isAddressedToPlay()));
}

/** As `addressWorld`, but Back then returns to the world that the address had. */
export function visitWorld(world: string): void {
    const before = addressedWorld();
    if (before !== undefined && before !== world) history.pushState(null, '');
    addressWorld(world);
}

/** Returns the address's token, or else the one that this tab last used. */
export function takeToken(): string {
    const token = read().get('token');
    if (token !== null) addressWorld(addressedWorld());
    return token ?? withStorage((storage) => storage.getItem(TOKEN_KEY)) ?? '';
}

export function keepToken(token: string): void {
    withStorage((storage) => {
        storage.setItem(TOKEN_KEY, token);
    });
}

/** What a player needs to get its seat back. */
export interface Place {
    world: string;
    seat: number;
    resumeToken: string;
}

/** For the next page in this tab. Undefined forgets it. */
export function keepPlace(place: Place | undefined): void {
    withStorage((storage) => {
        if (place) storage.setItem(PLACE_KEY, JSON.stringify(place));
        else storage.removeItem(PLACE_KEY);
    });
}

export function takePlace(): Place | undefined {
    const place = withStorage((storage) => JSON.parse(storage.getItem(PLACE_KEY) ?? 'null') as Place | null);
    keepPlace(undefined);
    return place ?? undefined;
}
