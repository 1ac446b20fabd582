"""What the server sends. Written by `./dev generate`: do not edit."""

from __future__ import annotations

from typing import Literal

from ..records import Listing, PropertyValue, Record, Vec2

ErrorCode = Literal[
    "unspecified", "invalidArgument", "unsupported", "unknownWorld", "unknownScene", "unknownBody",
    "unknownJoint", "nameTaken", "unsuitableBody", "wrongState", "noSeat", "limitExceeded",
    "permissionDenied", "unknownPlayer", "overloaded", "storageFailed", "backendTimeout", "backendLost",
    "backendFailed", "handshakeRequired", "unsupportedVersion", "malformedFrame", "frameTooLarge",
    "timeout", "tooSlow", "shuttingDown", "unauthenticated", "tlsRequired", "rateLimited", "kicked",
    "replaced"]
VehiclePreset = Literal["sedan", "reference", "kart", "truck"]
VehicleView = Literal["topDown", "side"]
AngleMethod = Literal["braking", "teleport", "constantTorque", "lookAheadTorque", "lookAheadImpulse"]
VelocityMethod = Literal["impulse", "set", "force"]
Axes = Literal["both", "x", "y"]
TargetKind = Literal["unspecified", "angular", "linear"]
LimitAxes = Literal["both", "x", "y", "none"]
Cause = Literal[
    "unspecified", "worldPaused", "static", "asleep", "noTarget", "targetExpired", "referenceDestroyed",
    "underWay", "onTarget", "effortLimit", "obstacle", "jointLimit", "speedCap", "heldBack", "pendulum",
    "noThrottle", "neutral", "shifting", "handbrake", "brake", "airborne", "wheelspin", "revLimit",
    "underpowered", "standing", "tooSteep", "jumpHeld", "noJumpsLeft", "ceiling", "noGravity"]
Audience = Literal["everyone", "team", "owner", "backend"]
Visibility = Literal["everyone", "team", "owner", "lineOfSight", "nobody"]
PendulumMode = Literal["sustained", "driven"]
Role = Literal["unspecified", "backend", "player", "spectator"]
LeaveReason = Literal["unspecified", "left", "kicked", "timedOut"]
BoundsAction = Literal["stop", "destroy"]
BodyType = Literal["dynamic", "static", "kinematic"]
ChainSide = Literal["both", "left", "right", "inside", "outside"]
EndReason = Literal["unspecified", "replaced", "cleared", "bodyDestroyed", "expired", "referenceDestroyed"]
Falloff = Literal["linear", "none"]
Topic = Literal[
    "unspecified", "contacts", "sensors", "joints", "targets", "bounds", "players", "messages",
    "characters", "crushes", "buttons"]


class Welcome(Record):
    protocol_version: int
    server_version: str
    client_id: int
    role: Role
    world: str
    idle_timeout: float
    capabilities: list[str]


class Pong(Record):
    client_time: int
    server_time: int


class WorldInfo(Record):
    name: str
    tick: int
    tick_rate: int
    snapshot_rate: int
    gravity: Vec2
    paused: bool
    bodies: int
    seats: int
    players: int
    clients: int
    skipped_ticks: int
    worker: int
    late_inputs: int
    restores: int
    restored_tick: int
    recording: bool
    replay: bool
    replay_end: str
    warnings: list[str]


class WorldList(Listing[WorldInfo]):
    worlds: list[WorldInfo]


class Player(Record):
    id: int
    subject: str
    seat: int
    bodies: list[int]
    connected: bool
    late_inputs: int


class WorldFaulted(Record):
    """A step could not be completed, and the world has gone back to where it was before it."""
    message: str
    bodies: list[int]


class Joined(Record):
    world: WorldInfo | None
    seat: int
    player: Player | None
    resume_token: str
    resumed: bool
    fault: WorldFaulted | None


class Stepped(Record):
    state_hash: str


class Explanation(Record):
    body: int
    text: str
    causes: list[Cause]
    obstacle: int


class Histogram(Record):
    """counts[i] values were at most bounds[i], and within 1/16 of it."""
    bounds: list[int]
    counts: list[int]


class WorkerLoad(Record):
    cpu_time: int
    skipped_ticks: int
    lateness: Histogram | None
    tick_time: Histogram | None


class Load(Record):
    """Every count runs from the server's start."""
    uptime: int
    cpu_time: int
    connections: int
    workers: list[WorkerLoad]


class Hit(Record):
    body: int
    name: str
    point: Vec2
    normal: Vec2
    distance: float


class Hits(Listing[Hit]):
    hits: list[Hit]
    more: bool


class PlayerList(Listing[Player]):
    players: list[Player]


class BatchResult(Listing[int]):
    ids: list[int]


class SetTargetAngle(Record):
    """Turns a body the short way round, in the least time that its limits allow, and holds it there."""
    target: str
    body: int | str | None
    angle: float | None
    point: Vec2 | None
    track: int | str | None
    angular_velocity: float | None
    max_speed: float | None
    max_acceleration: float | None
    max_torque: float | None
    forward: Vec2
    method: AngleMethod
    look_ahead: float | None
    change: float | None
    expire_after: int | None


class SetTargetVelocity(Record):
    """Brings a body's centre of mass to a velocity and holds it there."""
    target: str
    body: int | str | None
    velocity: Vec2 | None
    axes: Axes
    max_speed: float | None
    max_acceleration: float | None
    max_force: float | None
    local: bool
    relative_to: int | str | None
    method: VelocityMethod
    expire_after: int | None


class SetTargetPosition(Record):
    """Moves a body's origin straight to a position, braking in time, and holds it there."""
    body: int | str | None
    position: Vec2
    axes: Axes
    max_speed: float | None
    max_acceleration: float | None
    max_force: float | None
    expire_after: int | None


class BodyTargets(Record):
    body: int
    target_angle: SetTargetAngle | None
    target_velocity: SetTargetVelocity | None
    target_position: SetTargetPosition | None
    angle: float | None
    velocity: Vec2


class TargetList(Listing[BodyTargets]):
    bodies: list[BodyTargets]
    more: bool


class Box(Record):
    width: float
    height: float
    center: Vec2
    angle: float


class Circle(Record):
    radius: float
    center: Vec2


class Polygon(Record):
    """Convex or concave, in either winding."""
    vertices: list[Vec2]


class Segment(Record):
    """A line that stops bodies on both sides."""
    a: Vec2
    b: Vec2


class Chain(Record):
    """Joined lines that bodies slide along without catching on the joins."""
    vertices: list[Vec2]
    loop: bool
    side: ChainSide


class Capsule(Record):
    """A box whose two shorter sides are half circles."""
    width: float
    height: float
    center: Vec2
    angle: float


class Filter(Record):
    """Two shapes collide when each one's category has a bit in the other's mask."""
    category: int | None
    mask: int | None
    group: int


class Shape(Record):
    """Geometry is in the body's own coordinates."""
    geometry: str
    box: Box | None
    circle: Circle | None
    polygon: Polygon | None
    segment: Segment | None
    chain: Chain | None
    capsule: Capsule | None
    density: float | None
    friction: float | None
    restitution: float
    sensor: bool
    filter: Filter | None
    grip: float | None
    one_way: bool | None
    opaque: bool | None


class Limits(Record):
    """A body's own limits, for targets that give none."""
    max_speed: float | None
    max_acceleration: float | None
    max_force: float | None
    max_angular_speed: float | None
    max_angular_acceleration: float | None
    max_torque: float | None
    axes: LimitAxes
    local: bool
    turn: bool | None


class Character(Record):
    """Makes a dynamic body a character."""
    max_slope: float | None
    step_height: float | None
    jump_height: float | None
    air_control: float | None
    coyote_time: float | None
    jump_buffer: float | None
    air_jumps: int


class Body(Record):
    name: str
    type: BodyType
    position: Vec2
    angle: float
    velocity: Vec2
    angular_velocity: float
    shapes: list[Shape]
    linear_damping: float
    angular_damping: float
    gravity_scale: float | None
    fixed_rotation: bool
    bullet: bool
    allow_sleep: bool | None
    seat: bool
    limits: Limits | None
    user_data: str
    character: Character | None
    properties: dict[str, PropertyValue]
    team: int | None
    visibility: Visibility | None
    lifetime: int | None
    destroy_on_contact: bool | None


class Chassis(Record):
    mass: float | None
    inertia: float | None
    length: float | None
    width: float | None
    height: float | None
    wheelbase: float | None
    track: float | None
    center_height: float | None
    drag: float | None
    g: float | None


class TorquePoint(Record):
    speed: float
    torque: float


class Engine(Record):
    peak_torque: float | None
    max_speed: float | None
    torque_curve: list[TorquePoint]
    inertia: float | None
    open_damping: float | None
    closed_damping: float | None
    neutral_damping: float | None


class Gearbox(Record):
    ratios: list[float]
    reverse_ratio: float | None
    final_ratio: float | None
    clutch: float | None
    automatic: bool | None
    shift_time: float | None
    latency: float | None
    upshift: float | None
    downshift: float | None


class Differential(Record):
    front: bool | None
    rear: bool | None
    front_share: float | None
    limited_slip: bool | None
    bias: float | None


class Wheels(Record):
    """Values are for one wheel, here and below."""
    radius: float | None
    inertia: float | None
    damping: float | None


class Tyres(Record):
    grip: float | None
    rear_grip: float | None
    longitudinal_stiffness: float | None
    lateral_stiffness: float | None
    rolling_resistance: float | None


class Brakes(Record):
    torque: float | None
    front_share: float | None
    handbrake_torque: float | None


class Steering(Record):
    max_angle: float | None
    fade_speed: float | None


class Suspension(Record):
    """From the side only."""
    spring: float | None
    damper: float | None
    compression: float | None
    droop: float | None


class Smoothing(Record):
    """How fast the controls follow a `drive`, in full travels per second."""
    pedal_rise: float | None
    pedal_fall: float | None
    steer_rise: float | None
    steer_fall: float | None


class Vehicle(Record):
    """The chassis is a dynamic body with the vehicle's name."""
    name: str
    preset: VehiclePreset
    view: VehicleView
    position: Vec2
    angle: float
    velocity: Vec2
    seat: bool
    user_data: str
    filter: Filter | None
    chassis: Chassis | None
    engine: Engine | None
    gearbox: Gearbox | None
    differential: Differential | None
    wheels: Wheels | None
    tyres: Tyres | None
    brakes: Brakes | None
    steering: Steering | None
    suspension: Suspension | None
    smoothing: Smoothing | None


class BodyInfo(Record):
    id: int
    body: Body | None
    mass: float
    inertia: float
    center_of_mass: Vec2
    vehicle: Vehicle | None
    prefab: str | None


class Range(Record):
    lower: float
    upper: float


class AngularMotor(Record):
    speed: float
    max_torque: float


class RevoluteJoint(Record):
    """A hinge."""
    anchor: Vec2
    limit: Range | None
    motor: AngularMotor | None


class LinearMotor(Record):
    speed: float
    max_force: float


class PrismaticJoint(Record):
    """A slider."""
    anchor: Vec2
    axis: Vec2
    limit: Range | None
    motor: LinearMotor | None


class Spring(Record):
    frequency: float
    damping_ratio: float


class DistanceJoint(Record):
    """A rod."""
    anchor_a: Vec2
    anchor_b: Vec2
    length: float | None
    limit: Range | None
    spring: Spring | None


class WeldJoint(Record):
    anchor: Vec2
    spring: Spring | None


class WheelJoint(Record):
    """Body B turns freely and slides on a sprung axis of body A."""
    anchor: Vec2
    axis: Vec2
    limit: Range | None
    motor: AngularMotor | None
    spring: Spring | None


class MotorJoint(Record):
    """Drives body B to a pose relative to body A."""
    linear_offset: Vec2
    angular_offset: float | None
    max_force: float
    max_torque: float
    correction_factor: float | None


class Joint(Record):
    """Anchors and axes are in world coordinates, as the bodies stand when the joint is made."""
    kind: str
    name: str
    body_a: int | str | None
    body_b: int | str | None
    collide_connected: bool
    revolute: RevoluteJoint | None
    prismatic: PrismaticJoint | None
    distance: DistanceJoint | None
    weld: WeldJoint | None
    wheel: WheelJoint | None
    motor: MotorJoint | None
    break_force: float | None
    break_torque: float | None


class JointInfo(Record):
    id: int
    joint: Joint | None
    body_a: int
    body_b: int
    local_anchor_a: Vec2
    local_anchor_b: Vec2


class PendulumInfo(Record):
    id: int
    body: int
    anchor: Vec2
    mode: PendulumMode
    amplitude: float
    period: float
    g: float
    down: Vec2


class WheelPose(Record):
    x: float
    y: float
    jounce: float
    steer: float
    roll: float
    grounded: bool


class VehicleState(Record):
    body: int
    gear: int
    target_gear: int
    automatic: bool
    engine_speed: float
    wheels: list[WheelPose]


class CharacterState(Record):
    body: int
    grounded: bool
    ground: int


class PropertyChanges(Record):
    """What has changed of the properties that a client may know."""
    body: int
    values: dict[str, PropertyValue]
    removed: list[str]


class Instance(Record):
    """Stands for its prefab's BodyInfo, with these in place of the prefab's own."""
    id: int
    prefab: int
    name: str
    team: int | None


class Precision(Record):
    """How finely compact snapshots give a world's state."""
    position_steps: int | None
    angle_steps: int | None
    velocity_steps: int | None
    angular_velocity_steps: int | None


class Snapshot(Record):
    """The changes since the previous snapshot on this connection."""
    tick: int
    full: bool
    paused: bool
    last_input: int
    added_bodies: list[BodyInfo]
    removed_bodies: list[int]
    left_bodies: list[int]
    updated_bodies: list[BodyInfo]
    added_joints: list[JointInfo]
    removed_joints: list[int]
    added_pendulums: list[PendulumInfo]
    removed_pendulums: list[int]
    ids: list[int]
    x: list[float]
    y: list[float]
    angle: list[float]
    velocity_x: list[float]
    velocity_y: list[float]
    angular_velocity: list[float]
    asleep: list[int]
    vehicles: list[VehicleState]
    characters: list[CharacterState]
    properties: list[PropertyChanges]
    teleported: list[int]
    prefabs: list[BodyInfo]
    added_instances: list[Instance]
    compact: bytes
    precision: Precision | None
    tick_rate: int
    compact_version: int | None


class Reply(Record):
    result: str
    tick: int
    welcome: Welcome | None
    pong: Pong | None
    world_list: WorldList | None
    created: WorldInfo | None
    joined: Joined | None
    stepped: Stepped | None
    body_id: int | None
    joint_id: int | None
    explanation: Explanation | None
    load: Load | None
    hits: Hits | None
    player_list: PlayerList | None
    batch_result: BatchResult | None
    target_list: TargetList | None
    checkpoint: bytes | None
    cancelled: int | None
    state: Snapshot | None


class Error(Record):
    """Why a request was refused or a connection closed."""
    code: ErrorCode
    path: str
    message: str


class TargetReached(Record):
    """Sent once per target: within 0.1° of an angle or 1 mm of a position and keeping still there, or
    within 0.1% of a velocity.
    """
    body: int
    target: TargetKind


class TargetBlocked(Record):
    """Sent once per target: something has kept the body from getting any nearer for half a second."""
    body: int
    target: TargetKind


class TargetEnded(Record):
    """A target expired, lost the other body that it needs, or ended in any way before it was reached."""
    body: int
    target: TargetKind
    reason: EndReason


class WorldDestroyed(Record):
    """The world is gone, and its clients have left it."""


class WorldReset(Record):
    """The world is as its scene made it."""


class Turn(Record):
    """Tells a backend in lockstep that it has had all of a world's events up to Event.tick, and may act."""
    id: int
    repeat: bool


class Contact(Record):
    """Two bodies have begun to touch."""
    body_a: int
    body_b: int
    point: Vec2
    normal: Vec2
    impulse: float
    shape_a: int | None
    shape_b: int | None


class SensorTouch(Record):
    """Sent once for a pair of bodies, however many of their shapes overlap."""
    sensor: int
    body: int
    sensor_shape: int | None
    shape: int | None


class JointBroken(Record):
    """The joint has been destroyed."""
    joint: int
    name: str
    body_a: int
    body_b: int
    force: float
    torque: float


class OutOfBounds(Record):
    body: int
    position: Vec2
    destroyed: bool


class Landed(Record):
    body: int
    ground: int
    speed: float


class Jumped(Record):
    body: int
    ground: int


class ContactEnded(Record):
    """Two bodies no longer touch, with any of their shapes."""
    body_a: int
    body_b: int
    shape_a: int | None
    shape_b: int | None
    impulse: float


class Crushed(Record):
    """Sent once for each squeeze: the body is caught between static or kinematic bodies, and has no way
    out.
    """
    body: int


class ButtonChange(Record):
    body: int
    player: int
    button: int
    seen_tick: float


class PlayerLeft(Record):
    player: Player | None
    reason: LeaveReason


class Message(Record):
    player: int
    data: bytes
    seen_tick: float


class Event(Record):
    """Something that happened."""
    kind: str
    tick: int
    world: str
    client: int
    seq: int
    command_failed: Error | None
    reached: TargetReached | None
    blocked: TargetBlocked | None
    target_ended: TargetEnded | None
    explanation: Explanation | None
    world_faulted: WorldFaulted | None
    world_destroyed: WorldDestroyed | None
    world_reset: WorldReset | None
    turn: Turn | None
    contact: Contact | None
    sensor_entered: SensorTouch | None
    sensor_exited: SensorTouch | None
    joint_broken: JointBroken | None
    out_of_bounds: OutOfBounds | None
    landed: Landed | None
    jumped: Jumped | None
    contact_ended: ContactEnded | None
    crushed: Crushed | None
    button_pressed: ButtonChange | None
    button_released: ButtonChange | None
    player_joined: Player | None
    player_dropped: Player | None
    player_resumed: Player | None
    player_changed: Player | None
    player_left: PlayerLeft | None
    message: Message | None


class WheelTelemetry(Record):
    load: float
    speed: float
    longitudinal_slip: float
    slip_angle: float
    longitudinal_force: float
    lateral_force: float


class Telemetry(Record):
    """As of the end of a tick."""
    tick: int
    body: int
    speed: float
    throttle: float
    brake: float
    handbrake: float
    steer: float
    gear: int
    engine_speed: float
    engine_torque: float
    clutch_torque: float
    wheels: list[WheelTelemetry]
