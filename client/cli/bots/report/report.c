#include "report.h"

#include "bottlenecks.h"
#include "notes.h"

#include <math.h>

// Each figure is listed once, and goes to the JSON if there is any, and otherwise to the table.
typedef struct {
    json_t *json;
    table grid;
} figures;

static double ratio(uint64_t amount, double per) {
    return per > 0 ? (double)amount / per : 0;
}

static void add_number(figures *out, const char *key, const char *label, int decimals, double value) {
    if (!out->json) {
        table_text(&out->grid, label);
        table_number(&out->grid, decimals, value);
        return;
    }
    double scale = pow(10, decimals);
    json_object_set_new(out->json, key,
                        decimals ? json_real(round(value * scale) / scale)
                                 : json_integer((json_int_t)fmin(value, 0x1p62)));
}

static void add_count(figures *out, const char *key, const char *label, uint64_t count) {
    add_number(out, key, label, 0, (double)count);
}

static void add_times(figures *out, const char *key, const char *label, const histogram *times) {
    static const struct {
        const char *key;
        double share;
    } ranks[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"max", 1}};

    json_t *json = out->json ? json_object() : NULL;
    if (json)
        json_object_set_new(out->json, key, json);
    else
        table_text(&out->grid, label);
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        double ms = format_percentile_ms(times, ranks[i].share);
        if (json)
            json_object_set_new(json, ranks[i].key, json_real(ms));
        else
            table_number(&out->grid, 2, ms);
    }
}

static void add_errors(figures *out, const char *key, const char *when, const error_counts *failures) {
    if (out->json)
        json_object_set_new(out->json, key, error_counts_json(failures));
    for (size_t i = 0; !out->json && i < failures->kind_count; i++)
        table_add(&out->grid, "%s %s %.0f", failures->kinds[i].name.text, when,
                  (double)failures->kinds[i].count);
}

static void list_prediction(figures *out, const bot_stats *counts) {
    add_count(out, "predictionErrorSamples", "predictions checked",
              histogram_total(&counts->prediction_errors));
    add_number(out, "predictionErrorMedian", "prediction error in m, median", 6,
               (double)histogram_percentile(&counts->prediction_errors, 0.5) / 1e6);
    add_number(out, "predictionErrorP95", "prediction error in m, p95", 6,
               (double)histogram_percentile(&counts->prediction_errors, 0.95) / 1e6);
    add_number(out, "lateInputShare", "share of inputs that were late", 5,
               ratio(counts->late_inputs, (double)counts->stamped_inputs));
}

static void list_totals(figures *out, const summary *run) {
    const bot_stats *counts = &run->counts;
    double snapshots = (double)counts->snapshots;
    add_count(out, "worlds", "worlds", run->worlds);
    add_count(out, "clients", "bots that joined", run->clients);
    add_count(out, "errors", "errors", run->errors);
    add_number(out, "seconds", "seconds measured", 3, run->seconds);
    add_count(out, "inputs", "inputs sent", counts->inputs);
    add_count(out, "droppedInputs", "inputs too late to send", counts->dropped_inputs);
    add_count(out, "snapshots", "snapshots received", counts->snapshots);
    add_count(out, "reconnects", "reconnections", counts->reconnects);
    add_number(out, "tickHz", "ticks a second", 3, tick_meter_rate(&counts->ticks));
    add_count(out, "skippedTicks", "ticks skipped in the whole run", run->skipped_ticks);
    add_count(out, "serverSkippedTicks", "ticks skipped while measuring", run->server.skipped_ticks);
    add_number(out, "bodiesSeen", "bodies in view", 2, ratio(counts->bodies, snapshots));
    add_number(out, "movingBodiesSeen", "moving bodies in view", 2, ratio(counts->moving_bodies, snapshots));
    add_number(out, "bytesPerClientSecond", "bytes a second to each bot", 1,
               ratio(counts->bytes_read, run->client_seconds));
    add_number(out, "bytesPerMovingBody", "bytes per moving body", 3,
               ratio(counts->bytes_read, (double)counts->moving_bodies));
    add_number(out, "bytesPerSnapshot", "bytes per snapshot", 1, ratio(counts->bytes_read, snapshots));
    add_number(out, "bytesPerInput", "bytes per input", 1,
               ratio(counts->bytes_written, (double)counts->inputs));
    add_number(out, "serverCpuShare", "cores used by the server", 4, run->server_cpu_share);
    add_number(out, "botCpuShare", "cores used by the bots", 4, run->cpu_share);
    if (run->predicts)
        list_prediction(out, counts);
}

static void list_times(figures *out, const summary *run) {
    add_times(out, "latencyMs", "input to snapshot", &run->counts.latency);
    add_times(out, "effectMs", "input to effect on screen", &run->counts.effect);
    add_times(out, "snapshotGapMs", "gap between snapshots", &run->counts.gaps);
    add_times(out, "tickLatenessMs", "tick lateness", &run->server.lateness);
    add_times(out, "tickTimeMs", "tick time", &run->server.tick_time);
    add_times(out, "botLatenessMs", "the bots' own lateness", &run->counts.own_lateness);
}

static void list_errors(figures *out, const summary *run) {
    add_errors(out, "setupErrorsByKind", "setting up", &run->setup_failures);
    add_errors(out, "errorsByKind", "measuring", &run->counts.failures);
}

static void list_runs(figures *out, const summary *all) {
    for (const run_record *run = all->runs; run < all->runs + all->run_count; run++) {
        double from = run->measured_from - all->began;
        table_add(&out->grid, "%s %s %s %s %.0f %.1f %.1f %.2f", run->machine.text, run->server.text,
                  run->subject.text, run->seed.text, (double)run->clients, from, from + run->seconds,
                  format_percentile_ms(&run->counts.latency, 0.99));
    }
}

static json_t *thousandths(double value) {
    return json_real(round(value * 1e3) / 1e3);
}

static json_t *describe_bottlenecks(const summary *run) {
    bottleneck_list found = bottlenecks_find(run->runs, run->run_count);
    json_t *json = json_array();
    for (size_t i = 0; i < found.count; i++) {
        const bottleneck *each = &found.items[i];
        json_array_append_new(json, json_pack("{ss ss so so so so}", "machine", each->run->machine.text,
                                              "while", phase_names[each->phase], "from",
                                              thousandths(each->from - run->began), "to",
                                              thousandths(each->to - run->began), "cpuShare",
                                              thousandths(fmax(each->cpu_share, each->relay_cpu_share)),
                                              "latenessMs", thousandths(each->lateness)));
    }
    free(found.items);
    return json;
}

static json_t *describe_notes(const summary *run) {
    notes said = notes_of(run);
    json_t *json = json_array();
    for (size_t i = 0; i < said.count; i++)
        json_array_append_new(json, json_string(said.items[i].text));
    free(said.items);
    return json;
}

json_t *report_json(const summary *run, const verdicts *judged) {
    figures out = {.json = json_object()};
    list_totals(&out, run);
    list_times(&out, run);
    list_errors(&out, run);
    add_count(&out, "refusedByAddress", NULL, run->refused_by_address);
    add_count(&out, "runs", NULL, run->run_count);
    add_count(&out, "servers", NULL, run->servers);
    json_object_set_new(out.json, "botsAreBottleneck", json_boolean(run->limited_by_bots));
    json_object_set_new(out.json, "bottlenecks", describe_bottlenecks(run));
    json_object_set_new(out.json, "notes", describe_notes(run));
    json_t *failed = json_array();
    for (size_t i = 0; i < judged->count; i++) {
        if (!judged->items[i].passed)
            json_array_append_new(failed, json_string(judged->items[i].option));
    }
    json_object_set_new(out.json, "failed", failed);
    return out.json;
}

static table make_table(const char *titles, void (*list)(figures *, const summary *), const summary *run) {
    figures out = {.grid = table_start(titles)};
    list(&out, run);
    return out.grid;
}

size_t report_tables(const summary *run, table tables[MAX_REPORT_TABLES]) {
    size_t count = 0;
    tables[count++] = make_table("MEASURE,VALUE", list_totals, run);
    tables[count++] = make_table("MILLISECONDS,P50,P90,P99,MAX", list_times, run);
    if (run->errors > 0)
        tables[count++] = make_table("ERROR,WHILE,COUNT", list_errors, run);
    if (run->run_count > 1)
        tables[count++] =
            make_table("MACHINE,SERVER,PLAYED,SEED,BOTS,FROM S,TO S,P99 LATENCY", list_runs, run);
    return count;
}

void report_print(const summary *run) {
    table tables[MAX_REPORT_TABLES];
    for (size_t i = 0, count = report_tables(run, tables); i < count; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        table_print(tables[i]);
    }
    notes said = notes_of(run);
    for (size_t i = 0; i < said.count; i++)
        printf("%s%s\n", i == 0 ? "\n" : "", said.items[i].text);
    free(said.items);
}
