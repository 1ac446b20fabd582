// Keeps a World up to date from snapshots, by the steps in state.proto.

import { DetentError } from '../base/errors.js';
import type {
    BodyInfo,
    Event,
    Joined,
    JointInfo,
    PendulumInfo,
    Player,
    Ref,
    Snapshot,
    Vec2,
    WorldFaulted,
} from '../generated/schema.js';
import { Playback } from '../timing/playback.js';
import { impactTime } from './impact.js';
import { MirroredBody } from './mirrored-body.js';
import { noProperties, updateProperties } from './properties.js';
import { ShownBodies } from './shown.js';
import { ShownState } from './shown-state.js';
import { StateReader } from './states.js';
import type { Changes, Properties, ShownChanges, World, WorldBody } from './world.js';

const MAX_WAIT = 1; // s before the last snapshot but one, from which changes wait for a frame: more than any delay
const MAX_IMPACTS = 32; // traced for one snapshot, since each looks at every body

function updateById<Item extends { id: number }>(items: Map<number, Item>, removed: number[], added: Item[]): void {
    for (const id of removed) items.delete(id);
    for (const item of added) items.set(item.id, item);
}

export class Mirror implements World {
    name = '';
    tickRate = 0;
    snapshotRate = 0;
    gravity!: Vec2;
    restores = 0;
    restoredTick = 0;
    replay = false;
    tick = 0;
    paused = false;
    lastInput = 0;
    fault: WorldFaulted | undefined;
    readonly properties = noProperties();
    readonly bodies = new Map<number, MirroredBody>();
    readonly joints = new Map<number, JointInfo>();
    readonly pendulums = new Map<number, PendulumInfo>();
    player: Player | undefined;
    resumeToken = '';
    /** A predictor's, which changes each frame's bodies and their poses. The time is in milliseconds. */
    amendFrame: ((shown: MirroredBody[], time: number) => void) | undefined;

    readonly #named = new Map<string, MirroredBody>();
    readonly #states = new StateReader();
    readonly #shown = new ShownBodies();
    readonly #shownState = new ShownState();
    #playback!: Playback;
    #shownTick: number | undefined;
    #justJoined = true;
    #faultTick = 0;

    get seat(): WorldBody | undefined {
        return this.player && this.bodies.get(this.player.seat);
    }

    get delay(): number {
        return this.#playback.delay;
    }

    get shown(): readonly WorldBody[] {
        return this.#shown.bodies;
    }

    get shownProperties(): Properties {
        return this.#shownState.properties;
    }

    get shownChanges(): ShownChanges {
        return this.#shownState.passed;
    }

    get seenTick(): number {
        return Math.min(this.#shownTick ?? this.tick, this.tick);
    }

    body(ref: Ref): WorldBody | undefined {
        return typeof ref === 'string' ? this.#named.get(ref) : this.bodies.get(ref);
    }

    interpolate(time = performance.now()): number {
        const tick = this.#playback.advance(time / 1000);
        for (const body of this.bodies.values()) {
            if (this.paused) body.snap();
            else body.history.place(body.pose, tick / this.tickRate);
        }
        this.#shown.choose(this.bodies.values(), tick / this.tickRate);
        // An event between steps has the tick that comes next, which a paused world may never reach.
        this.#shownState.advance(this.paused ? Infinity : tick);
        this.#shownTick = tick;
        this.amendFrame?.(this.#shown.bodies, time);
        return tick;
    }

    /** Comes before the first snapshot of each connection. */
    join({ world, player, resumeToken, fault }: Joined): void {
        if (!world?.tickRate || !world.snapshotRate) throw new DetentError('badResponse', 'the world has no rates');
        this.name = world.name;
        this.tickRate = world.tickRate;
        this.snapshotRate = world.snapshotRate;
        this.gravity = world.gravity ?? { x: 0, y: 0 };
        this.restores = world.restores;
        this.restoredTick = world.restoredTick;
        this.replay = world.replay;
        this.fault = fault;
        this.#faultTick = world.tick;
        this.player = player;
        this.resumeToken = resumeToken;
        this.#playback = new Playback(world.tickRate, world.snapshotRate);
        this.#justJoined = true;
    }

    holdEvent(event: Event): void {
        if (event.worldFaulted ?? event.worldReset) [this.fault, this.#faultTick] = [event.worldFaulted, event.tick - 1];
        this.#shownState.recordEvent(event);
    }

    /** @param time when it came, in milliseconds. */
    apply(sent: Snapshot, time: number): Changes {
        const [snapshot, states] = this.#states.read(sent); // first, so that a corrupt one changes nothing
        const changes = this.#applyDefinitions(snapshot);

        const now = snapshot.tick / this.tickRate;
        const previous = this.tick / this.tickRate;
        const teleported = new Set(snapshot.teleported);
        for (const [id, state] of states) {
            const body = this.#known(id);
            Object.assign(body, state);
            body.history.extend(now, previous, teleported.has(id));
        }
        for (const state of snapshot.characters) this.#known(state.body).character = state;
        this.#applyProperties(snapshot, changes);

        const startsAfresh = this.#justJoined || snapshot.tick < this.tick;
        this.#shownState.record(changes, snapshot.tick);
        this.#shownState.skipTo(startsAfresh ? Infinity : this.tick - MAX_WAIT * this.tickRate);
        if (startsAfresh || snapshot.paused) {
            for (const body of this.bodies.values()) body.history.restart(now, -Infinity);
            this.#shown.forget();
        } else {
            for (const { id } of changes.appeared) this.#known(id).history.restart(now, now);
            this.#keepGone(changes, previous, now);
        }
        for (const { id } of changes.appeared) this.#known(id).snap();

        if (!snapshot.paused || snapshot.tick > this.#faultTick) this.fault = undefined;
        this.tick = snapshot.tick;
        this.paused = snapshot.paused;
        this.lastInput = snapshot.lastInput;
        this.#playback.record(snapshot.tick, snapshot.paused, time / 1000);
        this.#justJoined = false;
        return changes;
    }

    // They went at some moment since the last snapshot. For one that a touch destroys, it is when it reached something.
    #keepGone({ left, destroyed }: Changes, previous: number, now: number): void {
        const traced = destroyed.filter(({ definition }) => definition.destroyOnContact).slice(0, MAX_IMPACTS);
        for (const body of [...left, ...destroyed] as MirroredBody[]) {
            const impact = traced.includes(body) ? body.history.end + impactTime(this.bodies.values(), body) : Infinity;
            this.#shown.keep(body, impact <= now ? impact : (previous + now) / 2);
        }
    }

    #applyDefinitions(snapshot: Snapshot): Changes {
        const changes: Changes = {
            left: this.#remove(snapshot.leftBodies),
            destroyed: this.#remove(snapshot.removedBodies),
            appeared: [],
            redefined: [],
            properties: [],
        };
        if (snapshot.full) {
            const kept = new Set(snapshot.addedBodies.map(({ id }) => id));
            const missing = this.#remove([...this.bodies.keys()].filter((id) => !kept.has(id)));
            // A new connection is not told what became of the bodies that the old one had.
            const fate = this.#justJoined ? 'left' : 'destroyed';
            changes[fate] = changes[fate].concat(missing);
            this.joints.clear();
            this.pendulums.clear();
        }
        for (const info of snapshot.addedBodies) this.#define(info, changes);
        for (const info of snapshot.updatedBodies) this.#define(info, changes);
        updateById(this.joints, snapshot.removedJoints, snapshot.addedJoints);
        updateById(this.pendulums, snapshot.removedPendulums, snapshot.addedPendulums);
        return changes;
    }

    #applyProperties({ full, addedBodies, properties }: Snapshot, changes: Changes): void {
        const sent = new Map(properties.map((each) => [each.body, each]));
        const whole = new Set([...(full ? [0] : []), ...addedBodies.map(({ id }) => id)]);
        for (const id of new Set([...whole, ...sent.keys()])) {
            const body = id === 0 ? undefined : this.#known(id);
            updateProperties((body ?? this).properties, body, sent.get(id), whole.has(id), changes.properties);
        }
    }

    #define(info: BodyInfo, changes: Changes): void {
        let body = this.bodies.get(info.id);
        if (!body) {
            body = new MirroredBody(info);
            this.bodies.set(body.id, body);
            changes.appeared.push(body);
        } else if (!body.isDefinedAs(info)) {
            this.#forgetName(body);
            body.define(info);
            changes.redefined.push(body);
        }
        if (body.name) this.#named.set(body.name, body);
    }

    #remove(ids: number[]): WorldBody[] {
        const removed = ids.flatMap((id) => this.bodies.get(id) ?? []);
        for (const body of removed) {
            this.bodies.delete(body.id);
            this.#forgetName(body);
        }
        return removed;
    }

    #forgetName(body: MirroredBody): void {
        if (this.#named.get(body.name) === body) this.#named.delete(body.name);
    }

    #known(id: number): MirroredBody {
        const body = this.bodies.get(id);
        if (!body) throw new DetentError('badResponse', `a snapshot has the state of body ${id}, which it never added`);
        return body;
    }
}
