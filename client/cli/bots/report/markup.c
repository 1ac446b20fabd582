#include "markup.h"

#include "notes.h"
#include "plots.h"
#include "report.h"

#include <string.h>
#include <time.h>

static const char page_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\"/>\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n<style>\n"
    ":root { color-scheme: light dark; --faint: #8884; --bad: #c62828; --good: #1b7a3d;\n"
    "  --c0: #0b6bcb; --c1: #b85400; }\n"
    "@media (prefers-color-scheme: dark) { :root { --bad: #ff8a80; --good: #6fd48f;\n"
    "  --c0: #6cb4ff; --c1: #ffb066; } }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 76em; margin: 2em auto; padding: 0 1em;\n"
    "  overflow-wrap: anywhere; }\n"
    "h1 { font-size: 1.6em; margin-bottom: 0; } h2 { font-size: 1.2em; margin-top: 1.6em; }\n"
    "ul { padding-left: 1.2em; } code { white-space: nowrap; }\n"
    ".passed { color: var(--good); } .failed { color: var(--bad); }\n"
    ".note { border-left: 4px solid #e6a700; padding: .3em .8em; margin: .4em 0; background: #e6a70018; }\n"
    ".plots { display: grid; gap: 1.2em 2em; grid-template-columns: repeat(auto-fill, minmax(20em, 1fr)); }\n"
    "figure { margin: 0; } figcaption span { margin-left: .6em; white-space: nowrap; font-size: .85em; }\n"
    "svg { width: 100%; display: block; } svg text { font-size: 12px; fill: currentColor; }\n"
    "svg line { stroke: var(--faint); } .c0 { color: var(--c0); } .c1 { color: var(--c1); }\n"
    "path { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round;\n"
    "  stroke-linejoin: round; }\n"
    ".unmeasured { fill: #8882; } .behind { fill: #e6a70038; }\n"
    ".point { fill: transparent; } .point:hover { fill: var(--faint); }\n"
    ".tables { display: flex; flex-wrap: wrap; gap: 1.5em 3em; align-items: start; overflow-x: auto; }\n"
    "table { border-collapse: collapse; overflow-wrap: normal; } th { font-size: .8em; }\n"
    "th, td { text-align: left; padding: .15em .7em; border-bottom: 1px solid var(--faint); }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums; }\n"
    "</style>\n";

// For text that is printable. It is then safe in an element and in a quoted attribute.
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            fputc('?', out); // XML has no way to write U+FFFE and U+FFFF.
            text += 2;
        } else if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

static void write_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    write_text(out, text);
    fputs(after, out);
}

static void write_notes(FILE *out, const summary *figures, const char *before, const char *after) {
    notes said = notes_of(figures);
    for (size_t i = 0; i < said.count; i++)
        write_between(out, before, said.items[i].text, after);
    free(said.items);
}

static text_line format_start(const summary *figures) {
    text_line line;
    struct tm parts;
    strftime(line.text, sizeof line.text, "%FT%T", gmtime_r(&(time_t){(time_t)figures->began}, &parts));
    return line;
}

static void write_table(FILE *out, const table *grid) {
    fputs("<table>\n", out);
    for (size_t i = 0; i < grid->cells.count; i++) {
        size_t column = i % grid->columns;
        const char *tag = i < grid->columns ? "th" : "td";
        fprintf(out, "%s<%s%s>", column == 0 ? "<tr>" : "", tag,
                grid->numeric[column] ? " class=\"number\"" : "");
        write_text(out, grid->cells.items[i]);
        fprintf(out, "</%s>%s", tag, column + 1 == grid->columns ? "</tr>\n" : "");
    }
    fputs("</table>\n", out);
}

static void write_heading(FILE *out, const summary *figures, const verdicts *judged) {
    const run_record *first = figures->runs;
    text_line title = format_line("%ju bots in %s", (uintmax_t)figures->clients, first->subject.text);
    write_between(out, "<title>", title.text, "</title>\n</head>\n<body>\n<main>\n");
    write_between(out, "<h1>", title.text, ": ");
    const char *outcome = verdicts_first_failure(judged) ? "failed" : "passed";
    fprintf(out, "<span class=\"%s\">%s</span></h1>\n", outcome, outcome);
    text_line where = figures->run_count == 1
                          ? format_line("From %s, against %s.", first->machine.text, first->server.text)
                          : format_line("%zu runs, against %ju server%s.", figures->run_count,
                                        (uintmax_t)figures->servers, figures->servers == 1 ? "" : "s");
    write_between(out, "<p>", where.text, "");
    fprintf(out, " Began at %sZ, and measured for %.1f s.</p>\n", format_start(figures).text,
            figures->seconds);
}

void markup_write_html(FILE *out, const summary *figures, const verdicts *judged) {
    fputs(page_head, out);
    write_heading(out, figures, judged);
    write_notes(out, figures, "<p class=\"note\">", "</p>\n");

    fputs("<h2>Thresholds</h2>\n<ul>\n", out);
    for (const verdict *each = judged->items; each < judged->items + judged->count; each++) {
        const char *outcome = each->passed ? "passed" : "failed";
        fprintf(out, "<li><code>%s</code> <b class=\"%s\">%s</b>", each->option, outcome, outcome);
        write_between(out, ": ", each->reason.text, "</li>\n");
    }
    fputs("</ul>\n<h2>Over time</h2>\n", out);
    plots_write(out, figures);

    fputs("<h2>Figures</h2>\n<div class=\"tables\">\n", out);
    table tables[MAX_REPORT_TABLES];
    for (size_t i = 0, count = report_tables(figures, tables); i < count; i++) {
        write_table(out, &tables[i]);
        table_free(tables[i]);
    }
    fputs("</div>\n</main>\n</body>\n</html>\n", out);
}

void markup_write_junit(FILE *out, const summary *figures, const verdicts *judged) {
    size_t failures = 0;
    for (size_t i = 0; i < judged->count; i++)
        failures += !judged->items[i].passed;
    write_between(
        out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"detent bots: ",
        figures->runs->subject.text, "\"");
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.3f\" timestamp=\"%s\">\n",
            judged->count, failures, figures->ended - figures->began, format_start(figures).text);
    for (const verdict *each = judged->items; each < judged->items + judged->count; each++) {
        fprintf(out, "    <testcase classname=\"detent.bots\" name=\"%s\" time=\"0\">", each->option);
        if (each->passed)
            write_between(out, "<system-out>", each->reason.text, "</system-out>");
        else
            write_between(out, "<failure type=\"threshold\" message=\"", each->reason.text, "\"/>");
        fputs("</testcase>\n", out);
    }
    fputs("    <system-out>", out);
    write_notes(out, figures, "", "\n");
    fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
