// How runs add up, from records whose every figure is known.

#include "check.h"
#include "notes.h"
#include "scratch.h"
#include "series.h"
#include "thresholds.h"

static const double noon = 1.8e9; // s since 1970

// Every server here uses half a core, and skips a tick and times 60 each second.
static server_load load_after(uint64_t seconds) {
    server_load load = {.elapsed = seconds * 1000000, .cpu_time = seconds * 500000, .skipped_ticks = seconds};
    load.tick_time.counts[10] = 60 * seconds;
    return load;
}

// Ten bots in the world "arena", from so many seconds after noon.
static run_record *add_run(run_list *runs, uint64_t server, uint64_t from, uint64_t seconds) {
    run_record *run = ARRAY_PUSH(runs);
    *run = (run_record){.id = format_line("%zu", runs->count),
                        .machine = format_line("host%zu", runs->count),
                        .server_start = {1000 * server + runs->count, 1000 * server + 100},
                        .seed = {"1"},
                        .tick_rate = 60,
                        .clients = 10,
                        .measured_from = noon + (double)from,
                        .seconds = (double)seconds,
                        .first_load = load_after(from),
                        .last_load = load_after(from + seconds)};
    *ARRAY_PUSH(&run->worlds) = (world_record){{"arena"}, from, from + seconds};
    for (uint64_t i = from, length; i < from + seconds; i += length) {
        uint64_t step = (uint64_t)timeline_step(&run->timeline);
        length = step - i % step;
        timeline_add(&run->timeline,
                     &(slice){PHASE_MEASURING, noon + (double)i, noon + (double)(i + length),
                              .bot_seconds = 10 * (double)length, .cpu_time = 0.1 * (double)length,
                              .inputs = 200 * length, .server = load_after(length)});
    }
    return run;
}

static void record_many(histogram *times, uint64_t microseconds, uint64_t count) {
    times->counts[histogram_bucket(microseconds)] += count;
}

static summary sum_up(const run_list *runs) {
    return summary_of(runs->items, runs->count);
}

static void expect_notes(const run_list *runs, size_t count, const char *part_of_last) {
    summary all = sum_up(runs);
    notes said = notes_of(&all);
    assert_int_equal(said.count, count);
    if (count > 0)
        assert_contains(said.items[count - 1].text, part_of_last);
    free(said.items);
}

static void percentiles_and_thresholds_are_of_all_the_inputs_together(void **state) {
    run_list *runs = *state;
    record_many(&add_run(runs, 1, 0, 10)->counts.latency, 10239, 995);
    record_many(&add_run(runs, 1, 0, 10)->counts.latency, 819199, 5);
    arguments args = {.max_latency = 11, .given.max_latency = true};
    summary all = sum_up(runs), slow = summary_of(&runs->items[1], 1);
    assert_int_equal(histogram_percentile(&all.counts.latency, 0.99), 10239);
    assert_int_equal(histogram_percentile(&all.counts.latency, 1), 819199);
    verdicts of_all = thresholds_judge(&all, &args), of_slow = thresholds_judge(&slow, &args);
    assert_null(verdicts_first_failure(&of_all));
    assert_string_equal(verdicts_first_failure(&of_slow)->option, "--max-latency");
    assert_int_equal(all.clients, 20);
    assert_near(all.cpu_share, 0.2, 1e-9);
    expect_notes(runs, 0, NULL);
}

static void what_several_runs_saw_of_one_server_counts_once(void **state) {
    run_list *runs = *state;
    add_run(runs, 1, 5, 10);
    add_run(runs, 1, 30, 5); // after a gap
    add_run(runs, 1, 0, 10); // overlaps the first
    add_run(runs, 1, 6, 2);  // lies within both
    summary all = sum_up(runs);
    assert_int_equal(all.servers, 1);
    assert_int_equal(all.worlds, 1);
    assert_near(all.seconds, 20, 1e-9);
    assert_int_equal(all.server.skipped_ticks, 20);
    assert_int_equal(all.skipped_ticks, 20);
    assert_int_equal(histogram_total(&all.server.tick_time), 20 * 60);
    assert_near(all.server_cpu_share, 0.5, 1e-9);
    expect_notes(runs, 1, "together for only 0.0 s of 20.0 s");
}

static void other_servers_and_other_worlds_of_the_same_name_add_up(void **state) {
    run_list *runs = *state;
    add_run(runs, 1, 0, 10);
    add_run(runs, 2, 0, 10)->made_worlds = true;
    add_run(runs, 2, 0, 10)->made_worlds = true;
    summary all = sum_up(runs);
    assert_int_equal(all.servers, 2);
    assert_int_equal(all.worlds, 3);
    assert_int_equal(all.server.skipped_ticks, 20);
    assert_int_equal(all.skipped_ticks, 30);
    assert_near(all.server_cpu_share, 1, 1e-9);
}

static void series_line_up_by_the_clock(void **state) {
    run_list *runs = *state;
    record_many(&add_run(runs, 1, 2, 3)->timeline.slices.items[0].latency, 819199, 2);
    record_many(&add_run(runs, 1, 0, 3)->timeline.slices.items[2].latency, 10239, 98);
    add_run(runs, 2, 4, 1);
    summary all = sum_up(runs);
    series points = series_of(&all);
    const double bots[] = {10, 10, 20, 10, 20}, server_cores[] = {0.5, 0.5, 0.5, 0.5, 1};
    assert_int_equal(points.count, COUNT_OF(bots));
    for (size_t i = 0; i < COUNT_OF(bots); i++) {
        assert_near(points.items[i].bots, bots[i], 1e-9);
        assert_near(points.items[i].inputs, 20 * bots[i], 1e-9);
        assert_near(points.items[i].server_cores, server_cores[i], 1e-9);
        assert_int_equal(isnan(points.items[i].latency.p50) != 0, i != 2);
    }
    assert_near(points.items[2].latency.p50, 10.239, 1e-9);
    assert_near(points.items[2].latency.p99, 819.199, 1e-9);
    free(points.items);
}

static void a_long_run_gets_longer_slices_and_loses_nothing(void **state) {
    run_list *runs = *state;
    const timeline *line = &add_run(runs, 1, 0, 1000)->timeline;
    assert_in_range(line->slices.count, MAX_SLICES / 2, MAX_SLICES);
    summary all = sum_up(runs);
    series points = series_of(&all);
    assert_int_equal(points.count, 1000 / timeline_step(line));
    for (size_t i = 0; i < points.count; i++)
        assert_near(points.items[i].inputs, 200, 1e-9);
    free(points.items);
}

static void the_notes_say_whose_bots_fell_behind_and_when(void **state) {
    run_list *runs = *state;
    add_run(runs, 1, 0, 10);
    run_record *run = add_run(runs, 1, 0, 10);
    slice *slices = run->timeline.slices.items;
    for (size_t i = 0; i < 4; i++)
        slices[i].phase = PHASE_JOINING;
    slices[1].cpu_time = 0.95;
    record_many(&slices[2].own_lateness, 40959, 1);
    assert_false(sum_up(runs).limited_by_bots);
    expect_notes(runs, 1,
                 "From 1.0 s to 3.0 s, while joining, the bots on host2 (seed 1) could not keep up: at worst "
                 "they used 95% of a core and ran 41 ms late");

    slices[9].relay_cpu_time = 0.99;
    expect_notes(runs, 2,
                 "From 9.0 s to 10.0 s, while measuring, the bots on host2 (seed 1) could not keep up: at "
                 "worst they used 10% of a core, their bad network used 99%");
    record_many(&run->counts.own_lateness, 40959, 1);
    assert_true(sum_up(runs).limited_by_bots);
}

static void a_file_gives_back_what_was_saved(void **state) {
    run_list *runs = *state, again = {0};
    run_record *run = add_run(runs, 1, 3, 2);
    memset(&run->counts, 0, sizeof run->counts);
    uint64_t *counts[] = {&run->counts.inputs,     &run->counts.dropped_inputs, &run->counts.snapshots,
                          &run->counts.reconnects, &run->counts.bodies,         &run->counts.moving_bodies,
                          &run->counts.bytes_read, &run->counts.bytes_written,  &run->counts.stamped_inputs,
                          &run->counts.late_inputs};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = i + 1;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        run->counts.effect.counts[i] = run->counts.prediction_errors.counts[i] = i;
    error_counts_add_quietly(&run->counts.failures, "noSeat", 3);

    scratch file = scratch_create("run.json", "");
    FILE *out = fopen(file.path, "w");
    run_record_write(run, out);
    fclose(out);
    require(run_list_read(&again, file.path), "it cannot be read");
    assert_memory_equal(&again.items->counts, &run->counts, sizeof run->counts);
    assert_memory_equal(&again.items->last_load, &run->last_load, sizeof run->last_load);
    assert_near(again.items->timeline.slices.items[1].to, noon + 5, 0);
    run_list_free(&again);
    scratch_remove(&file);
}

static int set_up(void **state) {
    *state = alloc(sizeof(run_list));
    return 0;
}

static int tear_down(void **state) {
    run_list_free(*state);
    free(*state);
    return 0;
}

#define RUNS_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        RUNS_TEST(percentiles_and_thresholds_are_of_all_the_inputs_together),
        RUNS_TEST(what_several_runs_saw_of_one_server_counts_once),
        RUNS_TEST(other_servers_and_other_worlds_of_the_same_name_add_up),
        RUNS_TEST(series_line_up_by_the_clock),
        RUNS_TEST(a_long_run_gets_longer_slices_and_loses_nothing),
        RUNS_TEST(the_notes_say_whose_bots_fell_behind_and_when),
        RUNS_TEST(a_file_gives_back_what_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
