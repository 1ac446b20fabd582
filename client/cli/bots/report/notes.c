#include "notes.h"

#include "bottlenecks.h"

enum { MAX_STRETCHES = 6 }; // that get a sentence each

static const double least_shared = 0.8; // of the measured time, in which several runs should all be measured

static text_line name_bots(const summary *figures, const run_record *run) {
    return figures->run_count > 1
               ? format_line("bots on %.80s (seed %.20s)", run->machine.text, run->seed.text)
               : format_line("bots");
}

static text_line describe_effort(const bottleneck *found) {
    text_line relay = found->relay_cpu_share > found->cpu_share
                          ? format_line(", their bad network used %.0f%%,", 100 * found->relay_cpu_share)
                          : (text_line){0};
    return format_line("they used %.0f%% of a core%s and ran %.0f ms late at p99", 100 * found->cpu_share,
                       relay.text, found->lateness);
}

static void note_windows(notes *said, const summary *figures) {
    for (const run_record *run = figures->runs; run < figures->runs + figures->run_count; run++) {
        bottleneck window = bottleneck_of_window(run);
        if (bottleneck_is_real(&window))
            *ARRAY_PUSH(said) =
                format_line("The %s were the bottleneck: %s, which inflates latency and gaps. Give them a "
                            "core of their own, or split them among processes.",
                            name_bots(figures, run).text, describe_effort(&window).text);
    }
}

static void note_stretches(notes *said, const summary *figures) {
    bottleneck_list found = bottlenecks_find(figures->runs, figures->run_count);
    for (size_t i = 0; i < found.count && i < MAX_STRETCHES; i++) {
        const bottleneck *each = &found.items[i];
        *ARRAY_PUSH(said) =
            format_line("From %.1f s to %.1f s, while %s, the %s could not keep up: at worst %s.",
                        each->from - figures->began, each->to - figures->began, phase_names[each->phase],
                        name_bots(figures, each->run).text, describe_effort(each).text);
    }
    if (found.count > MAX_STRETCHES)
        *ARRAY_PUSH(said) = format_line("That happened %zu times in all.", found.count);
    free(found.items);
}

notes notes_of(const summary *figures) {
    notes said = {0};
    if (figures->refused_by_address > 0)
        *ARRAY_PUSH(&said) = format_line("The server refused %ju of the bots because too many players came "
                                         "from one address. Start it with "
                                         "--max-connections-per-address 0, or run the bots on more machines.",
                                         (uintmax_t)figures->refused_by_address);
    if (figures->interrupted)
        *ARRAY_PUSH(&said) = format_line("%s run was interrupted.", figures->run_count > 1 ? "A" : "The");
    if (figures->run_count > 1 && figures->shared_seconds < least_shared * figures->seconds)
        *ARRAY_PUSH(&said) =
            format_line("The runs were all measured together for only %.1f s of %.1f s, so the load was "
                        "mostly below their total of %ju bots. "
                        "Start them together, on machines whose clocks agree.",
                        figures->shared_seconds, figures->seconds, (uintmax_t)figures->clients);
    note_windows(&said, figures);
    note_stretches(&said, figures);
    return said;
}
