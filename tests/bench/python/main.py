"""How fast a Python test steps a small world, beside a bare echo of the same size."""

import json
import multiprocessing
import socket
import tempfile
import time
from pathlib import Path

from detent.frames import frame
from detent.schema import ClientMessage, ServerMessage
from detent.testing import Sandbox

PITCH = Path(__file__).resolve().parents[3] / "client/examples/football/pitch.json"
ROUNDS, SECONDS = 5, 0.5
TARGET = 5000  # round trips a second


def report(label, rounds, **target):
    """../scripted.c reads this."""
    print(json.dumps({"label": label, "rounds": rounds, **target}))


def rate(act):
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS:
        act()
        count += 1
    return count / elapsed


def echo(listener, reply):
    connection, _ = listener.accept()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    while connection.recv(4096):
        connection.sendall(reply)


def pitch(detent):
    """Its players run into the boards for ever, so that it never sleeps."""
    world = detent.create_world(PITCH, paused=True)
    for i, name in enumerate(["red1", "blue1", "red2", "blue2"]):
        world.set_target_velocity(name, velocity=(i - 1.5, 3))
    return world


def measure(detent):
    world, refereed, many = pitch(detent), pitch(detent), [pitch(detent) for _ in range(16)]
    request = frame(ClientMessage(seq=9999, world=world.name, step={}))
    reply = frame(ServerMessage(seq=9999, reply={"tick": 9999, "stepped": world.step().to_dict()}))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        multiprocessing.get_context("fork").Process(target=echo, args=(listener, reply), daemon=True).start()
        bare = socket.create_connection(listener.getsockname())
    bare.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

    def in_lockstep():
        refereed.lockstep(lambda turn: None)
        ticks = 100 * rate(lambda: refereed.step(100))
        refereed.unsubscribe()
        return ticks

    rounds = [(rate(world.step), rate(lambda: (bare.sendall(request), bare.recv(4096))),
               rate(lambda: (world.step(), world.body("ball"))),
               len(many) * rate(lambda: detent.step_all(many)), in_lockstep()) for _ in range(ROUNDS)]
    steps, echoes, looks, together, turns = zip(*rounds)
    report("step(), round trips a second", steps, atLeast=TARGET)
    report(f"a bare echo, {len(request)} bytes and {len(reply)} back", echoes)
    report("step() over the echo", [step / echo for step, echo in zip(steps, echoes)])
    report("step() and body(), ticks a second", looks)
    report(f"step_all() of {len(many)} worlds, ticks a second", together)
    report("step(100) in lockstep, ticks a second", turns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Sandbox(Path(folder), "--log-level", "warning") as sandbox:
        measure(sandbox)
