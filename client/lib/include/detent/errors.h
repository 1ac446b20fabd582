// Why a request, a wait or the connection failed.

#pragma once

#include "base.h"

DETENT_BEGIN

// The positive codes are the schema's ErrorCode. The negative ones arise in the library.
typedef enum {
    DETENT_ERROR_RECONNECTING = -10,  // The request was not sent, and will not be.
    DETENT_ERROR_INTERRUPTED = -9,    // The connection was lost first. The request may have taken effect.
    DETENT_ERROR_TLS = -8,            // The handshake failed, or the certificate is not to be trusted.
    DETENT_ERROR_TARGET_BLOCKED = -7, // The target still holds, and may yet be reached.
    DETENT_ERROR_TARGET_ENDED = -6,   // For one of the reasons in detent_end_reason.
    DETENT_ERROR_QUEUE_FULL = -5,     // Too much is still unsent. Poll, then try again.
    DETENT_ERROR_BAD_RESPONSE = -4,   // The server sent something malformed or inconsistent.
    DETENT_ERROR_DISCONNECTED = -3,
    DETENT_ERROR_UNREACHABLE = -2,
    DETENT_ERROR_WAIT_EXPIRED = -1, // What was waited for may still come.
    DETENT_ERROR_UNSPECIFIED = 0,
    DETENT_ERROR_INVALID_ARGUMENT = 1,
    DETENT_ERROR_UNSUPPORTED = 2,
    DETENT_ERROR_UNKNOWN_WORLD = 3,
    DETENT_ERROR_UNKNOWN_SCENE = 4,
    DETENT_ERROR_UNKNOWN_BODY = 5,
    DETENT_ERROR_UNKNOWN_JOINT = 6,
    DETENT_ERROR_NAME_TAKEN = 7,
    DETENT_ERROR_UNSUITABLE_BODY = 8,
    DETENT_ERROR_WRONG_STATE = 9,
    DETENT_ERROR_NO_SEAT = 10,
    DETENT_ERROR_LIMIT_EXCEEDED = 11,
    DETENT_ERROR_HANDSHAKE_REQUIRED = 12,
    DETENT_ERROR_UNSUPPORTED_VERSION = 13,
    DETENT_ERROR_MALFORMED_FRAME = 14,
    DETENT_ERROR_FRAME_TOO_LARGE = 15,
    DETENT_ERROR_TIMEOUT = 16,
    DETENT_ERROR_TOO_SLOW = 17,
    DETENT_ERROR_SHUTTING_DOWN = 18,
    DETENT_ERROR_PERMISSION_DENIED = 19,
    DETENT_ERROR_UNKNOWN_PLAYER = 20,
    DETENT_ERROR_OVERLOADED = 21,
    DETENT_ERROR_UNAUTHENTICATED = 22,
    DETENT_ERROR_TLS_REQUIRED = 23,
    DETENT_ERROR_RATE_LIMITED = 24,
    DETENT_ERROR_KICKED = 25,
    DETENT_ERROR_REPLACED = 26,
    DETENT_ERROR_STORAGE_FAILED = 27,
    DETENT_ERROR_BACKEND_TIMEOUT = 28,
    DETENT_ERROR_BACKEND_LOST = 29,
    DETENT_ERROR_BACKEND_FAILED = 30,
} detent_error_code;

// The strings are printable UTF-8.
typedef struct {
    detent_error_code code;
    const char *path;    // The field at fault, as in "setTargetAngle.body". May be empty.
    const char *message; // For people. Do not parse it.
    const char *text;    // "path: message", or the message alone.
} detent_error;

// Why the last request or wait failed, or else why the connection ended. Lasts until the next failure.
const detent_error *detent_last_error(const detent_client *client);

DETENT_END
