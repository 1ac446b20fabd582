"""A world's state, as snapshots give it."""

from dataclasses import dataclass, field

from .generated.messages import BodyInfo, CharacterState, Telemetry, VehicleState
from .records import PropertyValue, Vec2, read_value
from .schema import Message


@dataclass(frozen=True)
class BodyState:
    """A body at one tick. It does not change as the world goes on."""

    id: int
    name: str
    position: Vec2
    angle: float
    velocity: Vec2
    angular_velocity: float
    asleep: bool
    properties: dict[str, PropertyValue]
    info: BodyInfo = field(repr=False)  # its definition, mass and inertia
    character: CharacterState | None = field(repr=False)
    vehicle: VehicleState | None = field(repr=False)
    telemetry: Telemetry | None = field(repr=False)  # after `subscribe_telemetry`


@dataclass
class _Entry:
    info: Message
    state: tuple[float, ...] = (0, 0, 0, 0, 0, 0)
    asleep: bool = False
    properties: dict[str, PropertyValue] = field(default_factory=dict)
    character: CharacterState | None = None
    vehicle: VehicleState | None = None
    telemetry: Telemetry | None = None


class Mirror:
    def __init__(self) -> None:
        self.tick = 0
        self.properties: dict[str, PropertyValue] = {}
        self._entries: dict[int, _Entry] = {}

    def apply(self, snapshot: Message) -> "Mirror":
        """Follows the steps in state.proto. Raises KeyError for news of a body that was never added."""
        entries = self._entries
        self.tick = snapshot.tick
        if snapshot.full:
            entries.clear()
            self.properties.clear()
        for body in (*snapshot.removed_bodies, *snapshot.left_bodies):
            entries.pop(body, None)
        for info in snapshot.added_bodies:
            entries[info.id] = _Entry(info)
        for info in snapshot.updated_bodies:
            entries[info.id].info = info

        asleep = set(snapshot.asleep)
        states = zip(snapshot.x, snapshot.y, snapshot.angle, snapshot.velocity_x, snapshot.velocity_y,
                     snapshot.angular_velocity)
        for body, state in zip(snapshot.ids, states):
            entries[body].state, entries[body].asleep = state, body in asleep
        for vehicle in snapshot.vehicles:
            entries[vehicle.body].vehicle = VehicleState(vehicle)
        for character in snapshot.characters:
            entries[character.body].character = CharacterState(character)

        for changes in snapshot.properties:
            if changes.body and changes.body not in entries:  # as with GetState.properties_only
                continue
            properties = entries[changes.body].properties if changes.body else self.properties
            for name in changes.removed:
                properties.pop(name, None)
            for name in sorted(changes.values):
                properties[name] = read_value("PropertyValue", changes.values[name])
        return self

    def take_telemetry(self, telemetry: Message) -> None:
        if entry := self._entries.get(telemetry.body):
            entry.telemetry = Telemetry(telemetry)

    def find(self, body: str | int | BodyState) -> BodyState | None:
        if isinstance(body, str):
            found = (each for each in self._entries.values() if body and each.info.body.name == body)
            entry = next(found, None)
        else:
            entry = self._entries.get(body.id if isinstance(body, BodyState) else body)
        return _state_of(entry) if entry else None

    def bodies(self) -> dict[str | int, BodyState]:
        states = (_state_of(self._entries[body]) for body in sorted(self._entries))
        return {state.name or state.id: state for state in states}


def _state_of(entry: _Entry) -> BodyState:
    x, y, angle, velocity_x, velocity_y, spin = entry.state
    return BodyState(entry.info.id, entry.info.body.name, Vec2(x, y), angle, Vec2(velocity_x, velocity_y),
                     spin, entry.asleep, dict(entry.properties), BodyInfo(entry.info), entry.character,
                     entry.vehicle, entry.telemetry)
