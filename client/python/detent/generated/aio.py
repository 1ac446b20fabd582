"""The asyncio client's method for each request. Written by `./dev generate`: do not edit."""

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
    async def _ask(self, name: str, given: dict[str, Any], result: str = "") -> Any:
        """Sends a request, and returns that member of its reply, or else the tick."""


class ServerRequests(Requests):
    async def ping(self, client_time: int | None = None) -> m.Pong:
        """As `detent.Client.ping`."""
        return await self._ask("ping", locals(), "pong")

    async def list_worlds(self) -> m.WorldList:
        """As `detent.Client.list_worlds`."""
        return await self._ask("list_worlds", locals(), "world_list")

    async def get_load(self) -> m.Load:
        """As `detent.Client.get_load`."""
        return await self._ask("get_load", locals(), "load")


class WorldRequests(Requests):
    async def ping(self, client_time: int | None = None) -> m.Pong:
        """As `detent.Client.ping`."""
        return await self._ask("ping", locals(), "pong")

    async def destroy_world(self) -> int:
        """As `detent.World.destroy_world`."""
        return await self._ask("destroy_world", locals())

    async def join(
            self, *, take_seat: bool | None = None, seat: Ref | None = None,
            all_events: bool | None = None, interest: Fields | None = None, as_player: bool | None = None,
            resume_token: str | None = None) -> m.Joined:
        """As `detent.World.join`."""
        return await self._ask("join", locals(), "joined")

    async def leave(self) -> int:
        """As `detent.World.leave`."""
        return await self._ask("leave", locals())

    async def step(self, ticks: int | None = None, *, concurrent: bool | None = None) -> m.Stepped:
        """As `detent.World.step`."""
        return await self._ask("step", locals(), "stepped")

    async def subscribe_telemetry(self, body: Ref | None = None, *, cancel: bool | None = None) -> int:
        """As `detent.World.subscribe_telemetry`."""
        return await self._ask("subscribe_telemetry", locals())

    async def set_interest(
            self, area: Fields | None = None, *, snapshot_rate: int | None = None,
            byte_budget: int | None = None) -> int:
        """As `detent.World.set_interest`."""
        return await self._ask("set_interest", locals())

    async def subscribe(
            self, topics: Iterable[m.Topic] | None = None, *, min_impulse: float | None = None,
            lockstep: bool | None = None, turn_timeout: float | None = None) -> int:
        """As `detent.World.subscribe`."""
        return await self._ask("subscribe", locals())

    async def unsubscribe(self) -> int:
        """As `detent.World.unsubscribe`."""
        return await self._ask("unsubscribe", locals())

    async def query(
            self, *, ray: Fields | None = None, point: Vector | None = None, box: Fields | None = None,
            circle: Fields | None = None, cast: Fields | None = None, mask: int | None = None,
            sensors: bool | None = None, ignore: Iterable[Ref] | None = None, max_hits: int | None = None,
            tick: float | None = None, player: int | None = None) -> m.Hits:
        """As `detent.World.query`."""
        return await self._ask("query", locals(), "hits")

    async def list_players(self) -> m.PlayerList:
        """As `detent.World.list_players`."""
        return await self._ask("list_players", locals(), "player_list")

    async def give_body(
            self, body: Ref | None = None, *, player: int | None = None,
            fix_seat: bool | None = None) -> int:
        """As `detent.World.give_body`."""
        return await self._ask("give_body", locals())

    async def kick(self, player: int | None = None, *, reason: str | None = None) -> int:
        """As `detent.World.kick`."""
        return await self._ask("kick", locals())

    async def tell_player(self, player: int | None = None, *, data: bytes | None = None) -> int:
        """As `detent.World.tell_player`."""
        return await self._ask("tell_player", locals())

    async def tell_backend(self, data: bytes | None = None, *, seen_tick: float | None = None) -> int:
        """As `detent.World.tell_backend`."""
        return await self._ask("tell_backend", locals())

    async def get_targets(self, body: Ref | None = None, *, max_bodies: int | None = None) -> m.TargetList:
        """As `detent.World.get_targets`."""
        return await self._ask("get_targets", locals(), "target_list")

    async def save_world(self) -> bytes:
        """As `detent.World.save_world`."""
        return await self._ask("save_world", locals(), "checkpoint")

    async def get_state(
            self, bodies: Iterable[Ref] | None = None, *,
            properties_only: bool | None = None) -> m.Snapshot:
        """As `detent.World.get_state`."""
        return await self._ask("get_state", locals(), "state")

    async def set_rules(
            self, source: str | None = None, *, file: str | None = None, seed: int | None = None) -> int:
        """As `detent.World.set_rules`."""
        return await self._ask("set_rules", locals())

    async def tell_rules(self, data: bytes | None = None) -> int:
        """As `detent.World.tell_rules`."""
        return await self._ask("tell_rules", locals())

    async def reset_world(self) -> int:
        """As `detent.World.reset_world`."""
        return await self._ask("reset_world", locals())

    async def find_bodies(
            self, *, taken_seats: bool | None = None, hidden_from_team: int | None = None,
            max_hits: int | None = None) -> m.Hits:
        """As `detent.World.find_bodies`."""
        return await self._ask("find_bodies", locals(), "hits")

    async def end_turn(self, id: int | None = None, *, failure: str | None = None) -> int:
        """As `detent.World.end_turn`."""
        return await self._ask("end_turn", locals())

    async def input(
            self, target_velocity: Fields | None = None, *, target_position: Fields | None = None,
            target_angle: Fields | None = None, drive: Fields | None = None,
            shift_gear: Fields | None = None, walk: Fields | None = None, buttons: int | None = None,
            seen_tick: float | None = None, body: Ref | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.input`."""
        return await self._ask("input", locals())

    async def set_target_angle(
            self, body: Ref | None = None, *, angle: float | None = None, point: Vector | None = None,
            track: Ref | None = None, angular_velocity: float | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_torque: float | None = None, forward: Vector | None = None,
            method: m.AngleMethod | None = None, look_ahead: float | None = None,
            change: float | None = None, expire_after: int | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.set_target_angle`."""
        return await self._ask("set_target_angle", locals())

    async def set_target_velocity(
            self, body: Ref | None = None, *, velocity: Vector | None = None, axes: m.Axes | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_force: float | None = None, local: bool | None = None, relative_to: Ref | None = None,
            method: m.VelocityMethod | None = None, expire_after: int | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.set_target_velocity`."""
        return await self._ask("set_target_velocity", locals())

    async def set_target_position(
            self, body: Ref | None = None, *, position: Vector | None = None, axes: m.Axes | None = None,
            max_speed: float | None = None, max_acceleration: float | None = None,
            max_force: float | None = None, expire_after: int | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.set_target_position`."""
        return await self._ask("set_target_position", locals())

    async def clear_targets(
            self, body: Ref | None = None, *, target: m.TargetKind | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.clear_targets`."""
        return await self._ask("clear_targets", locals())

    async def apply_impulse(
            self, body: Ref | None = None, *, impulse: Vector | None = None, point: Vector | None = None,
            angular_impulse: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.apply_impulse`."""
        return await self._ask("apply_impulse", locals())

    async def apply_radial_impulse(
            self, center: Vector | None = None, *, radius: float | None = None,
            impulse: float | None = None, falloff: m.Falloff | None = None,
            ignore_mass: bool | None = None, mask: int | None = None, ignore: Iterable[Ref] | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.apply_radial_impulse`."""
        return await self._ask("apply_radial_impulse", locals())

    async def teleport(
            self, body: Ref | None = None, *, position: Vector | None = None, angle: float | None = None,
            velocity: Vector | None = None, angular_velocity: float | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.teleport`."""
        return await self._ask("teleport", locals())

    async def spawn(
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
        """As `detent.World.spawn`."""
        return await self._ask("spawn", locals(), "body_id")

    async def destroy_body(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.destroy_body`."""
        return await self._ask("destroy_body", locals())

    async def create_joint(
            self, name: str | None = None, *, body_a: Ref | None = None, body_b: Ref | None = None,
            collide_connected: bool | None = None, revolute: Fields | None = None,
            prismatic: Fields | None = None, distance: Fields | None = None, weld: Fields | None = None,
            wheel: Fields | None = None, motor: Fields | None = None, break_force: float | None = None,
            break_torque: float | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.create_joint`."""
        return await self._ask("create_joint", locals(), "joint_id")

    async def destroy_joint(
            self, joint: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.destroy_joint`."""
        return await self._ask("destroy_joint", locals())

    async def create_pendulum(
            self, body: Ref | None = None, *, anchor: Vector | None = None,
            mode: m.PendulumMode | None = None, amplitude: float | None = None, g: float | None = None,
            down: Vector | None = None, phase: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.create_pendulum`."""
        return await self._ask("create_pendulum", locals())

    async def set_pendulum_amplitude(
            self, body: Ref | None = None, *, amplitude: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.set_pendulum_amplitude`."""
        return await self._ask("set_pendulum_amplitude", locals())

    async def destroy_pendulum(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.destroy_pendulum`."""
        return await self._ask("destroy_pendulum", locals())

    async def spawn_vehicle(
            self, name: str | None = None, *, preset: m.VehiclePreset | None = None,
            view: m.VehicleView | None = None, position: Vector | None = None, angle: float | None = None,
            velocity: Vector | None = None, seat: bool | None = None, user_data: str | None = None,
            filter: Fields | None = None, chassis: Fields | None = None, engine: Fields | None = None,
            gearbox: Fields | None = None, differential: Fields | None = None,
            wheels: Fields | None = None, tyres: Fields | None = None, brakes: Fields | None = None,
            steering: Fields | None = None, suspension: Fields | None = None,
            smoothing: Fields | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.spawn_vehicle`."""
        return await self._ask("spawn_vehicle", locals(), "body_id")

    async def drive(
            self, body: Ref | None = None, *, throttle: float | None = None, brake: float | None = None,
            handbrake: float | None = None, steer: float | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.drive`."""
        return await self._ask("drive", locals())

    async def shift_gear(
            self, body: Ref | None = None, *, gear: int | None = None, immediate: bool | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.shift_gear`."""
        return await self._ask("shift_gear", locals())

    async def set_automatic(
            self, body: Ref | None = None, *, automatic: bool | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.set_automatic`."""
        return await self._ask("set_automatic", locals())

    async def reset_vehicle(
            self, body: Ref | None = None, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.reset_vehicle`."""
        return await self._ask("reset_vehicle", locals())

    async def walk(
            self, body: Ref | None = None, *, speed: float | None = None, jump: bool | None = None,
            drop: bool | None = None, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.walk`."""
        return await self._ask("walk", locals())

    async def explain(
            self, body: Ref | None = None, *, at_tick: int | None = None,
            tag: str | None = None) -> m.Explanation:
        """As `detent.World.explain`."""
        return await self._ask("explain", locals(), "explanation")

    async def pause(self, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.pause`."""
        return await self._ask("pause", locals())

    async def resume(self, *, at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.resume`."""
        return await self._ask("resume", locals())

    async def update_body(
            self, body: Ref | None = None, *, limits: Fields | None = None, team: int | None = None,
            visibility: m.Visibility | None = None, shape: int | None = None, filter: Fields | None = None,
            friction: float | None = None, restitution: float | None = None, density: float | None = None,
            grip: float | None = None, opaque: bool | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.update_body`."""
        return await self._ask("update_body", locals())

    async def batch(
            self, commands: Iterable[Fields] | None = None, *, at_tick: int | None = None,
            tag: str | None = None) -> m.BatchResult:
        """As `detent.World.batch`."""
        return await self._ask("batch", locals(), "batch_result")

    async def set_properties(
            self, body: Ref | None = None, *, values: Mapping[str, PropertyValue | None] | None = None,
            audience: m.Audience | None = None, remove: Iterable[str] | None = None,
            at_tick: int | None = None, tag: str | None = None) -> int:
        """As `detent.World.set_properties`."""
        return await self._ask("set_properties", locals())

    async def spawn_prefab(
            self, prefab: str | None = None, *, name: str | None = None, relative_to: Ref | None = None,
            position: Vector | None = None, angle: float | None = None, velocity: Vector | None = None,
            angular_velocity: float | None = None, team: int | None = None,
            properties: Mapping[str, PropertyValue | None] | None = None, at_tick: int | None = None,
            tag: str | None = None) -> int:
        """As `detent.World.spawn_prefab`."""
        return await self._ask("spawn_prefab", locals(), "body_id")

    async def cancel_scheduled(self, tag: str | None = None, *, at_tick: int | None = None) -> int:
        """As `detent.World.cancel_scheduled`."""
        return await self._ask("cancel_scheduled", locals(), "cancelled")
