"""Turns a body to an angle, with nothing but Google's protobuf runtime and Detent's schema.

From the top of the repository, with Debian's python3-protobuf and protobuf-compiler:

    mkdir -p build/python && protoc -I proto --python_out=build/python proto/detent/v1/*.proto
    PYTHONPATH=build/python /usr/bin/python3 client/examples/turn.py 127.0.0.1:7420 arena crate1 90

For a server that has a secret, put a backend's token in the environment variable DETENT_TOKEN.
"""

import math
import os
import socket
import sys
from typing import BinaryIO

from detent.v1.protocol_pb2 import ClientMessage, ServerMessage


def send(connection: socket.socket, message: ClientMessage) -> None:
    """Writes a frame: the length as a varint, then the message."""
    payload = message.SerializeToString()
    header, length = bytearray(), len(payload)
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    header.append(length)
    connection.sendall(header + payload)


def read_exactly(stream: BinaryIO, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        sys.exit("the server closed the connection")
    return data


def receive(stream: BinaryIO) -> ServerMessage:
    length, shift, byte = 0, 0, 0x80
    while byte & 0x80:
        byte = read_exactly(stream, 1)[0]
        length |= (byte & 0x7F) << shift
        shift += 7
    return ServerMessage.FromString(read_exactly(stream, length))


def turn(address: str, world: str, body: str, degrees: float) -> None:
    host, _, port = address.rpartition(":")
    with socket.create_connection((host, int(port)), timeout=10) as connection:
        # There is no need to wait for one answer before sending the next request.
        hello = {"protocol_version": 1, "token": os.environ.get("DETENT_TOKEN", "")}
        send(connection, ClientMessage(seq=1, hello=hello))
        send(connection, ClientMessage(seq=2, world=world, join={}))
        target = {"body": {"name": body}, "angle": math.radians(degrees), "max_speed": 3}
        send(connection, ClientMessage(seq=3, set_target_angle=target))

        stream = connection.makefile("rb")
        ids: dict[str, int] = {}
        angles: dict[int, float] = {}
        reached = False
        while True:
            message = receive(stream)
            kind = message.WhichOneof("kind")
            if kind in ("error", "goodbye"):
                error = getattr(message, kind)
                sys.exit(f"{error.path or kind}: {error.message}")
            elif kind == "heartbeat":
                send(connection, ClientMessage(heartbeat={}))
            elif kind == "event":
                if not message.event.HasField("reached"):
                    sys.exit(f"gave up: {message.event.WhichOneof('kind')}")
                reached = True
            elif kind == "snapshot":
                # A snapshot holds only what changed. An event comes before the snapshot of its tick.
                snapshot = message.snapshot
                ids.update((added.body.name, added.id) for added in snapshot.added_bodies)
                angles.update(zip(snapshot.ids, snapshot.angle))
                if reached:
                    print(f"{body} is at {math.degrees(angles[ids[body]]):.1f} degrees")
                    return


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit("usage: turn.py HOST:PORT WORLD BODY DEGREES")
    turn(sys.argv[1], sys.argv[2], sys.argv[3], float(sys.argv[4]))
