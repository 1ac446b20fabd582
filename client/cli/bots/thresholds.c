#include "thresholds.h"

#include <math.h>

static const double least_share_of_tick_rate = 0.98;

typedef struct {
    const char *subject;
    double value;    // NAN if nothing was measured
    double limit;    // if the option is given
    double fallback; // if it is not; NAN for no limit
    parameter_id option;
    bool is_minimum;
} threshold;

static double p99(const histogram *times) {
    return histogram_total(times) > 0 ? format_percentile_ms(times, 0.99) : NAN;
}

static void check(threshold_results *self, const threshold *rule, double limit) {
    if (isnan(limit) || (rule->is_minimum ? rule->value >= limit : rule->value <= limit))
        return;
    self->breaches[self->count].option = parameters[rule->option].option;
    char *text = self->breaches[self->count++].text;
    if (isnan(rule->value))
        snprintf(text, sizeof self->breaches->text, "%s could not be measured", rule->subject);
    else
        snprintf(text, sizeof self->breaches->text, "%s is %g, %s %g", rule->subject, rule->value,
                 rule->is_minimum ? "below" : "above", limit);
}

threshold_results thresholds_check(const load_test *run, const arguments *args) {
    double tick_hz = tick_meter_rate(&run->counts.ticks);
    bool strict = args->given.find_capacity && run->clients > 0;
    const threshold rules[THRESHOLD_COUNT] = {
        {"the count of errors", (double)load_test_errors(run), args->max_errors, 0,
         .option = PARAMETER_max_errors},
        {"the count of skipped ticks", (double)run->server.skipped_ticks, args->max_skipped, strict ? 0 : NAN,
         .option = PARAMETER_max_skipped},
        {"the tick rate in Hz", tick_hz > 0 ? tick_hz : NAN, args->min_tick_hz,
         strict && tick_hz > 0 ? least_share_of_tick_rate * run->tick_rate : NAN,
         .option = PARAMETER_min_tick_hz, .is_minimum = true},
        {"the p99 of tick lateness in ms", format_percentile_ms(&run->server.lateness, 0.99),
         args->max_lateness, strict ? 1e3 / run->tick_rate : NAN, .option = PARAMETER_max_lateness},
        {"the p99 of input latency in ms", p99(&run->counts.latency), args->max_latency, NAN,
         .option = PARAMETER_max_latency},
        {"the p99 of snapshot gaps in ms", p99(&run->counts.gaps), args->max_gap, NAN,
         .option = PARAMETER_max_gap},
    };
    threshold_results self = {0};
    for (const threshold *rule = rules; rule < rules + THRESHOLD_COUNT; rule++)
        check(&self, rule, args->given.by_id[rule->option] ? rule->limit : rule->fallback);
    return self;
}
