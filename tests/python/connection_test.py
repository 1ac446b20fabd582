"""Tokens, TLS, heartbeats and reconnection, in both clients."""

import asyncio
import inspect
import signal
import socket
import ssl
import subprocess

import pytest

import detent as package
from detent import Server, aio, connect, make_token
from detent.frames import frame
from detent.schema import ClientMessage, ServerMessage
from detent.session import Session
from support import ARM, GOAL, TIMEOUT, in_asyncio, refused


async def done(result):
    return await result if inspect.isawaitable(result) else result


@pytest.fixture(params=["blocking", "asyncio"])
def either(request):
    """Connects with one client or the other. Pass what it and its methods give to `done`."""
    return connect if request.param == "blocking" else aio.connect


def test_both_clients_have_the_same_methods_and_arguments():
    for blocking, asynchronous in (package.Client, aio.Client), (package.World, aio.World):
        def methods(cls):
            return {name: list(inspect.signature(method).parameters)
                    for name, method in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"}
        assert methods(blocking) == methods(asynchronous)


@in_asyncio
async def test_tls_and_tokens_are_checked(either, tmp_path):
    cert, key, secret = tmp_path / "cert", tmp_path / "key", tmp_path / "secret"
    secret.write_text("s" * 40 + "\n")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run([*request.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert],
                   check=True, capture_output=True)
    tls, token = ssl.create_default_context(cafile=cert), make_token(secret.read_text(), audience="game")
    with Server("--tls-cert", cert, "--tls-key", key, "--secret-file", secret,
                "--audience", "game") as server:
        client = await done(either(server.address, tls=tls, token=lambda: token))
        world = await done(client.create_world("shooter", paused=True))
        assert len(await done(world.bodies())) > 16
        await done(client.close())
        with refused("closed"):
            await done(world.step())

        with refused("unreachable", match="certificate verify failed"):
            await done(either(server.address, tls=True, token=token))
        with refused("unreachable", match="certificate verify failed"):
            await done(either(f"tls://{server.address}", token=token))
        with refused("tlsRequired"):
            await done(either(server.address, token=token))
        with refused("unauthenticated", match="expired"):
            await done(either(server.address, tls=tls, token=make_token("s" * 40, audience="game", ttl=-60)))


@in_asyncio
async def test_a_bad_address_is_named(either):
    for address in "localhost", "ws://localhost:7420":
        with refused("invalidArgument", "address"):
            either(address)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with refused("unreachable", match=address):
            await done(either(address))


@in_asyncio
async def test_idle_clients_stay_connected_and_notice_a_silent_server():
    def outlast_a_silent_client(address):
        host, port = address.split(":")
        with socket.create_connection((host, port), TIMEOUT) as silent:
            silent.sendall(frame(ClientMessage(hello={"protocol_version": 1})))
            while silent.recv(4096):
                pass

    with Server("--idle-timeout", "2") as server, connect(server.address, reconnect_timeout=0) as blocking:
        async with aio.connect(server.address, reconnect_timeout=0) as asynchronous:
            await asyncio.to_thread(outlast_a_silent_client, server.address)
            assert blocking.ping(7).client_time == (await asynchronous.ping(7)).client_time == 7
            server.process.send_signal(signal.SIGSTOP)
            errors = await asyncio.gather(asynchronous.ping(), asyncio.to_thread(blocking.ping),
                                          return_exceptions=True)
            server.process.kill()
    assert [(error.code, "silent" in error.message) for error in errors] == [("interrupted", True)] * 2


@in_asyncio
async def test_a_client_resumes_and_subscribes_again_after_a_restart(either, tmp_path):
    with Server("--data-dir", tmp_path, "--grace", "600") as server:
        client = await done(either(server.address))
        world, lost = [await done(client.create_world(GOAL, name=name, paused=True))
                       for name in ("kept", "lost")]
        await done(world.join(take_seat=True))
        await done(world.subscribe(["sensors"]))
        await done(lost.subscribe())
        player = world.player
        assert await asyncio.to_thread(server.stop) == 0
    for file in tmp_path.glob("worlds/lost.*"):
        file.unlink()
    with Server("--data-dir", tmp_path, "--grace", "600", "--listen", server.address):
        assert (await done(lost.next_event())).kind == "world_destroyed"
        await done(world.step(20))
        assert client.reconnections == 1 and world.player == player
        assert [event.sensor_entered.body for event in await done(world.events("sensor_entered"))] == [1]
        assert (await done(world.body("ball"))).position.x == pytest.approx(2)
        await done(client.close())


@in_asyncio
async def test_a_client_gives_up_when_it_is_kicked_or_the_server_stays_away(either):
    with Server() as server, connect(server.address) as backend:
        world = backend.create_world(GOAL, paused=True)
        player = (await done(either(server.address))).world(world.name)
        world.kick((await done(player.join(take_seat=True))).player.id, reason="rude")
        with refused("kicked", match="rude"):
            await done(player.next_event("contact"))

        client = await done(either(server.address, reconnect_timeout=0.01))
        assert await asyncio.to_thread(server.stop) == 0
        with refused("unreachable"):
            await done(client.world(world.name).next_event())


@in_asyncio
async def test_tasks_share_an_asyncio_client(detent):
    async def turn(client, angle):
        world = await client.create_world(ARM, paused=True, record=False)
        await world.set_target_angle("arm", angle=angle)
        await world.step_until(lambda: world.events("reached"), every=5)
        return (await world.track("arm", ticks=1))["arm.angle"][-1]

    async with aio.connect(detent.address, token=detent.token()) as client:
        assert await asyncio.gather(*(turn(client, i / 2) for i in range(5))) == pytest.approx(
            [0, 0.5, 1, 1.5, 2], abs=2e-3)
        waiting = asyncio.create_task(client.world("none").next_event())
        with refused("timeout"):
            await client.world("none").next_event(timeout=0.001)
    with refused("closed"):
        await waiting


@pytest.mark.parametrize("garbage", [b"\xff" * 5, b"\x02\x0a\x7f",
                                     frame(ServerMessage(snapshot={"updated_bodies": [{"id": 9}]}))])
def test_frames_may_come_a_byte_at_a_time_and_nonsense_ends_the_session(garbage):
    session = Session(None, 10, 60)
    session.connected = True
    first, second = session.post(ClientMessage(ping={})), session.post(ClientMessage(ping={}))
    for byte in frame(ServerMessage(seq=1, reply={"checkpoint": b"x" * 300})) + garbage:
        session.receive(bytes([byte]))
    assert first.outcome.checkpoint == b"x" * 300
    assert second.outcome.code == session.failure.code == "badResponse"
