#include "thresholds.h"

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

static verdict judge(const threshold *rule, double limit) {
    bool passed = rule->is_minimum ? rule->value >= limit : rule->value <= limit;
    return (verdict){parameters[rule->option].option, passed,
                     isnan(rule->value)
                         ? format_line("%s could not be measured", rule->subject)
                         : format_line("%s is %g, %s%s %g", rule->subject, rule->value, passed ? "not " : "",
                                       rule->is_minimum ? "below" : "above", limit)};
}

// With --find-capacity, ticks must not slip even if no threshold says so.
verdicts thresholds_judge(const summary *figures, const arguments *args) {
    double tick_hz = tick_meter_rate(&figures->counts.ticks);
    bool strict = args->given.find_capacity && figures->clients > 0;
    const threshold rules[THRESHOLD_COUNT] = {
        {"the count of errors", (double)figures->errors, args->max_errors, 0, .option = PARAMETER_max_errors},
        {"the count of skipped ticks", (double)figures->server.skipped_ticks, args->max_skipped,
         strict ? 0 : NAN, .option = PARAMETER_max_skipped},
        {"the tick rate in Hz", tick_hz > 0 ? tick_hz : NAN, args->min_tick_hz,
         strict && tick_hz > 0 ? least_share_of_tick_rate * (double)figures->tick_rate : NAN,
         .option = PARAMETER_min_tick_hz, .is_minimum = true},
        {"the p99 of tick lateness in ms", format_percentile_ms(&figures->server.lateness, 0.99),
         args->max_lateness, strict ? 1e3 / (double)figures->tick_rate : NAN,
         .option = PARAMETER_max_lateness},
        {"the p99 of input latency in ms", p99(&figures->counts.latency), args->max_latency, NAN,
         .option = PARAMETER_max_latency},
        {"the p99 of the time from input to effect in ms", p99(&figures->counts.effect), args->max_effect,
         NAN, .option = PARAMETER_max_effect},
        {"the p99 of snapshot gaps in ms", p99(&figures->counts.gaps), args->max_gap, NAN,
         .option = PARAMETER_max_gap},
    };
    verdicts all = {0};
    for (const threshold *rule = rules; rule < rules + THRESHOLD_COUNT; rule++) {
        double limit = args->given.by_id[rule->option] ? rule->limit : rule->fallback;
        if (!isnan(limit))
            all.items[all.count++] = judge(rule, limit);
    }
    return all;
}

const verdict *verdicts_first_failure(const verdicts *self) {
    for (size_t i = 0; i < self->count; i++) {
        if (!self->items[i].passed)
            return &self->items[i];
    }
    return NULL;
}
