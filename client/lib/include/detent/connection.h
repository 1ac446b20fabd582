// Connecting, staying connected, and closing.

#pragma once

#include "base.h"

DETENT_BEGIN

#define DETENT_DEFAULT_ADDRESS "127.0.0.1:7420"

// A timeout is in milliseconds, and a negative one never expires.
typedef struct {
    const char *address;    // HOST:PORT or [IPV6]:PORT, with or without tls:// in front. Default:
                            // DETENT_DEFAULT_ADDRESS.
    const char *token;      // A JWT, for a server that has a secret.
    int connect_timeout_ms; // Until DETENT_HELLO is answered. Default: 10,000.

    // Any of these three turns TLS on, as tls:// does. The server's certificate is always verified.
    bool tls;
    const char *tls_ca_file; // The certificates to trust, in PEM. Default: the system's.
    const char
        *tls_name; // The name or IP address that the certificate must have. Default: the address's host.

    // Replaces a connection that was made and then lost. See DETENT_MESSAGE_CONNECTION_LOST.
    bool reconnect;
    int reconnect_timeout_ms; // How long after a loss to give up. Default: 60,000.

    bool sync_clock;  // Pings the server every two seconds, for detent_read_clock.
    bool interpolate; // Does that, and keeps a second of each body's past, for detent_pose_at.
} detent_options;

// The request that detent_connect makes. Wait for it to learn at once whether the server is there.
enum { DETENT_HELLO = 1 };

// Starts connecting, and blocks only to look up a host's name. Requests can follow at once. Never
// returns NULL: a client that cannot connect is one that is not open.
detent_client *detent_connect(const detent_options *options);

// The options that came after 0.1.0. An older library refuses one that it does not know, unless it is zero.
typedef struct {
    size_t size;          // Set it to sizeof(detent_extra_options).
    size_t max_kept_size; // Bytes of answers and events that waits keep. See detent_wait. Default: 1 MiB.
} detent_extra_options;

detent_client *detent_connect_with(const detent_options *options, const detent_extra_options *extra);

// Leaves the world, if the socket will take that now, and frees the client, which may be NULL. A request
// that has had no answer may or may not take effect.
void detent_close(detent_client *client);

// Replaces the token for later reconnections. One that is given on DETENT_MESSAGE_CONNECTION_LOST is in time.
void detent_set_token(detent_client *client, const char *token);

// False once the connection has failed or ended for good, for the reason in detent_last_error.
bool detent_is_open(const detent_client *client);

// True from the loss of a connection until requests can be made again.
bool detent_is_reconnecting(const detent_client *client);

// For a loop of your own: call detent_poll until it returns NULL, then sleep until this descriptor is
// readable or, if the client wants to write, writable, but for no more than detent_next_poll_ms, which is
// -1 for no limit. Ask for all three each time. The descriptor can change while connecting, and is -1
// while there is no socket to watch.
int detent_fd(const detent_client *client);
bool detent_wants_write(const detent_client *client);
int detent_next_poll_ms(const detent_client *client);

// Sends a heartbeat if one is due, and reads nothing. Every poll and wait does this, so it is for a caller
// that has neither to make for seconds on end, as while it loads a level.
void detent_keep_alive(detent_client *client);

typedef enum {
    DETENT_ROLE_UNSPECIFIED,
    DETENT_ROLE_BACKEND,
    DETENT_ROLE_PLAYER,
    DETENT_ROLE_SPECTATOR,
} detent_role;

typedef struct {
    // These are zero or empty until DETENT_HELLO is answered.
    uint64_t client_id; // Changes on reconnecting.
    const char *server_version;
    const char *address; // HOST:PORT, in numbers.
    detent_role role;
    const char *world;   // The one that a player's or a spectator's token is for.
    double idle_timeout; // s of silence, after which either end gives the other up.

    uint64_t bytes_read, bytes_written;
    uint64_t messages_dropped; // See detent_wait.
    uint64_t sockets_opened;   // When this changes, detent_fd is a new socket even if its number is the same.
} detent_session;

// The pointer lasts until detent_close, and what it points to stays up to date.
const detent_session *detent_session_of(const detent_client *client);

// Whether the server knows a request, by its name in JSON, as in "setTargetAngle", or has a feature. It tells
// a server that is too old from a mistake. False until DETENT_HELLO is answered. It can change on
// reconnecting.
bool detent_has_capability(const detent_client *client, const char *name);

DETENT_END
