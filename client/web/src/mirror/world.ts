// A joined world, as its users see it. mirror.ts keeps it up to date.

import type {
    Body,
    CharacterState,
    Event,
    JointInfo,
    PendulumInfo,
    Player,
    PropertyValue,
    Ref,
    Vec2,
    Vehicle,
    WheelPose,
    WorldFaulted,
} from '../generated/schema.js';
import type { BodyState } from './states.js';

/** Where to draw a body. */
export interface Pose {
    x: number;
    y: number;
    angle: number;
    /** Four for a vehicle, and otherwise none. */
    wheels: WheelPose[];
}

/** By name: those that the client may know, as of the last snapshot. The object is updated in place. */
export type Properties = Readonly<Record<string, PropertyValue>>;

export interface PropertyChange {
    /** Undefined for one of the world's. */
    body: WorldBody | undefined;
    name: string;
    /** Undefined if it has been removed, or may no longer be known. */
    value: PropertyValue | undefined;
    /** Undefined if it is new to the client. */
    previous: PropertyValue | undefined;
}

/** A body as of the last snapshot. It stays the same object for as long as the client has the body. */
export interface WorldBody extends Readonly<BodyState> {
    readonly id: number;
    readonly name: string;
    /** As it was spawned and updated. Its pose and velocity are not the current ones. */
    readonly definition: Body;
    /** The name of the one that it was spawned from. */
    readonly prefab: string | undefined;
    /** 0 for none. */
    readonly team: number;
    readonly properties: Properties;
    /** As of the tick that `World.interpolate` last showed. Draw these. */
    readonly shownProperties: Properties;
    /** If it is a chassis: as it was spawned, with every value filled in. */
    readonly vehicleDefinition: Vehicle | undefined;
    /** If it is a character: whether it stands, and on what. `ground` is 0 for a body that the client is not sent. */
    readonly character?: Readonly<CharacterState> | undefined;
    /** kg. Zero unless dynamic. */
    readonly mass: number;
    /** kg·m² about the centre of mass. */
    readonly inertia: number;
    /** In the body's coordinates. */
    readonly centerOfMass: Vec2;
    /** Overwritten by each `World.interpolate`. */
    readonly pose: Readonly<Pose>;
}

/** What a snapshot did to the set of bodies, and to properties. */
export interface Changes {
    /** New, or entering the client's area or its sight. */
    appeared: WorldBody[];
    /** Outside the client's area or its sight, or missing after a reconnection. */
    left: WorldBody[];
    destroyed: WorldBody[];
    /** With a new definition, as after an `updateBody`. */
    redefined: WorldBody[];
    /** Includes all those of a body that has appeared, and none of one that has gone. */
    properties: PropertyChange[];
}

/** What the picture has passed since the frame before. It skips what waited over a second for a frame. */
export interface ShownChanges {
    /** Each one's `pose` is where it ended. */
    destroyed: WorldBody[];
    /** Of `shownProperties`. */
    properties: PropertyChange[];
    /** The world's. The client also emitted each, when it arrived. */
    events: Event[];
}

/** It stays the same object across reconnections. */
export interface World {
    readonly name: string;
    /** Hz */
    readonly tickRate: number;
    /** Hz. An interest can ask for fewer. */
    readonly snapshotRate: number;
    readonly gravity: Vec2;
    /** How many times it has gone on from a checkpoint. */
    readonly restores: number;
    /** The tick that it last went on from. */
    readonly restoredTick: number;
    /** It shows a recording, and can only be watched, paused, resumed and stepped. */
    readonly replay: boolean;
    /** Of the last snapshot. */
    readonly tick: number;
    readonly paused: boolean;
    /** What paused the world, even before the client joined. It lasts until the world steps, resumes or is reset. */
    readonly fault: WorldFaulted | undefined;
    /** What `Client.input` returned for the last input that has been applied, or 0. */
    readonly lastInput: number;

    /** The world's own. */
    readonly properties: Properties;

    /** These three are by id. */
    readonly bodies: ReadonlyMap<number, WorldBody>;
    readonly joints: ReadonlyMap<number, JointInfo>;
    readonly pendulums: ReadonlyMap<number, PendulumInfo>;

    /** The client's own, if it is a player. */
    readonly player: Player | undefined;
    /** The body that its inputs steer. */
    readonly seat: WorldBody | undefined;
    /** Takes the player's place back, as after a page has been reloaded. Keep it secret. */
    readonly resumeToken: string;

    /** Seconds by which `interpolate` trails the arrival of snapshots. */
    readonly delay: number;
    /**
     * The bodies to draw, as of the last `interpolate`. They come and go at the tick that is shown, which is later
     * than in `bodies`. Each is here for at least one frame.
     */
    readonly shown: readonly WorldBody[];
    /** The world's own, as of the last `interpolate`. Draw these. */
    readonly shownProperties: Properties;
    /** Replaced by each `interpolate`. Start sounds and effects from these. */
    readonly shownChanges: ShownChanges;
    /** What `interpolate` last returned, or `tick` if it is never called. Inputs carry it with their buttons. */
    readonly seenTick: number;

    /** Finds a body by id or by name. */
    body(ref: Ref): WorldBody | undefined;

    /**
     * Sets all that is `shown`, and every body's `pose`, for a frame. Returns their tick, which may be a fraction.
     * @param time in milliseconds, as `requestAnimationFrame` gives it. Default: `performance.now()`.
     */
    interpolate(time?: number): number;
}
