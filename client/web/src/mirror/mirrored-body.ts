import { DetentError } from '../base/errors.js';
import type { Body, BodyInfo, CharacterState, Vec2, Vehicle, VehicleState } from '../generated/schema.js';
import { History } from './history.js';
import { noProperties } from './properties.js';
import type { Pose, WorldBody } from './world.js';

/** A WorldBody, with what the mirror needs to keep it. */
export class MirroredBody implements WorldBody {
    readonly id: number;
    name = '';
    definition!: Body;
    prefab: string | undefined;
    team = 0;
    vehicleDefinition: Vehicle | undefined;
    mass = 0;
    inertia = 0;
    centerOfMass!: Vec2;

    position = { x: 0, y: 0 };
    angle = 0;
    velocity = { x: 0, y: 0 };
    angularVelocity = 0;
    asleep = false;
    vehicle: VehicleState | undefined;
    character: CharacterState | undefined;
    readonly properties = noProperties();
    readonly shownProperties = noProperties();

    readonly pose: Pose = { x: 0, y: 0, angle: 0, wheels: [] };
    readonly #history = new History(this);

    constructor(info: BodyInfo) {
        this.id = info.id;
        this.define(info);
    }

    // A getter keeps it out of what is logged or serialised.
    get history(): History {
        return this.#history;
    }

    isDefinedAs({ body, vehicle }: BodyInfo): boolean {
        return JSON.stringify([body, vehicle]) === JSON.stringify([this.definition, this.vehicleDefinition]);
    }

    define({ body, prefab, vehicle, mass, inertia, centerOfMass }: BodyInfo): void {
        if (!body) throw new DetentError('badResponse', `body ${this.id} came without a definition`);
        this.name = body.name;
        this.definition = body;
        this.prefab = prefab;
        this.team = body.team ?? 0;
        this.vehicleDefinition = vehicle;
        this.mass = mass;
        this.inertia = inertia;
        this.centerOfMass = centerOfMass ?? { x: 0, y: 0 };
        if (!body.character) this.character = undefined;
        if (vehicle) return;
        this.vehicle = undefined;
        this.pose.wheels = [];
    }

    /** Makes the pose that of the last snapshot. */
    snap(): void {
        const { pose, position, angle, vehicle } = this;
        pose.x = position.x;
        pose.y = position.y;
        pose.angle = angle;
        vehicle?.wheels.forEach((wheel, i) => Object.assign((pose.wheels[i] ??= { ...wheel }), wheel));
    }
}
