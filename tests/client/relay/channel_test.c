// The relay's model of a network, with no socket and no clock.

#include "channel.h"
#include "check.h"

#define OPENED 1000.0 // s

static size_t drain(channel *self, double now) {
    const uint8_t *bytes;
    size_t size = channel_receive(self, now, &bytes);
    channel_consume(self, size);
    return size;
}

// Returns how long a byte takes that is sent at this time.
static double time_byte(channel *self, double now) {
    channel_send(self, "x", 1, now);
    double arrival = channel_next_arrival(self, -INFINITY);
    assert_int_equal(drain(self, nextafter(arrival, 0)), 0);
    assert_int_equal(drain(self, arrival), 1);
    return arrival - now;
}

static void a_perfect_network_takes_no_time(void **state) {
    (void)state;
    channel path = channel_open(&(network_conditions){0}, 0, OPENED);
    channel_send(&path, "abc", 3, OPENED);
    assert_int_equal(drain(&path, OPENED), 3);
    assert_true(isinf(channel_next_arrival(&path, OPENED)));
    channel_free(&path);
}

static void each_direction_has_half_of_the_delay_and_of_the_jitter(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    channel path = channel_open(&(network_conditions){.delay = 0.1, .jitter = 0.01}, 0, OPENED);
    double least = INFINITY, most = 0, sum = 0;
    for (int i = 0; i < COUNT; i++) {
        double taken = time_byte(&path, OPENED + i * 0.1);
        least = fmin(least, taken), most = fmax(most, taken), sum += taken;
    }
    assert_near(least, 0.04505, 0.00005);
    assert_near(most, 0.05495, 0.00005);
    assert_near(sum / COUNT, 0.05, 0.0002);
    channel_free(&path);
}

// Sends a byte every `stride` seconds, and adds up the times of those in the even seconds.
static double sum_times(uint64_t seed, uint64_t number, double opened, int stride) {
    network_conditions net = {.delay = 0.1, .jitter = 0.05, .stall = 0.3, .stall_every = 1, .seed = seed};
    channel path = channel_open(&net, number, opened);
    double sum = 0;
    for (int i = 0; i < 100; i += stride) {
        double taken = time_byte(&path, opened + i + 0.0005);
        sum += i % 2 == 0 ? taken : 0;
    }
    channel_free(&path);
    return sum;
}

static void the_seed_and_the_number_decide_what_happens_when(void **state) {
    (void)state;
    double sum = sum_times(7, 0, OPENED, 1);
    assert_near(sum_times(7, 0, 5 * OPENED, 1), sum, 1e-8);
    assert_near(sum_times(7, 0, OPENED, 2), sum, 0);
    assert_true(fabs(sum_times(8, 0, OPENED, 1) - sum) > 1e-3);
    assert_true(fabs(sum_times(7, 1, OPENED, 1) - sum) > 1e-3);
}

static void stalls_hold_up_all_that_is_behind_them_and_keep_its_order(void **state) {
    (void)state;
    network_conditions net = {.delay = 0.1, .jitter = 0.01, .stall = 0.2, .stall_every = 1.8};
    channel path = channel_open(&net, 0, OPENED);
    uint8_t expected = 0;
    int stalls = 0, silence = -100;
    for (int ms = 0; ms < 400000; ms++) {
        double now = OPENED + ms / 1e3;
        channel_send(&path, &(uint8_t){(uint8_t)ms}, 1, now);
        const uint8_t *bytes;
        size_t size = channel_receive(&path, now, &bytes);
        for (size_t i = 0; i < size; i++)
            assert_int_equal(bytes[i], expected++);
        channel_consume(&path, size);
        require(size == 0 || silence < 15 || (silence >= 199 && size >= 185), "%zu bytes after %d ms", size,
                silence);
        stalls += size > 0 && silence >= 199;
        silence = size > 0 ? 0 : silence + 1;
    }
    assert_in_range(stalls, 170, 230);
    channel_free(&path);
}

static void a_hold_stops_even_what_is_on_its_way(void **state) {
    (void)state;
    channel path = channel_open(&(network_conditions){.delay = 0.1}, 0, OPENED);
    channel_send(&path, "a", 1, OPENED);
    channel_hold(&path, OPENED + 0.5);
    channel_hold(&path, OPENED + 0.2);
    channel_send(&path, "b", 1, OPENED + 0.4);
    channel_send(&path, "c", 1, OPENED + 0.49);
    assert_int_equal(drain(&path, OPENED + 0.499), 0);
    assert_near(channel_next_arrival(&path, OPENED + 0.499), OPENED + 0.5, 0);
    assert_int_equal(drain(&path, OPENED + 0.5), 2);
    assert_near(channel_next_arrival(&path, OPENED + 0.5), OPENED + 0.54, 1e-9);
    channel_free(&path);
}

// Returns how many bytes it took.
static size_t fill(channel *self, size_t piece, double now) {
    static const uint8_t zeros[4096];
    size_t sent = 0;
    for (size_t room; (room = channel_room(self)) > 0; sent += room < piece ? room : piece)
        channel_send(self, zeros, room < piece ? room : piece, now);
    return sent;
}

static void a_flood_gets_the_bandwidth_and_idleness_saves_none_up(void **state) {
    (void)state;
    channel path = channel_open(&(network_conditions){.delay = 0.2, .bandwidth = 100000}, 0, OPENED);
    size_t received = 0;
    for (int ms = 0; ms <= 10100; ms += 10) {
        assert_true(fill(&path, 4096, OPENED + 60 + ms / 1e3) <= CHANNEL_QUEUE + 10000);
        received += drain(&path, OPENED + 60 + ms / 1e3);
    }
    assert_in_range(received, 1000000 - 1448, 1000000);
    channel_free(&path);
}

static void its_memory_is_bounded_however_small_the_packets(void **state) {
    (void)state;
    for (size_t piece = 1; piece <= 4096; piece *= 64) {
        channel path = channel_open(&(network_conditions){.delay = 1}, 0, OPENED);
        size_t sent = fill(&path, piece, OPENED);
        assert_in_range(path.bytes.size + path.packets.size, CHANNEL_WINDOW, CHANNEL_WINDOW + 64);
        assert_int_equal(drain(&path, OPENED + 1), sent);
        assert_int_equal(channel_room(&path), CHANNEL_WINDOW);
        channel_free(&path);
    }
}

static void the_end_is_delayed_and_waits_for_the_last_byte(void **state) {
    (void)state;
    channel path = channel_open(&(network_conditions){.delay = 2}, 0, OPENED);
    channel_send(&path, "a", 1, OPENED);
    channel_end(&path, OPENED + 0.5);
    assert_false(channel_is_finished(&path, OPENED + 9));
    assert_int_equal(drain(&path, OPENED + 1), 1);
    assert_false(channel_is_finished(&path, OPENED + 1));
    assert_near(channel_next_arrival(&path, OPENED + 1), OPENED + 1.5, 0);
    assert_true(channel_is_finished(&path, OPENED + 1.5));
    channel_free(&path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_perfect_network_takes_no_time),
        cmocka_unit_test(each_direction_has_half_of_the_delay_and_of_the_jitter),
        cmocka_unit_test(the_seed_and_the_number_decide_what_happens_when),
        cmocka_unit_test(stalls_hold_up_all_that_is_behind_them_and_keep_its_order),
        cmocka_unit_test(a_hold_stops_even_what_is_on_its_way),
        cmocka_unit_test(a_flood_gets_the_bandwidth_and_idleness_saves_none_up),
        cmocka_unit_test(its_memory_is_bounded_however_small_the_packets),
        cmocka_unit_test(the_end_is_delayed_and_waits_for_the_last_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
