"""What this package raises."""


class DetentError(Exception):
    """A request was refused, or could not be made.

    `code` is the short name of an ErrorCode, such as "unknownBody". It may also be one of this side's:
    "unreachable", "disconnected", "interrupted", "badResponse" or "closed".
    `path` names the field at fault, as in "spawn.shapes[0].circle.radius". It may be empty.
    """

    def __init__(self, code: str, message: str, path: str = "") -> None:
        super().__init__(code, message, path)
        self.code, self.message, self.path = code, message, path

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class ConditionNotMet(AssertionError):
    """`step_until` ran out of ticks. The text has the last state, and what `explain` says."""
