// The floor's players. They load a server as `detent bots` does: they take turns to send, evenly
// spread and on a timer of whole milliseconds, and they wake to read each snapshot as it arrives.
// They play until the server hangs up.

#include "floor.h"

#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { INPUT_RATE = 20 }; // Hz

typedef struct {
    int socket;
    float heading; // rad
} bot;

typedef struct {
    bot bots[FLOOR_MAX_PLAYERS];
    size_t count, input_size;
    int epoll;
    unsigned short random[3];
    char bytes[FLOOR_MAX_MESSAGE];
} swarm;

static double now(void) {
    return (double)floor_now() / FLOOR_SECOND;
}

static float pick_heading(swarm *all) {
    return (float)((2 * erand48(all->random) - 1) * M_PI);
}

static bot join(swarm *all, uint16_t port) {
    int fd = floor_check(socket(AF_INET, SOCK_STREAM, 0), "socket"), on = 1;
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    floor_check(connect(fd, (struct sockaddr *)&address, sizeof address), "connect");
    floor_check(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
    floor_check(epoll_ctl(all->epoll, EPOLL_CTL_ADD, fd, &event), "epoll_ctl");
    return (bot){fd, pick_heading(all)};
}

static void send_input(swarm *all, bot *self) {
    if (erand48(all->random) < 1.0 / INPUT_RATE)
        self->heading = pick_heading(all);
    memcpy(all->bytes, &self->heading, sizeof self->heading);
    send(self->socket, all->bytes, all->input_size, MSG_NOSIGNAL);
}

// Returns false once the server has gone.
static bool read_snapshots(swarm *all, double timeout) {
    struct epoll_event events[FLOOR_MAX_PLAYERS];
    int count = epoll_wait(all->epoll, events, FLOOR_MAX_PLAYERS, (int)ceil(1000 * fmax(timeout, 0)));
    for (int i = 0; i < count; i++) {
        if (recv(events[i].data.fd, all->bytes, sizeof all->bytes, 0) <= 0)
            return false;
    }
    return true;
}

static void play(swarm *all) {
    double due = now();
    size_t turn = 0;
    do {
        double time = now();
        if (time - due > (double)FLOOR_MAX_LAG / FLOOR_SECOND)
            due = time;
        for (; due <= time; turn++) {
            send_input(all, &all->bots[turn % all->count]);
            due += 1.0 / INPUT_RATE / (double)all->count;
        }
    } while (read_snapshots(all, due - now()));
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("Usage: floor_bots PLAYERS INPUT_BYTES SEED PORT\n", stderr);
        return 2;
    }
    alarm(FLOOR_LIFETIME);
    swarm all = {.count = floor_argument(argv[1], "PLAYERS", 1, FLOOR_MAX_PLAYERS),
                 .input_size = floor_argument(argv[2], "INPUT_BYTES", sizeof(float), FLOOR_MAX_MESSAGE),
                 .epoll = floor_check(epoll_create1(0), "epoll_create1"),
                 .random = {1, 2, (unsigned short)floor_argument(argv[3], "SEED", 0, UINT16_MAX)}};
    uint16_t port = (uint16_t)floor_argument(argv[4], "PORT", 1, UINT16_MAX);
    for (size_t i = 0; i < all.count; i++)
        all.bots[i] = join(&all, port);
    puts("playing");
    fflush(stdout);
    play(&all);
}
