"""Messages on a stream: each is a varint length, and then that many bytes."""

from collections.abc import Iterator

from google.protobuf.message import DecodeError

from .schema import Message, ServerMessage

_MAX_HEADER = 5  # bytes


def frame(message: Message) -> bytes:
    payload = message.SerializeToString()
    header, length = bytearray(), len(payload)
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    header.append(length)
    return bytes(header + payload)


def take_messages(buffer: bytearray) -> Iterator[Message]:
    """Removes and yields each whole message at the start of the buffer. Raises DecodeError."""
    while buffer:
        length = 0
        for i, byte in enumerate(buffer[:_MAX_HEADER]):
            length |= (byte & 0x7F) << 7 * i
            if byte < 0x80:
                break
        else:
            if len(buffer) >= _MAX_HEADER:
                raise DecodeError("a frame's length is too long")
            return
        end = i + 1 + length
        if len(buffer) < end:
            return
        payload = bytes(buffer[i + 1:end])
        del buffer[:end]
        yield ServerMessage.FromString(payload)
