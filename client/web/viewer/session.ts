// The viewer's place on the server: its client, the world that it is in, and the body that is selected.

import {
    Client,
    DetentError,
    type Changes,
    type Init,
    type Join,
    type Reconnection,
    type Role,
    type Topic,
    type World,
    type WorldInfo,
} from 'detent-client';
import {
    addressedWorld,
    addressWorld,
    keepPlace,
    keepToken,
    socketAddress,
    takePlace,
    takeToken,
    visitWorld,
    type Place,
} from './address.js';
import { nameOf } from './format.js';
import { attempt, toast } from './panels/toasts.js';
import { poll } from './poll.js';

const LIST_PERIOD = 1000; // ms
export const MOST_HITS = 10_000; // that the server gives

/**
 * `status`: the connection's state has changed. `entered`: it has another world or seat, or none.
 * `listed`: the list of worlds has come. `reset`: the world has gone back to its scene.
 */
type SessionEvent = 'status' | 'entered' | 'snapshot' | 'listed' | 'reset' | 'newClient';

/** The ways back into a world, from the best down to only watching. */
function waysBack({ seat, resumeToken }: Place): Init<Join>[] {
    const resume = resumeToken ? [{ resumeToken, takeSeat: seat !== 0 }] : [];
    return [...resume, ...(seat ? [{ seat }, { takeSeat: true }] : []), {}];
}

export class Session {
    worlds: WorldInfo[] = [];
    /** A body's id, or 0. */
    selected = 0;
    /** The seats that other players have, of those in sight. */
    takenSeats = new Set<number>();

    private token = takeToken();
    private readonly events = new EventTarget();
    private entering: Promise<unknown> = Promise.resolve();
    private isMoving = false;
    /** The seat that the user knows of. */
    private knownSeat = 0;
    private topics: Topic[] = [];
    /** Replaced when the user gives a token, or asks to connect again. */
    client = this.createClient(takePlace());

    constructor() {
        poll(LIST_PERIOD, async () => {
            if (this.isConnected) await this.refresh();
        });
        addEventListener('hashchange', () => {
            const token = takeToken();
            if (token && token !== this.token) this.connect(token);
            else attempt(this.inTurn(() => this.followAddress()));
        });
        // It is stored only while the page is away, or a duplicate of the tab would take the seat from this one.
        const store = (isAway: boolean) => {
            keepPlace(isAway ? this.place : undefined);
        };
        document.addEventListener('visibilitychange', () => store(document.hidden));
        addEventListener('pagehide', () => store(true));
    }

    get world(): World | undefined {
        return this.client.world;
    }

    /** The world's entry in the list. */
    get listing(): WorldInfo | undefined {
        return this.worlds.find(({ name }) => name === this.world?.name);
    }

    get role(): Role | undefined {
        return this.client.welcome?.role;
    }

    /** Whether the world takes commands at all, which a replay does not. */
    get isChangeable(): boolean {
        return this.world?.replay !== true;
    }

    /** A server that shows a replay is there for nothing else. */
    get mayCreate(): boolean {
        return this.role === 'backend' && !this.worlds.some(({ replay }) => replay);
    }

    /** Why the replay can go no further, or '' if it can or the world is none. */
    get replayEnd(): string {
        return this.listing?.replayEnd ?? '';
    }

    /** The id of the user's body, or 0. */
    get seat(): number {
        return this.world?.seat?.id ?? 0;
    }

    get hasToken(): boolean {
        return this.token !== '';
    }

    get isConnected(): boolean {
        return this.client.state === 'connected';
    }

    get isLive(): boolean {
        return this.isConnected && this.world !== undefined;
    }

    private get place(): Place | undefined {
        const { world } = this;
        return world?.player && { world: world.name, seat: this.knownSeat, resumeToken: world.resumeToken };
    }

    on(name: SessionEvent, listener: () => void): void {
        this.events.addEventListener(name, listener);
    }

    /** Calls the listener with the present client, and with each that replaces it. */
    onClient(listener: (client: Client) => void): void {
        listener(this.client);
        this.on('newClient', () => listener(this.client));
    }

    connect(token = this.token): void {
        const place = token === this.token ? this.place : undefined;
        this.client.close();
        this.token = token;
        this.worlds = [];
        this.client = this.createClient(place);
        this.emit('newClient');
        this.arrive();
    }

    /** Leaves for another world, or for another place in this one. */
    enter(name: string, join: Init<Join> = {}): Promise<void> {
        return this.inTurn(() => this.move(name, [join], visitWorld));
    }

    /** Asks for these events, beside the usual ones, in this world and in later ones. */
    listenTo(topics: Topic[]): void {
        this.topics = topics;
        if (this.isLive) this.subscribe();
    }

    private inTurn(work: () => Promise<void>): Promise<void> {
        const done = this.entering.then(work);
        this.entering = done.catch(() => undefined);
        return done;
    }

    private async followAddress(): Promise<void> {
        const name = addressedWorld();
        if (name === undefined) addressWorld(this.world?.name);
        else if (name !== this.world?.name) await this.move(name, [{}]);
    }

    private async regain(place: Place): Promise<void> {
        await this.move(place.world, waysBack(place));
        if (this.seat !== place.seat) this.announceSeat();
    }

    /** If it cannot join in any of the ways, it goes back to watch the world that it was in. */
    private async move(name: string, ways: Init<Join>[], address?: (world: string) => void): Promise<void> {
        const from = this.world?.name;
        this.isMoving = true;
        try {
            if (from !== undefined) await this.client.leave();
            await this.join(name, ways);
            address?.(name);
        } catch (refusal) {
            if (from !== undefined && this.isConnected) await this.join(from, [{}]);
            if (this.world) addressWorld(this.world.name);
            throw refusal;
        } finally {
            this.isMoving = false;
            if (this.world?.name !== from) this.selected = 0;
            this.arrive();
        }
        await this.refresh();
    }

    private async join(name: string, [way, ...others]: Init<Join>[]): Promise<void> {
        try {
            await this.client.join(name, way);
        } catch (refusal) {
            if (others.length === 0 || !(refusal instanceof DetentError) || !this.isConnected) throw refusal;
            return this.join(name, others);
        }
        this.subscribe();
    }

    private subscribe(): void {
        attempt(this.client.request('subscribe', { topics: ['crushes', ...this.topics] }));
    }

    private arrive(): void {
        if (!this.world) this.selected = 0;
        this.selected = this.seat || this.selected;
        this.knownSeat = this.seat;
        this.takenSeats = new Set();
        this.emit('entered');
    }

    private announceSeat(): void {
        const seat = this.world?.seat;
        toast(seat ? `Your seat is now ${nameOf(seat)}.` : 'You no longer have a seat.', 'news');
    }

    /** A backend, the rules or a reconnection can change it. */
    private noticeSeat(): void {
        if (this.isMoving || !this.isLive || this.seat === this.knownSeat) return;
        if (this.selected === this.knownSeat) this.selected = 0;
        this.announceSeat();
        this.arrive();
    }

    /** A body can leave a player's sight. Anyone else loses one only if it went while the connection was down. */
    private noticeRemoval({ destroyed, left }: Changes, { player }: World): void {
        if (this.isMoving || this.selected === this.knownSeat) return;
        const isSelected = ({ id }: { id: number }) => id === this.selected;
        const gone = destroyed.find(isSelected) ?? (player || this.role === 'player' ? undefined : left.find(isSelected));
        if (!gone) return;
        toast(`The selected body, ${nameOf(gone)}, has been removed.`, 'news');
        this.selected = 0;
    }

    private async list(): Promise<void> {
        this.worlds = (await this.client.request('listWorlds')).worldList.worlds;
        this.emit('listed');
    }

    /** Also enters the world of the address, if that has only now appeared. */
    private async refresh(): Promise<void> {
        const isListed = () => this.worlds.some(({ name }) => name === addressedWorld());
        const wasListed = isListed();
        await this.list();
        if (this.world) await this.findTakenSeats(this.world);
        else if (isListed() && !wasListed) attempt(this.inTurn(() => this.followAddress()));
    }

    private async findTakenSeats(world: World): Promise<void> {
        const asks = !this.isMoving && (this.listing?.players ?? 0) > (world.player ? 1 : 0);
        const found = asks ? await this.client.request('findBodies', { takenSeats: true, maxHits: MOST_HITS }) : undefined;
        const ids = found?.hits.hits.map(({ body }) => body) ?? [];
        if (world === this.world) this.takenSeats = new Set(ids.filter((id) => !world.player?.bodies.includes(id)));
    }

    private async enterFirst(place: Place | undefined): Promise<void> {
        await this.list();
        const name = addressedWorld() ?? this.worlds[0]?.name;
        if (name === undefined) return;
        addressWorld(name);
        await (place?.world === name ? this.regain(place) : this.followAddress());
    }

    private async recover({ resumed, error }: Reconnection): Promise<void> {
        const [world, seat] = [addressedWorld(), this.knownSeat];
        if (!error) {
            if (this.seat !== seat) this.noticeSeat();
            else if (!resumed) this.emit('entered');
        } else if (error.code === 'unknownWorld') {
            await this.list();
            const loss = this.worlds.length === 0 ? 'it has no worlds' : `the world "${world}" is gone`;
            toast(`The server is back, but ${loss}.`, 'lasting');
        } else if (world !== undefined) {
            await this.inTurn(() => this.regain({ world, seat, resumeToken: '' }));
        }
    }

    private emit(name: SessionEvent): void {
        this.events.dispatchEvent(new Event(name));
    }

    private createClient(place: Place | undefined): Client {
        const { token } = this;
        const client = new Client(socketAddress, { token, reconnectTimeout: Infinity });
        const announceStatus = this.emit.bind(this, 'status');
        client.on('state', announceStatus);
        client.on('snapshot', (changes, world) => {
            // Only the list says whether a replay has paused for good. If this fails, the next poll will tell.
            if (world.replay && world.paused && this.isConnected) this.list().catch(() => undefined);
            this.noticeRemoval(changes, world);
            this.noticeSeat();
            this.emit('snapshot');
        });
        client.on('reconnected', (outcome) => attempt(this.recover(outcome)));
        client.on('worldReset', () => this.emit('reset'));
        client.on('worldDestroyed', (_, { world }) => {
            this.worlds = this.worlds.filter(({ name }) => name !== world);
            this.arrive();
        });
        const welcomed = () => {
            keepToken(token);
            attempt(this.inTurn(() => this.enterFirst(place)));
        };
        client.ready().then(welcomed, () => undefined); // The overlay says why not.
        queueMicrotask(announceStatus);
        return client;
    }
}
