"""The blocking client's method for each request. Written by `./dev generate`: do not edit."""

# mypy: warn-return-any=False

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from ..records import PropertyValue
from ..values import Fields, Ref, Vector
from . import messages as m

__tracebackhide__ = True


class Requests(ABC):
    @abstractmethod
    def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        """Sends a request, and returns that member of its reply, or else the tick."""


class ServerRequests(Requests):
    def ping(self, client_time: int | None = None) -> m.Pong:
        """Replies with `pong`. Reply.tick is that of the named or joined world, or 0 without one.

        Args:
            client_time: Any value. It is sent back.
        """
        return self._ask("ping", locals(), "pong")

    def list_worlds(self) -> m.WorldList:
        """Replies with `world_list`."""
        return self._ask("list_worlds", locals(), "world_list")

    def get_load(self) -> m.Load:
        """Replies with `load`."""
        return self._ask("get_load", locals(), "load")


class WorldRequests(Requests):
    def ping(self, client_time: int | None = None) -> m.Pong:
        """Replies with `pong`. Reply.tick is that of the named or joined world, or 0 without one.

        Args:
            client_time: Any value. It is sent back.
        """
        return self._ask("ping", locals(), "pong")

    def destroy_world(self) -> int:
        """Returns the tick."""
        return self._ask("destroy_world", locals())

    def join(
            self, *, take_seat: bool | None = None, seat: Ref | None = None,
            all_events: bool | None = None, interest: Fields | None = None, as_player: bool | None = None,
            resume_token: str | None = None) -> m.Joined:
        """Subscribes to the snapshots of the world that ClientMessage.world names. A connection is in at
        most one world. The reply, `joined`, follows the first snapshot, and the connection's later
        requests wait for it.

        Args:
            take_seat: Become a player, in the free seat with the lowest id.
            seat: Become a player, in this seat.
            all_events: Subscribe to every topic but contacts.
            as_player: Become a player even without a seat, for a backend to give a body to.
            resume_token: From an earlier `joined`. Takes that player's place back, in place of any seat
                asked for, and closes its old connection if that is still open. A player's token with the
                same `sub` does so too.
        """
        return self._ask("join", locals(), "joined")

    def leave(self) -> int:
        """Ends the snapshots and the subscription, and frees the player's bodies, clearing the targets
        that it set. If the connection just closes, the targets are cleared but the bodies wait for the
        grace period. Returns the tick.
        """
        return self._ask("leave", locals())

    def step(self, ticks: int | None = None, *, concurrent: bool | None = None) -> m.Stepped:
        """Advances a paused world as fast as it will go. The reply, `stepped`, follows the snapshot of the
        last tick, and the connection's later requests wait for it. The step gives a Turn to each backend
        that has asked for `lockstep`. If it fails, the world stays at the tick that it had reached.

        Args:
            ticks: 1 to 1,000,000. Default 1.
            concurrent: The connection's later requests do not wait. To step many worlds side by side in
                one round trip, send such a step for each and then read the answers, which come in any
                order. A backend that the world waits for must set this, or it could not end its turns:
                without it, the step is refused with WRONG_STATE. Steps of one world run one after another.
                Up to 64 concurrent ones can wait.
        """
        return self._ask("step", locals(), "stepped")

    def subscribe_telemetry(self, body: Ref | None = None, *, cancel: bool | None = None) -> int:
        """Has the server send a Telemetry for this vehicle after each snapshot, until it is cancelled, the
        vehicle is destroyed or the client leaves. The client must have joined, and can follow up to 64. In
        a paused world, the first comes before the reply. Returns the tick.
        """
        return self._ask("subscribe_telemetry", locals())

    def set_interest(
            self, area: Fields | None = None, *, snapshot_rate: int | None = None,
            byte_budget: int | None = None) -> int:
        """What is left out is not limited. Replaces the whole of the one given at joining. Returns the
        tick.

        Args:
            snapshot_rate: Hz, 1 to the world's.
            byte_budget: Bytes of snapshots a second, 1,000 to 100,000,000. What does not fit waits: near
                and fast bodies go first, and every body gets its turn. The first snapshot, and those of a
                world that stands paused, are complete whatever they take.
        """
        return self._ask("set_interest", locals())

    def subscribe(
            self, topics: Iterable[m.Topic] | None = None, *, min_impulse: float | None = None,
            lockstep: bool | None = None, turn_timeout: float | None = None) -> int:
        """Asks for a world's events, replacing any earlier subscription to it. A backend need not have
        joined, and can subscribe to many worlds. Others get only events about bodies that they see.
        Returns the tick.

        Args:
            topics: None means all that the sender's role allows.
            min_impulse: N·s. Leaves out contacts that are gentler than this, and their ends.
            lockstep: For backends, joined or not: also get the event `turn`, and make each `step` wait for
                `end_turn`. See Turn. It lasts as long as the subscription, so ask again after
                reconnecting. A world waits for up to 16 backends.
            turn_timeout: s, 0.01 to 3,600. How long a step waits for each turn. Default 10.
        """
        return self._ask("subscribe", locals())

    def unsubscribe(self) -> int:
        """Returns the tick."""
        return self._ask("unsubscribe", locals())

    def query(
            self, *, ray: Fields | None = None, point: Vector | None = None, box: Fields | None = None,
            circle: Fields | None = None, cast: Fields | None = None, mask: int | None = None,
            sensors: bool | None = None, ignore: Iterable[Ref] | None = None, max_hits: int | None = None,
            tick: float | None = None, player: int | None = None) -> m.Hits:
        """Changes nothing. Replies with `hits`. A player finds only bodies that it sees.

        Args:
            mask: Finds only shapes whose category has a bit in this. Default 65535.
            sensors: Finds sensors too.
            ignore: Up to 16 bodies, such as the one that is shooting.
            max_hits: 1 to 10,000. Default: 1 for a ray or a cast, and otherwise 1,000.
            tick: For backends. Asks about bodies where they were at this tick, which may be a fraction, up
                to 500 ms ago. Bodies that have been spawned or destroyed since are not found.
            player: For backends. Finds only bodies that this player sees.
        """
        return self._ask("query", locals(), "hits")

    def list_players(self) -> m.PlayerList:
        """Replies with `player_list`."""
        return self._ask("list_players", locals(), "player_list")

    def give_body(
            self, body: Ref | None = None, *, player: int | None = None,
            fix_seat: bool | None = None) -> int:
        """Makes a player the owner of a body, and ends what any earlier owner had going on it. For a
        player that has no seat, the body becomes its seat. Returns the tick.

        Args:
            player: 0 leaves the body with no owner.
            fix_seat: Fixes the player's seat: after leaving, its `sub` can take only this body again. The
                body must be its seat, or become it. That lasts until the body is given again or destroyed.
                Needs the capability "fixedSeats".
        """
        return self._ask("give_body", locals())

    def kick(self, player: int | None = None, *, reason: str | None = None) -> int:
        """Removes a player at once, and closes its connection with the goodbye `kicked`. Returns the tick.

        Args:
            reason: For the goodbye. One line of up to 200 bytes.
        """
        return self._ask("kick", locals())

    def tell_player(self, player: int | None = None, *, data: bytes | None = None) -> int:
        """The player gets the event `message`. One that is not connected misses it. Returns the tick.

        Args:
            player: 0 tells every client in the world, spectators too.
            data: Up to 1,024 bytes that the server passes on and never reads.
        """
        return self._ask("tell_player", locals())

    def tell_backend(self, data: bytes | None = None, *, seen_tick: float | None = None) -> int:
        """From a player. Backends that subscribe to messages get the event `message`. While one of them is
        behind, a player that sends much is refused with `overloaded`. Returns the tick.

        Args:
            seen_tick: The tick that the player was showing, for a Query. Optional, and only its word.
        """
        return self._ask("tell_backend", locals())

    def get_targets(self, body: Ref | None = None, *, max_bodies: int | None = None) -> m.TargetList:
        """Reads the present targets, which snapshots do not carry. Replies with `target_list`. Not for
        players.

        Args:
            body: Default: every body.
            max_bodies: 1 to 1,000. Default 100.
        """
        return self._ask("get_targets", locals(), "target_list")

    def save_world(self) -> bytes:
        """Replies with `checkpoint`: the world and its players' places, as the bytes of a checkpoint file.
        It holds their resume tokens.
        """
        return self._ask("save_world", locals(), "checkpoint")

    def get_state(
            self, bodies: Iterable[Ref] | None = None, *,
            properties_only: bool | None = None) -> m.Snapshot:
        """For backends, which need not have joined. Replies with `state`: a full, plain snapshot of the
        world as it is.

        Args:
            bodies: Only these, up to 1,000. Default: all.
            properties_only: Leaves out all but the tick, `paused` and `properties`.
        """
        return self._ask("get_state", locals(), "state")

    def set_rules(
            self, source: str | None = None, *, file: str | None = None, seed: int | None = None) -> int:
        """A game's rules, in Lua 5.4. docs/rules.md is the guide. Replaces the world's rules, and keeps
        their `state`. If it is refused, the old ones go on. Returns the tick.

        Args:
            file: In a scene file: a file to read `source` from, relative to the scene's. Whoever reads the
                scene reads that too. The server opens no path that a client sends, and uses this only to
                name the file in messages.
            seed: Of `world.random`. Rules that replace others go on with those ones' generator.
        """
        return self._ask("set_rules", locals())

    def tell_rules(self, data: bytes | None = None) -> int:
        """From a backend. The rules get the event `message`, with no player, before the next step. Returns
        the tick.

        Args:
            data: Up to 1,024 bytes.
        """
        return self._ask("tell_rules", locals())

    def reset_world(self) -> int:
        """Puts the world back as its scene made it, and starts its rules afresh. The scene's bodies get
        the ids that they had, and players keep those of them that they own. Clients stay, and get the
        event `world_reset` and a full snapshot. The tick goes on. Refused for a world that came from a
        checkpoint with no scene in it. Returns the tick.
        """
        return self._ask("reset_world", locals())

    def find_bodies(
            self, *, taken_seats: bool | None = None, hidden_from_team: int | None = None,
            max_hits: int | None = None) -> m.Hits:
        """Finds bodies wherever they are. Replies with `hits`. A player finds only bodies that it sees.

        Args:
            taken_seats: Seats that a player has, even one whose place is waiting for it.
            hidden_from_team: For backends. Bodies that this team is not sent, from any of its seats, taken
                or not. It goes by their visibility, and leaves players' areas aside.
            max_hits: 1 to 10,000. Default 1,000.
        """
        return self._ask("find_bodies", locals(), "hits")

    def end_turn(self, id: int | None = None, *, failure: str | None = None) -> int:
        """Lets the step go on, after every request that the sender has sent to this world before. There is
        no need to wait for their answers, or for this one's. Refused with WRONG_STATE if the world is not
        waiting for that turn of this connection, as after a timeout or a `resume`. A client library can
        ignore any refusal: the step reports it. Returns the tick.

        Args:
            id: Turn.id
            failure: Unless empty, the step ends with BACKEND_FAILED, and quotes the start of this.
        """
        return self._ask("end_turn", locals())

    def input(
            self, target_velocity: Fields | None = None, *, target_position: Fields | None = None,
            target_angle: Fields | None = None, drive: Fields | None = None,
            shift_gear: Fields | None = None, walk: Fields | None = None, buttons: int | None = None,
            seen_tick: float | None = None, body: Ref | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """A player's controls. It gets no reply unless it is refused: once it has been applied, its `seq`
        comes back in Snapshot.last_input. It raises no `reached` or `blocked` events, and it can tighten
        the body's own limits but not raise them. A target that is left out stays as it was. Leave `body`
        out of the messages inside. Returns the tick.

        Args:
            target_position: Instead of target_velocity.
            drive: For a vehicle. Applied before the targets.
            shift_gear: For a vehicle. It cannot be immediate.
            walk: For a character, which takes no target from an input.
            buttons: A mask of those that are held. Each change raises `button_pressed` or
                `button_released`. Default: as they were.
            seen_tick: The tick that the player was showing, for those events.
            body: One of the sender's bodies. Default: its seat. `detentd simulate` has no seats and needs
                it.
        """
        return self._ask("input", locals())

    def set_target_angle(
            self, body: Ref | None = None, *, angle: float | None = None, point: Vector | None = None,
            track: Ref | None = None, angular_velocity: float | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_torque: float | None = None, forward: Vector | None = None,
            method: m.AngleMethod | None = None, look_ahead: float | None = None,
            change: float | None = None, expire_after: int | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Turns a body the short way round, in the least time that its limits allow, and holds it there.
        On a hinge with limits it takes the way that is open. Returns the tick.

        Args:
            angle: rad. Any value: it is wrapped.
            point: Faces this point, wherever the body goes.
            track: Faces this other body's origin, wherever either goes.
            angular_velocity: rad/s. Spins at this speed. For the default method only.
            max_speed: rad/s. Default, and the most allowed: a quarter turn per tick.
            max_acceleration: rad/s². Bounds the net change of speed. Default: 100, or none when there is a
                torque limit.
            max_torque: N·m. Bounds the effort, including what goes against damping and loads.
            forward: For `point` and `track`: the axis of the body, from its origin, that faces the target.
                Of any length but zero. Default (1, 0).
            look_ahead: s, for the look-ahead methods. One tick, which is the default, to 10 s. Longer is
                softer.
            change: rad/s, for the look-ahead impulse: the most that one tick may change the speed.
                Default: none.
            expire_after: The target acts for this many ticks and then ends. Default: it never expires.
        """
        return self._ask("set_target_angle", locals())

    def set_target_velocity(
            self, body: Ref | None = None, *, velocity: Vector | None = None, axes: m.Axes | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_force: float | None = None, local: bool | None = None, relative_to: Ref | None = None,
            method: m.VelocityMethod | None = None, expire_after: int | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """Brings a body's centre of mass to a velocity and holds it there. Adds no spin. Returns the tick.

        Args:
            velocity: m/s, at most 2 m per tick.
            max_speed: m/s. A faster target is scaled down to this. Default, and the most allowed: 2 m per
                tick.
            max_acceleration: m/s². Bounds the net change of velocity. Default: 100, or none when there is
                a force limit.
            max_force: N. Bounds the effort, including what goes against gravity, damping and loads.
            local: `velocity` and `axes` are along the body's own axes, and turn with it.
            relative_to: `velocity` is on top of this other body's, taken where the body is. Zero rides
                along with it.
            expire_after: As in SetTargetAngle.
        """
        return self._ask("set_target_velocity", locals())

    def set_target_position(
            self, body: Ref | None = None, *, position: Vector | None = None, axes: m.Axes | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_force: float | None = None, expire_after: int | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Moves a body's origin straight to a position, braking in time, and holds it there. This is a
        linear target, so it replaces a target velocity. The other fields are as in SetTargetVelocity.
        Returns the tick.
        """
        return self._ask("set_target_position", locals())

    def clear_targets(
            self, body: Ref | None = None, *, target: m.TargetKind | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """Lets go. The body keeps the velocity that it has. Returns the tick.

        Args:
            target: Unspecified clears both.
        """
        return self._ask("clear_targets", locals())

    def apply_impulse(
            self, body: Ref | None = None, *, impulse: Vector | None = None, point: Vector | None = None,
            angular_impulse: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Strikes a dynamic body. Refused if the result is faster than the tick rate allows. Returns the
        tick.

        Args:
            impulse: N·s
            point: In world coordinates. Default: the centre of mass.
            angular_impulse: N·m·s
        """
        return self._ask("apply_impulse", locals())

    def apply_radial_impulse(
            self, center: Vector | None = None, *, radius: float | None = None,
            impulse: float | None = None, falloff: m.Falloff | None = None,
            ignore_mass: bool | None = None, mask: int | None = None, ignore: Iterable[Ref] | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """An explosion. Strikes each dynamic body that has a solid shape within the radius, once, at its
        nearest point and away from the centre. Walls do not shield. No body is left faster than the tick
        rate allows. Returns the tick.

        Args:
            impulse: N·s at the centre. A negative one pulls.
            ignore_mass: `impulse` is for each kg, so it is a change of speed in m/s.
            mask: Strikes only shapes whose category has a bit in this. Default 65535.
            ignore: Up to 16 bodies.
        """
        return self._ask("apply_radial_impulse", locals())

    def teleport(
            self, body: Ref | None = None, *, position: Vector | None = None, angle: float | None = None,
            velocity: Vector | None = None, angular_velocity: float | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """Sets a body's state outright, ignoring what is in the way. What is left out stays as it is.
        Returns the tick.
        """
        return self._ask("teleport", locals())

    def spawn(
            self, name: str | None = None, *, type: m.BodyType | None = None,
            position: Vector | None = None, angle: float | None = None, velocity: Vector | None = None,
            angular_velocity: float | None = None, shapes: Iterable[Fields] | None = None,
            linear_damping: float | None = None, angular_damping: float | None = None,
            gravity_scale: float | None = None, fixed_rotation: bool | None = None,
            bullet: bool | None = None, allow_sleep: bool | None = None, seat: bool | None = None,
            limits: Fields | None = None, user_data: str | None = None, character: Fields | None = None,
            properties: Mapping[str, PropertyValue | None] | None = None, team: int | None = None,
            visibility: m.Visibility | None = None, lifetime: int | None = None,
            destroy_on_contact: bool | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Replies with `body_id`, unless it is scheduled for later.

        Args:
            name: Optional. Unique in a world.
            position: Of the body's origin.
            velocity: Of its centre of mass.
            linear_damping: 1/s
            angular_damping: 1/s
            gravity_scale: Default 1.
            bullet: Never passes through other moving bodies, however fast it is.
            allow_sleep: Default true.
            seat: A player who joins can be given this body.
            user_data: Up to 4,096 bytes that the server passes on and never reads.
            properties: Those that it starts with, for everyone. A BodyInfo leaves them out: see
                Snapshot.properties.
            team: 1 to 65,535. Default 0, for none. A player's team is its seat's.
            lifetime: It is destroyed once it has been in this many steps. Default 0, for never.
            destroy_on_contact: It is destroyed before the next step once it has touched another body, or
                one has entered its sensor.
        """
        return self._ask("spawn", locals(), "body_id")

    def destroy_body(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Also destroys the body's joints and its pendulum. Returns the tick."""
        return self._ask("destroy_body", locals())

    def create_joint(
            self, name: str | None = None, *, body_a: Ref | None = None, body_b: Ref | None = None,
            collide_connected: bool | None = None, revolute: Fields | None = None,
            prismatic: Fields | None = None, distance: Fields | None = None, weld: Fields | None = None,
            wheel: Fields | None = None, motor: Fields | None = None, break_force: float | None = None,
            break_torque: float | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """Anchors and axes are in world coordinates, as the bodies stand when the joint is made. Limits
        are measured from that pose. At least one of the bodies must be dynamic. Replies with `joint_id`,
        unless it is scheduled for later.

        Args:
            name: Optional. Unique among a world's joints.
            collide_connected: Lets the two bodies collide with each other.
            break_force: The joint breaks when it bears more than either of these over a tick. Default: it
                never does. N
            break_torque: N·m
        """
        return self._ask("create_joint", locals(), "joint_id")

    def destroy_joint(
            self, joint: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Returns the tick."""
        return self._ask("destroy_joint", locals())

    def create_pendulum(
            self, body: Ref | None = None, *, anchor: Vector | None = None,
            mode: m.PendulumMode | None = None, amplitude: float | None = None, g: float | None = None,
            down: Vector | None = None, phase: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Hangs a body, the bob, from a fixed point and keeps it swinging. The bob turns with its arm, and
        has the period that it would have on a perfect hinge. It takes no targets while it swings. Returns
        the tick.

        Args:
            anchor: In world coordinates.
            amplitude: rad to each side, from 0 to below π. Default: as far as the bob would swing from its
                release.
            g: m/s². Default: the strength of the world's gravity.
            down: Of any length but zero. Default: along gravity, or (0, -1) without any.
            phase: rad; 2π is one period. Puts the bob at this point of a full swing at once. At 0 it is at
                the end of the swing on the side where it stood, or if it hung straight, the
                counter-clockwise one. Default: it starts from where it is, and works up or down to its
                amplitude.
        """
        return self._ask("create_pendulum", locals())

    def set_pendulum_amplitude(
            self, body: Ref | None = None, *, amplitude: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """The swing grows or shrinks to the new amplitude over a few swings. Returns the tick.

        Args:
            amplitude: Required. Zero brings it to rest.
        """
        return self._ask("set_pendulum_amplitude", locals())

    def destroy_pendulum(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Lets the bob go, with the velocity that it has. Destroying the bob ends its pendulum too.
        Returns the tick.
        """
        return self._ask("destroy_pendulum", locals())

    def spawn_vehicle(
            self, name: str | None = None, *, preset: m.VehiclePreset | None = None,
            view: m.VehicleView | None = None, position: Vector | None = None, angle: float | None = None,
            velocity: Vector | None = None, seat: bool | None = None, user_data: str | None = None,
            filter: Fields | None = None, chassis: Fields | None = None, engine: Fields | None = None,
            gearbox: Fields | None = None, differential: Fields | None = None,
            wheels: Fields | None = None, tyres: Fields | None = None, brakes: Fields | None = None,
            steering: Fields | None = None, suspension: Fields | None = None,
            smoothing: Fields | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """The chassis is a dynamic body with the vehicle's name. Its origin is its centre of mass, midway
        between the axles, and it faces +x at angle 0. A value that is left out is the preset's. Replies as
        `spawn` does. `destroy_body` destroys a vehicle.

        Args:
            filter: For the chassis, and for what the wheels run on.
        """
        return self._ask("spawn_vehicle", locals(), "body_id")

    def drive(
            self, body: Ref | None = None, *, throttle: float | None = None, brake: float | None = None,
            handbrake: float | None = None, steer: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Sets all four controls, which stay until the next `drive`. A pedal above zero ends a target
        velocity, and any steering ends a target angle. Returns the tick.

        Args:
            throttle: 0 to 1. Engages first gear at once, unless neutral was asked for.
            brake: 0 to 1
            handbrake: 0 to 1
            steer: -1 to 1. Positive turns left. Does nothing from the side.
        """
        return self._ask("drive", locals())

    def shift_gear(
            self, body: Ref | None = None, *, gear: int | None = None, immediate: bool | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """An automatic gearbox stays in reverse or neutral until told otherwise, and carries on from a
        forward gear. Returns the tick.

        Args:
            gear: Required. -1 is reverse and 0 is neutral.
            immediate: Skips the shift time.
        """
        return self._ask("shift_gear", locals())

    def set_automatic(
            self, body: Ref | None = None, *, automatic: bool | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Returns the tick.

        Args:
            automatic: Required.
        """
        return self._ask("set_automatic", locals())

    def reset_vehicle(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Brings a vehicle to rest where it is, as if new: controls released, targets cleared, no gear.
        Returns the tick.
        """
        return self._ask("reset_vehicle", locals())

    def walk(
            self, body: Ref | None = None, *, speed: float | None = None, jump: bool | None = None,
            drop: bool | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """A character's controls. They hold until the next. Returns the tick.

        Args:
            speed: m/s along the ground and relative to it, to the right when gravity points down. The
                body's `max_speed` bounds it.
            jump: The button is held. Pressing jumps, and letting go on the way up cuts the jump short.
            drop: Falls through one-way shapes.
        """
        return self._ask("walk", locals())

    def explain(
            self, body: Ref | None = None, *, at_tick: int | None = None,
            tag: str | None = None) -> m.Explanation:
        """Changes nothing. Replies with `explanation`; if it is scheduled for later, that comes as an
        event.
        """
        return self._ask("explain", locals(), "explanation")

    def pause(self, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Stops the world's clock. A paused world applies commands at once, and sends a snapshot of any
        change before the reply. With at_tick N, the world stops at tick N - 1. Returns the tick.
        """
        return self._ask("pause", locals())

    def resume(self, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """Returns the tick."""
        return self._ask("resume", locals())

    def update_body(
            self, body: Ref | None = None, *, limits: Fields | None = None, team: int | None = None,
            visibility: m.Visibility | None = None, shape: int | None = None, filter: Fields | None = None,
            friction: float | None = None, restitution: float | None = None, density: float | None = None,
            grip: float | None = None, opaque: bool | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Changes what is given, and leaves the rest. Returns the tick.

        Args:
            limits: Replaces them all. They bind a player's present targets at once.
            shape: The rest are for every shape, or for this one, counted from 0.
        """
        return self._ask("update_body", locals())

    def batch(
            self, commands: Iterable[Fields] | None = None, *, at_tick: int | None = None,
            tag: str | None = None) -> m.BatchResult:
        """Applies every command, in order and on one tick, or if any is refused, none. A later one can
        name a body that an earlier one spawns. Replies with `batch_result`, unless it is scheduled for
        later.

        Args:
            commands: 1 to 1,000.
        """
        return self._ask("batch", locals(), "batch_result")

    def set_properties(
            self, body: Ref | None = None, *, values: Mapping[str, PropertyValue | None] | None = None,
            audience: m.Audience | None = None, remove: Iterable[str] | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """Sets or removes some properties, and leaves the rest. A body has up to 64, and the world up to
        1,024. Returns the tick.

        Args:
            body: Without it, they are the world's.
            values: A name has 1 to 64 bytes, and no control characters.
            audience: Default: everyone for a new property, and for any other what it had. The world's are
                for everyone or backends.
        """
        return self._ask("set_properties", locals())

    def spawn_prefab(
            self, prefab: str | None = None, *, name: str | None = None, relative_to: Ref | None = None,
            position: Vector | None = None, angle: float | None = None, velocity: Vector | None = None,
            angular_velocity: float | None = None, team: int | None = None,
            properties: Mapping[str, PropertyValue | None] | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """Spawns a body from one of the scene's `prefabs`. Replies as `spawn` does.

        Args:
            name: Optional.
            relative_to: The next four are then in this body's frame, and its velocity is added. The two
                never collide.
            position: Default: the prefab's, as for the next three.
            team: Default: the prefab's.
            properties: Beside the prefab's own, or in their place.
        """
        return self._ask("spawn_prefab", locals(), "body_id")

    def cancel_scheduled(self, tag: str | None = None, *, at_tick: int | None = None) -> int:
        """Drops the commands that are scheduled under a tag. Replies with `cancelled`, their number. A
        player drops only its own.
        """
        return self._ask("cancel_scheduled", locals(), "cancelled")
