// The least that a server of arenas can do: Box2D's steps, a read for each input and a write for
// each snapshot. It wakes only to tick. contest/baseline.c says how the benchmark talks to it.

#include "floor.h"
#include "world.hpp"

#include <cstring>
#include <ctime>
#include <deque>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

namespace {

constexpr unsigned phases = 8, ticks_per_snapshot = 3; // as in Detent

class Server {
public:
    Server(const json_t *scene, size_t world_count, size_t input_bytes, size_t snapshot_bytes)
        : input_size(input_bytes), snapshot(snapshot_bytes) {
        while (worlds.size() < world_count)
            worlds.emplace_back(scene);
        watch(STDIN_FILENO, nullptr);
    }

    // Fills the worlds in rotation, as Detent's bots do.
    void seat_players(int listener) {
        for (size_t seat = 0; seat < worlds.front().players.size(); seat++) {
            for (World &world : worlds) {
                Player &player = world.players[seat];
                player.socket = floor_check(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK), "accept");
                int on = 1;
                floor_check(setsockopt(player.socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on),
                            "setsockopt");
                watch(player.socket, &player);
            }
        }
    }

    void run() {
        uint64_t start = floor_now();
        for (uint64_t beat = 0; running; beat++) {
            size_t phase = beat % phases;
            if (phase >= worlds.size())
                continue;
            uint64_t due = start + beat * FLOOR_SECOND / tick_rate / phases;
            timespec deadline{time_t(due / FLOOR_SECOND), long(due % FLOOR_SECOND)};
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
            if (uint64_t lag = floor_now() - due; lag > FLOOR_MAX_LAG)
                start += lag;
            read_what_is_ready();
            for (size_t i = phase; i < worlds.size(); i += phases)
                tick(worlds[i], (beat / phases + i) % ticks_per_snapshot == 0);
        }
    }

private:
    void watch(int fd, Player *player) const {
        epoll_event event{EPOLLIN, {player}};
        floor_check(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event), "epoll_ctl");
    }

    void read_what_is_ready() {
        epoll_event events[FLOOR_MAX_PLAYERS];
        int count = epoll_wait(epoll, events, FLOOR_MAX_PLAYERS, 0);
        for (int i = 0; i < count; i++) {
            if (auto *player = static_cast<Player *>(events[i].data.ptr))
                read_inputs(*player);
            else
                answer_benchmark();
        }
    }

    // Loopback never splits so small a write, so a read holds whole inputs.
    void read_inputs(Player &player) {
        char bytes[FLOOR_MAX_MESSAGE];
        ssize_t size = recv(player.socket, bytes, sizeof bytes / input_size * input_size, 0);
        if (size < ssize_t(input_size)) {
            running = false;
            return;
        }
        memcpy(&player.heading.emplace(), bytes + size - input_size, sizeof(float));
        totals.inputs += size_t(size) / input_size;
    }

    void tick(World &world, bool with_snapshot) {
        world.step();
        totals.ticks++;
        if (!with_snapshot)
            return;
        unsigned awake = world.count_awake();
        for (const Player &player : world.players) {
            if (send(player.socket, snapshot.data(), snapshot.size(), MSG_NOSIGNAL) ==
                ssize_t(snapshot.size())) {
                totals.snapshots++;
                totals.moving_bodies += awake;
            }
        }
    }

    void answer_benchmark() {
        char newline;
        if (read(STDIN_FILENO, &newline, 1) != 1) {
            running = false;
            return;
        }
        printf(R"({"ticks": %zu, "inputs": %zu, "snapshots": %zu, "movingBodies": %zu, "bytes": %zu})"
               "\n",
               totals.ticks, totals.inputs, totals.snapshots, totals.moving_bodies,
               totals.snapshots * snapshot.size());
        fflush(stdout);
    }

    std::deque<World> worlds;
    size_t input_size;
    std::vector<char> snapshot;
    int epoll = floor_check(epoll_create1(0), "epoll_create1");
    bool running = true;
    struct {
        size_t ticks, inputs, snapshots, moving_bodies;
    } totals{};
};

int listen_on_loopback() {
    int listener = floor_check(socket(AF_INET, SOCK_STREAM, 0), "socket");
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    floor_check(bind(listener, reinterpret_cast<sockaddr *>(&address), size), "bind");
    floor_check(listen(listener, FLOOR_MAX_PLAYERS), "listen");
    floor_check(getsockname(listener, reinterpret_cast<sockaddr *>(&address), &size), "getsockname");
    printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("Usage: floor_server SCENE_FILE WORLDS INPUT_BYTES SNAPSHOT_BYTES\n", stderr);
        return 2;
    }
    json_error_t error;
    json_t *scene = json_load_file(argv[1], 0, &error);
    if (!scene) {
        fprintf(stderr, "%s: %s\n", argv[1], error.text);
        return 2;
    }
    alarm(FLOOR_LIFETIME);
    Server server(scene, floor_argument(argv[2], "WORLDS", 1, FLOOR_MAX_PLAYERS),
                  floor_argument(argv[3], "INPUT_BYTES", sizeof(float), FLOOR_MAX_MESSAGE),
                  floor_argument(argv[4], "SNAPSHOT_BYTES", 1, FLOOR_MAX_MESSAGE));
    json_decref(scene);
    server.seat_players(listen_on_loopback());
    server.run();
}
