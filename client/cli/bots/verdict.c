#include "verdict.h"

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
    return histogram_total(times) > 0 ? tally_percentile_ms(times, 0.99) : NAN;
}

static void judge(verdict *self, const threshold *rule, double limit) {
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

verdict verdict_reach(const trial *run, const arguments *args) {
    double tick_hz = meter_tick_rate(&run->counts.ticks);
    bool strict = args->given[OPT_FIND_CAPACITY] && run->clients > 0;
    const threshold rules[THRESHOLD_COUNT] = {
        {"the count of errors", (double)trial_errors(run), args->max_errors, 0, .option = OPT_MAX_ERRORS},
        {"the count of skipped ticks", (double)run->server.skipped_ticks, args->max_skipped, strict ? 0 : NAN,
         .option = OPT_MAX_SKIPPED},
        {"the tick rate in Hz", tick_hz > 0 ? tick_hz : NAN, args->min_tick_hz,
         strict && tick_hz > 0 ? least_share_of_tick_rate * run->tick_rate : NAN, .option = OPT_MIN_TICK_HZ,
         .is_minimum = true},
        {"the p99 of tick lateness in ms", tally_percentile_ms(&run->server.lateness, 0.99),
         args->max_lateness, strict ? 1e3 / run->tick_rate : NAN, .option = OPT_MAX_LATENESS},
        {"the p99 of input latency in ms", p99(&run->counts.latency), args->max_latency, NAN,
         .option = OPT_MAX_LATENCY},
        {"the p99 of snapshot gaps in ms", p99(&run->counts.gaps), args->max_gap, NAN, .option = OPT_MAX_GAP},
    };
    verdict self = {0};
    for (const threshold *rule = rules; rule < rules + THRESHOLD_COUNT; rule++)
        judge(&self, rule, args->given[rule->option] ? rule->limit : rule->fallback);
    return self;
}
