// What WebSocket costs the server.

#include "benchmarks.h"
#include "contest.h"
#include "report.h"

enum { WORLDS = 16 };

void bench_websocket(void) {
    entry pair[] = {
        {.name = "framed TCP", .who = {.kind = &contestant_detent, .scene = "arena", .worlds = WORLDS}},
        {.name = "WebSocket",
         .who = {.kind = &contestant_detent, .scene = "arena", .worlds = WORLDS, .websocket = true},
         .compared = true}};
    contest_run(pair, COUNT_OF(pair));
    contest_report_cost(&pair[0]);
    contest_report_cost(&pair[1]);
    report_estimate_at_most("WebSocket over framed TCP", series_ratio(pair[1].ours.cost, pair[0].ours.cost),
                            1.15);
}
