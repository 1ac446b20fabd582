// One report from the saved runs of any number of machines.

#include "report_files.h"
#include "verb.h"

static exit_status publish(const run_list *runs, const arguments *args) {
    summary figures = summary_of(runs->items, runs->count);
    verdicts judged = thresholds_judge(&figures, args);
    report_files files;
    exit_status status = report_files_open(&files, args);
    if (status == EXIT_OK)
        status = report_files_publish(&files, &figures, &judged, args);
    return report_files_close(&files, status);
}

static exit_status run_report(context *ctx) {
    const name_set *paths = &ctx->args.saved_runs;
    run_list runs = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < paths->count; i++)
        valid = run_list_read(&runs, paths->items[i]);
    exit_status status = valid ? publish(&runs, &ctx->args) : EXIT_USAGE;
    run_list_free(&runs);
    return status;
}

VERB(report, "report", "Merge the saved runs of bots into one report", .run = run_report, .offline = true,
     .own_json = true, .uses = {NEEDS(saved_runs), THRESHOLDS, TAKES(html), TAKES(junit)},
     .details = "Needs no server. A file may hold several runs, one on each line. The thresholds are held\n"
                "against all the runs together.",
     .examples = "report east.json west.json --max-latency 80 --html bots.html --junit bots.xml");
