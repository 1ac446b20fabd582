import { Emitter } from './base/emitter.js';
import { DetentError, fromRefusal, fromThrown } from './base/errors.js';
import type { ClientEvents, ConnectionState, Reconnection } from './events.js';
import type { ClientMessage, Input, Join, ServerMessage, Welcome } from './generated/schema.js';
import { NEWEST_VERSION } from './mirror/compact.js';
import type { World } from './mirror/world.js';
import { usePredictor, type Predictor } from './predictor.js';
import type { LockstepOptions, TurnHandler } from './requests/lockstep.js';
import type { Answer, Init, Request, RequestName, RequestOptions } from './requests/requests.js';
import { Session } from './session.js';
import { Backoff } from './timing/backoff.js';
import { StatsRecorder, type Stats } from './timing/stats.js';
import { Connection, type ConnectOptions } from './transport/connection.js';
import { createSocket, socketUrl, type Socket } from './transport/socket.js';
import { firstReleaseRequests } from './transport/wire.js';

export interface ClientOptions {
    /** For a server with a secret. A function is called for each connection, so that it can get a fresh one. */
    token?: string | (() => string | Promise<string>) | undefined;
    /** Seconds that each attempt may take, up to the server's welcome. Default 10. */
    connectTimeout?: number | undefined;
    /** Seconds for which to try to replace a lost connection. Default 60. 0 never tries, and Infinity never stops. */
    reconnectTimeout?: number | undefined;
    /** Opens each WebSocket, as with a private CA or a proxy. Default: the platform's, or else `ws`. */
    createSocket?: ((url: string) => Socket | Promise<Socket>) | undefined;
}

// Any other reason would only come again, or means that the client is not wanted.
const TRANSIENT_ERRORS = new Set<DetentError['code']>([
    'disconnected',
    'unreachable',
    'timeout',
    'tooSlow',
    'shuttingDown',
    'limitExceeded',
    'overloaded',
    'rateLimited',
]);

/** A client of one server. It connects at once, and replaces its connection if that is lost. */
export class Client extends Emitter<ClientEvents> {
    readonly #options: ConnectOptions;
    readonly #backoff: Backoff;
    readonly #stats = new StatsRecorder();
    readonly #session = new Session(this.emit.bind(this));
    #connection: Connection;
    #retry: ReturnType<typeof setTimeout> | undefined;
    #state: ConnectionState = 'connecting';
    #error: DetentError | undefined;
    #welcome: Welcome | undefined;
    #predictor: Predictor | undefined;
    #seq = 0;

    /** @param address as in `127.0.0.1:7420`, `wss://example.com/ws` or `location.origin`. */
    constructor(address: string | URL, options: ClientOptions = {}) {
        super();
        const { token = '', connectTimeout = 10, reconnectTimeout = 60 } = options;
        this.#options = {
            url: socketUrl(address),
            timeout: connectTimeout,
            token: typeof token === 'string' ? () => token : token,
            createSocket: options.createSocket ?? createSocket,
        };
        this.#backoff = new Backoff(reconnectTimeout * 1000);
        this.#connection = this.#connect();
    }

    get state(): ConnectionState {
        return this.#state;
    }

    /** Why the state is `reconnecting` or `closed`. */
    get error(): DetentError | undefined {
        return this.#error;
    }

    /** Of the latest connection: the client's id and role, and the server's version. */
    get welcome(): Welcome | undefined {
        return this.#welcome;
    }

    /** The one joined. It stays as it was while the client is reconnecting. */
    get world(): World | undefined {
        return this.#session.world;
    }

    get stats(): Stats {
        return this.#stats.read(performance.now());
    }

    /**
     * Whether the server knows a request, as in `'setTargetAngle'`, or has a feature. It tells a server that is too
     * old from a mistake. False before the first welcome. It can change on reconnecting.
     */
    hasCapability(name: string): boolean {
        const listed = this.#welcome?.capabilities;
        return listed !== undefined && (listed.length > 0 ? listed : firstReleaseRequests).includes(name);
    }

    /** Resolves once the state is `connected`, which may be now. Rejects if the client closes first. */
    async ready(): Promise<void> {
        if (this.#state !== 'connected') await this.next('state', (state) => state === 'connected');
    }

    /**
     * Sends a request, written as in the manual's JSON: `request('setTargetAngle', {body: 'arm', angle: 1})`.
     * Rejects with a DetentError. It is never sent twice.
     */
    async request<Name extends RequestName>(
        name: Name,
        message?: Init<ClientMessage[Name]>,
        { world, atTick, tag }: RequestOptions = {},
    ): Promise<Answer<Name>> {
        // It may become a sticky request, which the caller must not be able to change.
        return (await this.#ask({ world, atTick, tag, [name]: structuredClone(message ?? {}) })) as Answer<Name>;
    }

    /**
     * Makes this backend's `handler` part of a world. It is called after each tick with that tick's events, and a
     * `step` goes on only when it has finished, so its commands land on the same tick in every run. If it throws,
     * the step fails with `backendFailed`. A running world calls it too, but does not wait.
     *
     * This replaces any subscription to the world, and lasts across reconnections. It resolves with a function that
     * ends it. Call that before `close`, or the world's next step fails with `backendLost`.
     */
    async lockstep(world: string, handler: TurnHandler, options: LockstepOptions = {}): Promise<() => Promise<void>> {
        await this.#ask(this.#session.lockstep.prepare(world, handler, options));
        return async () => {
            await this.request('unsubscribe', {}, { world });
        };
    }

    /**
     * Steps a paused world. Unlike `request('step')`, it does not hold up this client's later requests, so the
     * world may be one that waits for this client.
     */
    step(world: string, ticks = 1): Promise<Answer<'step'>> {
        return this.request('step', { ticks, concurrent: true }, { world });
    }

    /** Steps paused worlds side by side, in one round trip. Resolves with each one's reply or error, in order. */
    stepWorlds(worlds: readonly string[], ticks = 1): Promise<PromiseSettledResult<Answer<'step'>>[]> {
        return Promise.allSettled(worlds.map((world) => this.step(world, ticks)));
    }

    /** Resolves once the world has its first snapshot. State is compact unless `compact` is false. */
    async join(world: string, options: Init<Join> = {}): Promise<World> {
        const { compact = true, prefabs = this.hasCapability('prefabs') || undefined } = options;
        const compactVersion =
            compact && this.hasCapability('compactVersions')
                ? Math.min(options.compactVersion ?? NEWEST_VERSION, NEWEST_VERSION)
                : undefined;
        await this.request('join', { ...options, compact, prefabs, compactVersion }, { world });
        if (!this.world) throw new DetentError('unknownWorld', `the world "${world}" has been destroyed`);
        return this.world;
    }

    /** Frees the player's place at once, where closing leaves it waiting for the grace period. */
    async leave(): Promise<void> {
        await this.request('leave');
    }

    /**
     * Sends a player's controls, and returns the number that `World.lastInput` will show for them. Unless the state
     * is `connected` it drops them and returns 0. A refusal comes as the event `inputRefused`.
     *
     * `buttons` go with `World.seenTick`, unless the input has its own. Those that are held, even since the
     * connection was lost, are pressed again on reconnecting.
     */
    input(input: Init<Input>, { atTick, tag }: Pick<RequestOptions, 'atTick' | 'tag'> = {}): number {
        if (input.buttons !== undefined) input = { ...input, seenTick: input.seenTick ?? this.world?.seenTick };
        atTick ??= this.#predictor?.stamp();
        const seq = this.#state === 'connected' ? this.#connection.send({ atTick, tag, input }) : 0;
        this.#session.buttons.note(input, this.world);
        return seq;
    }

    /** Resolves with the first argument of the next such event that passes the test. Rejects if the client closes. */
    next<Name extends keyof ClientEvents>(
        name: Name,
        test: (...values: ClientEvents[Name]) => boolean = () => true,
    ): Promise<ClientEvents[Name][0]> {
        return new Promise((resolve, reject) => {
            if (this.#state === 'closed') throw this.#error!;
            const stopListening = this.on(name, (...values) => {
                if (!test(...values)) return;
                stopListening();
                stopWatching();
                resolve(values[0]);
            });
            const stopWatching = this.on('state', (state, error) => {
                if (state === 'closed') reject(error!);
            });
        });
    }

    /** Closes for good. Unanswered requests are rejected as `interrupted`. */
    close(): void {
        const reason = new DetentError('closed', 'the client was closed');
        clearTimeout(this.#retry);
        this.#connection.end(reason);
        this.#enter('closed', reason);
    }

    /** @internal */
    [usePredictor](predictor: Predictor | undefined): Connection {
        this.#predictor = predictor;
        return this.#connection;
    }

    #ask(request: Request): Promise<Answer> {
        if (this.#state !== 'connected') throw new DetentError('notConnected', `the client is ${this.#state}`);
        return this.#connection.request(request);
    }

    #connect(): Connection {
        return new Connection(this.#options, {
            stats: this.#stats,
            predictor: () => this.#predictor,
            nextSeq: () => (this.#seq = (this.#seq % 0xffffffff) + 1),
            welcomed: (welcome) => void this.#onWelcome(welcome, this.#connection),
            answered: this.#session.takeAnswer.bind(this.#session),
            received: this.#receive.bind(this),
            ended: this.#onLost.bind(this),
        });
    }

    async #onWelcome(welcome: Welcome, connection: Connection): Promise<void> {
        this.#welcome = welcome;
        try {
            const outcome = await this.#session.restore(connection, (name) => this.hasCapability(name));
            if (!connection.ended) this.#onConnected(outcome);
        } catch (error) {
            connection.end(fromThrown(error, 'badResponse'));
        }
    }

    #onConnected(outcome: Reconnection): void {
        const again = this.#state === 'reconnecting';
        this.#backoff.succeed(performance.now());
        this.#enter('connected', undefined);
        for (const input of this.#session.buttons.inputs(this.world)) this.input(input);
        if (again) this.emit('reconnected', outcome);
    }

    #onLost(reason: DetentError): void {
        const isTransient = this.#state !== 'connecting' && TRANSIENT_ERRORS.has(reason.code);
        const delay = isTransient ? this.#backoff.fail(performance.now()) : undefined;
        if (delay !== undefined) this.#retry = setTimeout(() => (this.#connection = this.#connect()), delay);
        this.#enter(delay === undefined ? 'closed' : 'reconnecting', reason);
    }

    #enter(state: ConnectionState, error: DetentError | undefined): void {
        if (this.#state === state || this.#state === 'closed') return;
        this.#state = state;
        this.#error = error;
        this.emit('state', state, error);
    }

    #receive({ seq, snapshot, event, telemetry, error }: ServerMessage): void {
        if (snapshot) this.#session.takeSnapshot(snapshot, this.#connection);
        else if (event) this.#session.takeEvent(event, this.#connection);
        else if (telemetry) this.emit('telemetry', telemetry);
        else if (error) this.emit('inputRefused', fromRefusal(error), seq);
    }
}

/** Makes a client and waits for the server's welcome. The first connection is tried only once. */
export async function connect(address: string | URL, options?: ClientOptions): Promise<Client> {
    const client = new Client(address, options);
    await client.ready();
    return client;
}
