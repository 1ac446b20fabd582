#include "plots.h"

#include "bottlenecks.h"
#include "series.h"

#include <string.h>

enum { WIDTH = 380, HEIGHT = 170, LEFT = 46, RIGHT = WIDTH - 14, TOP = 10, BOTTOM = HEIGHT - 22 };
enum { MAX_LINES = 2 };

typedef struct {
    const char *label; // NULL for a plot's only line
    size_t offset;     // of its value in a point; 0 for no line
} line;

typedef struct {
    const char *title;
    line lines[MAX_LINES];
} plot;

#define VALUE(member) offsetof(series_point, member)
#define TIMES(member)                                                                                        \
    {                                                                                                        \
        {"p50", VALUE(member) + offsetof(percentiles, p50)}, {                                               \
            "p99", VALUE(member) + offsetof(percentiles, p99)                                                \
        }                                                                                                    \
    }

static const plot plots[] = {
    {"Bots playing", {{NULL, VALUE(bots)}}},
    {"Input to snapshot, ms", TIMES(latency)},
    {"Input to effect, ms", TIMES(effect)},
    {"Gap between snapshots, ms", TIMES(gaps)},
    {"Tick time, ms", TIMES(tick_time)},
    {"Tick lateness, ms", TIMES(tick_lateness)},
    {"Cores used", {{"server", VALUE(server_cores)}, {"bots", VALUE(bot_cores)}}},
    {"The bots' own lateness, ms", TIMES(own_lateness)},
    {"Faults a second", {{"errors", VALUE(errors)}, {"skipped ticks", VALUE(skipped_ticks)}}},
    {"Messages a second", {{"inputs", VALUE(inputs)}, {"snapshots", VALUE(snapshots)}}},
    {"Received, kB/s", {{NULL, VALUE(kilobytes)}}},
};

// What every plot has.
typedef struct {
    FILE *out;
    const summary *figures;
    series points;
    bottleneck_list behind;
    double seconds; // across it
} sheet;

static double value_of(const series_point *point, const line *which) {
    double value;
    memcpy(&value, (const char *)point + which->offset, sizeof value);
    return isfinite(value) ? value : NAN;
}

static size_t count_lines(const plot *shown) {
    return shown->lines[1].offset ? 2 : 1;
}

// 1, 2 or 5 times a power of ten, of which about five cover the range.
static double choose_spacing(double range) {
    double least = range / 5, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double x_of(const sheet *self, double time) {
    return LEFT + (RIGHT - LEFT) * fmin(fmax(time / self->seconds, 0), 1);
}

static double y_of(double value, double top) {
    return BOTTOM - (BOTTOM - TOP) * value / top;
}

// Leaves the element open.
static void start_band(const sheet *self, const char *class, double from, double to) {
    fprintf(self->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\">", class,
            x_of(self, from), TOP, x_of(self, to) - x_of(self, from), BOTTOM - TOP);
}

static void draw_bands(const sheet *self) {
    const summary *figures = self->figures;
    double measured_from = INFINITY;
    for (size_t i = 0; i < figures->run_count; i++)
        measured_from = fmin(measured_from, figures->runs[i].measured_from);
    start_band(self, "unmeasured", 0, measured_from - figures->began);
    fputs("</rect>\n", self->out);
    for (size_t i = 0; i < self->behind.count; i++) {
        const bottleneck *each = &self->behind.items[i];
        start_band(self, "behind", each->from - figures->began, each->to - figures->began);
        fputs("</rect>\n", self->out);
    }
}

// Returns the value at the top.
static double draw_axes(const sheet *self, const plot *shown) {
    double most = 0;
    for (size_t i = 0; i < self->points.count; i++) {
        for (size_t k = 0; k < count_lines(shown); k++)
            most = fmax(most, value_of(&self->points.items[i], &shown->lines[k]));
    }
    most = most > 1e-6 && most < 1e18 ? most : 1;
    double spacing = choose_spacing(most);
    int count = (int)ceil(most / spacing - 1e-6);
    for (int i = 0; i <= count; i++) {
        double y = y_of(i, count);
        fprintf(self->out,
                "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"%d\" y=\"%.1f\" "
                "text-anchor=\"end\">%g%s</text>\n",
                LEFT, RIGHT, y, y, LEFT - 6, y + 4, i * spacing / (spacing >= 2000 ? 1000 : 1),
                i > 0 && spacing >= 2000 ? "k" : "");
    }
    double interval = choose_spacing(self->seconds);
    for (int i = 0; i * interval <= self->seconds; i++)
        fprintf(self->out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g s</text>\n",
                x_of(self, i * interval), HEIGHT - 5, i * interval);
    return count * spacing;
}

// As steps, since each value is of a whole stretch of time.
static void draw_line(const sheet *self, const line *which, size_t number, double top) {
    fprintf(self->out, "<path class=\"c%zu\" d=\"", number);
    bool is_drawing = false;
    for (size_t i = 0; i < self->points.count; i++) {
        const series_point *point = &self->points.items[i];
        double value = value_of(point, which);
        if (!isnan(value))
            fprintf(self->out, "%c%.1f %.1fH%.1f", is_drawing ? 'L' : 'M', x_of(self, point->from),
                    y_of(value, top), x_of(self, point->to));
        is_drawing = !isnan(value);
    }
    fputs("\"/>\n", self->out);
}

static void add_tooltip(const sheet *self, const plot *shown, const series_point *point) {
    start_band(self, "point", point->from, point->to);
    fprintf(self->out, "<title>%.1f to %.1f s", point->from, point->to);
    for (const line *which = shown->lines; which < shown->lines + count_lines(shown); which++) {
        if (!isnan(value_of(point, which)))
            fprintf(self->out, "\n%s%s%.2f", which->label ? which->label : "", which->label ? ": " : "",
                    value_of(point, which));
    }
    fputs("</title></rect>", self->out);
}

static void draw_plot(const sheet *self, const plot *shown) {
    fprintf(self->out, "<figure>\n<figcaption><b>%s</b>", shown->title);
    for (size_t k = 0; k < count_lines(shown) && shown->lines[k].label; k++)
        fprintf(self->out, " <span class=\"c%zu\">━ %s</span>", k, shown->lines[k].label);
    fprintf(self->out, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH,
            HEIGHT, shown->title);
    draw_bands(self);
    double top = draw_axes(self, shown);
    for (size_t k = count_lines(shown); k-- > 0;)
        draw_line(self, &shown->lines[k], k, top);
    for (size_t i = 0; i < self->points.count; i++)
        add_tooltip(self, shown, &self->points.items[i]);
    fputs("\n</svg>\n</figure>\n", self->out);
}

void plots_write(FILE *out, const summary *figures) {
    sheet self = {out, figures, series_of(figures), bottlenecks_find(figures->runs, figures->run_count),
                  fmax(figures->ended - figures->began, 1e-3)};
    fputs("<p>Grey is joining and warming up, before the measuring began. Amber is when the bots could not "
          "keep up.</p>\n<div class=\"plots\">\n",
          out);
    for (size_t i = 0; i < COUNT_OF(plots); i++)
        draw_plot(&self, &plots[i]);
    fputs("</div>\n", out);
    free(self.points.items);
    free(self.behind.items);
}
