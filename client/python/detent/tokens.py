"""Tokens for a server that has a secret."""

import base64
import hmac
import json
import secrets
import time
from typing import Literal

Role = Literal["backend", "player", "spectator"]


def _encode(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def make_token(secret: str | bytes, role: Role = "backend", *, world: str | None = None,
               sub: str | None = None, seat: str | int | None = None, audience: str | None = None,
               ttl: float = 3600) -> str:
    """Signs a token, as `detent token` does.

    Args:
        secret: The text of the server's --secret-file.
        world: The only world that a player or a spectator may use.
        sub: The user. Default: a new one.
        seat: The only seat that the player may take.
        audience: The server's --audience.
        ttl: The seconds for which it is valid.
    """
    claims = {"role": role, "sub": sub or f"{role}-{secrets.token_hex(6)}", "exp": time.time() + ttl}
    claims |= {name: value for name, value in (("world", world), ("seat", seat), ("aud", audience)) if value}
    header = {"alg": "HS256", "typ": "JWT"}
    signed = b".".join(_encode(json.dumps(part).encode()) for part in (header, claims))
    key = (secret.encode() if isinstance(secret, str) else secret).rstrip()
    return (signed + b"." + _encode(hmac.digest(key, signed, "sha256"))).decode()
