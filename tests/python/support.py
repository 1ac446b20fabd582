"""What the tests of the Python package share."""

import asyncio
import contextlib
import functools
from pathlib import Path

import pytest

from detent import DetentError

SOURCE = Path(__file__).resolve().parents[2]
PACKAGE = SOURCE / "client/python"
TIMEOUT = 120  # s

LIMITS = {"max_speed": 10, "max_acceleration": 100}
BALL = [{"circle": {"radius": 0.5}}]
ARM = {"bodies": [{"name": "arm", "shapes": [{"box": {"width": 2, "height": 0.2}}]}]}
# The ball rolls into the sensor at tick 10 or so.
GOAL = {"bodies": [{"name": "ball", "velocity": (6, 0), "shapes": BALL},
                   {"name": "goal", "type": "static", "position": (2, 0),
                    "shapes": [{"box": {"width": 1, "height": 4}, "sensor": True}]},
                   {"name": "seat", "seat": True, "position": (0, 9), "limits": LIMITS, "shapes": BALL}]}


@contextlib.contextmanager
def refused(code, path=None, match=None):
    with pytest.raises(DetentError, match=match) as caught:
        yield
    assert caught.value.code == code
    assert path is None or caught.value.path == path


def in_asyncio(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(asyncio.wait_for(test(*arguments, **keywords), 5 * TIMEOUT))
    return run
