// One WebSocket, from its hello to its end: matches answers to requests, and keeps it alive.

import { DetentError, fromRefusal, fromThrown } from '../base/errors.js';
import type { Reply, ServerMessage, Welcome } from '../generated/schema.js';
import type { Predictor } from '../predictor.js';
import type { Answer, Request } from '../requests/requests.js';
import { Heartbeat } from '../timing/heartbeat.js';
import type { StatsRecorder } from '../timing/stats.js';
import type { Socket } from './socket.js';
import { decode, encode } from './wire.js';

const PROTOCOL_VERSION = 1;
const NORMAL_CLOSURE = 1000;

/** These are called as each message is read, before any promise is settled. */
export interface Owner {
    readonly stats: StatsRecorder;
    predictor(): Predictor | undefined;
    nextSeq(): number;
    welcomed(welcome: Welcome): void;
    /** `reply` is undefined if the request was refused. */
    answered(request: Request, reply: Reply | undefined): void;
    /** Takes what answers no request. */
    received(message: ServerMessage): void;
    ended(reason: DetentError): void;
}

export interface ConnectOptions {
    url: string;
    /** s */
    timeout: number;
    token(): string | Promise<string>;
    createSocket(url: string): Socket | Promise<Socket>;
}

interface Pending {
    request: Request;
    resolve(answer: Answer): void;
    reject(error: DetentError): void;
}

export class Connection {
    readonly #owner: Owner;
    readonly #pending = new Map<number, Pending>();
    #socket: Socket | undefined;
    #heartbeat: Heartbeat | undefined; // from the welcome on
    #timer: ReturnType<typeof setInterval>;
    #ended = false;

    /** If the server never says welcome, the connection ends. */
    constructor(options: ConnectOptions, owner: Owner) {
        this.#owner = owner;
        const { url, timeout } = options;
        const giveUp = () => {
            this.end(new DetentError('unreachable', `${url} did not answer within ${timeout} s`));
        };
        this.#timer = setInterval(giveUp, Math.min(timeout * 1000, 2 ** 31 - 1));
        this.#handshake(options).catch((error: unknown) => {
            this.end(fromThrown(error, 'unreachable'));
        });
    }

    get ended(): boolean {
        return this.#ended;
    }

    /** Sends what gets no reply, and returns its `seq`. */
    send(request: Request): number {
        const seq = this.#owner.nextSeq();
        const bytes = encode({ ...request, seq });
        this.#owner.stats.sent.add(bytes.length, performance.now());
        this.#socket?.send(bytes);
        if (request.input) this.#owner.predictor()?.sentInput(bytes);
        return seq;
    }

    request(request: Request): Promise<Answer> {
        return new Promise((resolve, reject) => {
            if (this.#ended) throw new DetentError('notConnected', 'the connection has ended');
            this.#pending.set(this.send(request), { request, resolve, reject });
        });
    }

    /** Whether a request of this kind is unanswered. */
    awaits(name: keyof Request): boolean {
        for (const { request } of this.#pending.values()) if (request[name]) return true;
        return false;
    }

    end(reason: DetentError): void {
        if (this.#ended) return;
        this.#ended = true;
        clearInterval(this.#timer);
        // An orderly close delivers what has been sent, but would wait on a dead server.
        if (reason.code !== 'closed' && this.#socket?.terminate) this.#socket.terminate();
        else this.#socket?.close(NORMAL_CLOSURE);

        const doubt = `${reason.message}; the request may or may not have taken effect`;
        for (const pending of this.#pending.values()) pending.reject(new DetentError('interrupted', doubt));
        this.#pending.clear();
        this.#owner.ended(reason);
    }

    async #handshake(options: ConnectOptions): Promise<void> {
        const token = await options.token();
        const socket = await options.createSocket(options.url);
        this.#attach(socket, options.url);
        await new Promise((resolve) => {
            socket.addEventListener('open', resolve);
        });
        const { welcome } = await this.request({ hello: { protocolVersion: PROTOCOL_VERSION, token } });
        if (!welcome) throw new DetentError('badResponse', 'the server did not say welcome');
        if (this.#ended) return;
        this.#startHeartbeat(welcome);
        this.#owner.welcomed(welcome);
    }

    #attach(socket: Socket, url: string): void {
        const lose = (event: object) => {
            // A browser keeps the cause from the page.
            const cause = 'message' in event && event.message ? `: ${event.message as string}` : '';
            if (this.#heartbeat) this.end(new DetentError('disconnected', `lost the connection to ${url}${cause}`));
            else this.end(new DetentError('unreachable', `cannot connect to ${url}${cause}`));
        };
        this.#socket = socket;
        socket.binaryType = 'arraybuffer';
        socket.addEventListener('error', lose);
        socket.addEventListener('close', lose);
        socket.addEventListener('message', ({ data }) => {
            try {
                if (!this.#ended) this.#receive(data);
            } catch (error) {
                this.end(fromThrown(error, 'badResponse'));
            }
        });
        if (this.#ended) socket.close(NORMAL_CLOSURE);
    }

    #receive(data: unknown): void {
        if (typeof data === 'string') throw new DetentError('badResponse', 'the server sent text');
        const bytes = new Uint8Array(data as ArrayBuffer);
        const now = performance.now();
        this.#owner.stats.received.add(bytes.length, now);
        this.#heartbeat?.hear(now);

        const message = decode(bytes);
        const { seq, reply, error, goodbye, heartbeat } = message;
        const pending = (reply ?? error) && this.#pending.get(seq);
        if (goodbye) {
            this.end(fromRefusal(goodbye));
        } else if (heartbeat) {
            this.send({ heartbeat: {} }); // This keeps a hidden tab connected, as it needs no timer.
        } else if (pending) {
            this.#owner.answered(pending.request, reply);
            this.#pending.delete(seq);
            if (reply) pending.resolve({ ...reply, seq });
            else pending.reject(fromRefusal(error!));
        } else {
            this.#owner.received(message);
        }
        if (!this.#ended) this.#owner.predictor()?.received(message, bytes, now, this);
    }

    #startHeartbeat({ idleTimeout }: Welcome): void {
        const heartbeat = new Heartbeat(idleTimeout * 1000, performance.now());
        this.#heartbeat = heartbeat;
        clearInterval(this.#timer);
        this.#timer = setInterval(this.#beat.bind(this, heartbeat), heartbeat.interval);
        this.#ping();
    }

    #beat(heartbeat: Heartbeat): void {
        // A ping would wait behind a step, and so measure that. The server's heartbeats go on meanwhile.
        const wouldWait = this.awaits('step') || this.awaits('ping');
        const isAlive = heartbeat.beat(performance.now());
        if (!isAlive) this.end(new DetentError('disconnected', 'the server has fallen silent'));
        else if (wouldWait) this.send({ heartbeat: {} });
        else this.#ping();
    }

    #ping(): void {
        const sentAt = performance.now();
        this.request({ ping: {} }).then(
            () => {
                this.#owner.stats.addRoundTrip(performance.now() - sentAt);
            },
            () => undefined, // A refusal is a sign of life too, and the end is reported by other means.
        );
    }
}
