"""The client of Detent, an authoritative 2D physics server.

`connect` gives a blocking client, and `detent.aio.connect` an asyncio one. pytest gets the fixture `detent`.
"""

import pkgutil

from .blocking import Client, World, connect
from .errors import ConditionNotMet, DetentError
from .generated.messages import Event
from .mirror import BodyState
from .records import Record, Vec2
from .server import Server
from .session import Turn
from .tokens import make_token

__all__ = ["BodyState", "Client", "ConditionNotMet", "DetentError", "Event", "Record", "Server", "Turn",
           "Vec2", "World", "connect", "make_token"]

# Code that protoc makes from the schema is in `detent.v1`, which this package would otherwise hide.
__path__ = pkgutil.extend_path(__path__, __name__)
