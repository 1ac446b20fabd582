// The viewer's place on the server: its client, the world that it is in, and the body that is selected.

import { Client, type Init, type Join, type Role, type World, type WorldInfo } from 'detent-client';
import { addressedWorld, addressWorld, keepToken, socketAddress, takeToken } from './address.js';
import { tickName } from './format.js';
import { attempt, toast } from './panels/toasts.js';
import { poll } from './poll.js';

const LIST_PERIOD = 1000; // ms

/** `status`: the connection's state has changed. `entered`: it has another world or seat, or none. */
type SessionEvent = 'status' | 'entered' | 'snapshot';

export class Session {
    worlds: WorldInfo[] = [];
    /** A body's id, or 0. */
    selected = 0;

    private token = takeToken();
    private readonly events = new EventTarget();
    private entering: Promise<unknown> = Promise.resolve();
    /** Replaced when the user gives a token, or asks to connect again. */
    client = this.createClient();

    constructor() {
        poll(LIST_PERIOD, async () => {
            if (this.isConnected) await this.list();
        });
        addEventListener('hashchange', () => {
            const [token, name] = [takeToken(), addressedWorld()];
            if (token && token !== this.token) this.connect(token);
            else if (name && name !== this.world?.name) attempt(this.enter(name));
        });
        // Otherwise the seat would wait out its grace period for a page that has gone.
        addEventListener('pagehide', () => {
            if (this.isLive) attempt(this.client.leave());
        });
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

    on(name: SessionEvent, listener: () => void): void {
        this.events.addEventListener(name, listener);
    }

    connect(token = this.token): void {
        this.client.close();
        this.token = token;
        this.worlds = [];
        this.client = this.createClient();
        this.emit('entered');
    }

    /** Leaves for another world, or for another place in this one. Calls take turns. */
    enter(name: string, join: Init<Join> = {}): Promise<void> {
        const entered = this.entering.then(() => this.move(name, join));
        this.entering = entered.catch(() => undefined);
        return entered;
    }

    private async move(name: string, join: Init<Join>): Promise<void> {
        const { client } = this;
        const from = this.world?.name;
        if (from !== undefined) await client.leave();
        try {
            await this.join(name, join);
        } catch (refusal) {
            if (from !== undefined && this.isConnected) await this.join(from);
            throw refusal;
        } finally {
            this.selected = this.seat || (this.world?.name === from ? this.selected : 0);
            if (this.world) addressWorld(this.world.name);
            this.emit('entered');
        }
        await this.list();
    }

    private async join(name: string, join?: Init<Join>): Promise<void> {
        await this.client.join(name, join);
        attempt(this.client.request('subscribe', { topics: ['crushes'] }));
    }

    private async list(): Promise<void> {
        this.worlds = (await this.client.request('listWorlds')).worldList.worlds;
    }

    private async enterFirst(): Promise<void> {
        await this.list();
        const name = addressedWorld() ?? this.worlds[0]?.name;
        if (name !== undefined) await this.enter(name);
    }

    private emit(name: SessionEvent): void {
        this.events.dispatchEvent(new Event(name));
    }

    private createClient(): Client {
        const { token } = this;
        const client = new Client(socketAddress, { token, reconnectTimeout: Infinity });
        const announceStatus = this.emit.bind(this, 'status');
        client.on('state', announceStatus);
        client.on('snapshot', (_, { replay, paused }) => {
            // Only the list says whether a replay has paused for good. If this fails, the next poll will tell.
            if (replay && paused && this.isConnected) this.list().catch(() => undefined);
            this.emit('snapshot');
        });
        client.on('inputRefused', ({ message }) => {
            toast(message);
        });
        client.on('reconnected', ({ resumed, error }) => {
            if (error && error.code !== 'unknownWorld') toast(error.message);
            if (!resumed) this.emit('entered');
        });
        client.on('worldRestored', ({ restoredTick }) => {
            toast(`The world has been restored from its checkpoint at ${tickName(restoredTick)}.`, 'news');
        });
        client.on('worldFaulted', ({ message }) => {
            toast(`The world has paused after a fault: ${message}`);
        });
        client.on('crushed', ({ body }) => {
            toast(`${this.world?.body(body)?.name || `Body #${body}`} is being crushed.`, 'news');
        });
        client.on('worldDestroyed', (_, { world }) => {
            toast(`The world "${world}" has been destroyed.`);
            addressWorld(this.world?.name);
            this.emit('entered');
        });
        const welcomed = () => {
            keepToken(token);
            attempt(this.enterFirst());
        };
        client.ready().then(welcomed, () => undefined); // The overlay says why not.
        queueMicrotask(announceStatus);
        return client;
    }
}
