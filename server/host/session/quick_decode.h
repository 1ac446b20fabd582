// Decodes a player's input in one pass over its bytes.
//
// message_decode and message_sanitize each walk every field that a type has, and ClientMessage has dozens.
// This looks only at the few that were sent.

#pragma once

#include "message.h"

// Returns what those two would make of the bytes. Returns NULL, and so leaves it to them, if anything is
// wrong, or if the message has more than numbers and single messages in it. `memory` must have no limit.
void *quick_decode(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size, arena *memory);
