// Follows a vehicle's telemetry: as lines of JSON, as CSV, as a live screen, or as a log of tables.

#include "stream.h"
#include "verbs.h"
#include "view.h"

#include <float.h>
#include <limits.h>
#include <unistd.h>

static const char *const wheel_names[DETENT_WHEEL_COUNT] = {"frontLeft", "frontRight", "rearLeft",
                                                            "rearRight"};

// Prints the names of an object's fields, or else their values, all of which are numbers. A
// wheel's cells continue a row.
static void print_cells(json_t *object, const char *wheel, bool names) {
    const char *separator = wheel ? "," : "", *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (json_is_array(value))
            continue;
        fputs(separator, stdout);
        separator = ",";
        if (!names)
            json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
        else if (wheel)
            printf("%s.%s", wheel, key);
        else
            fputs(key, stdout);
    }
}

static void print_row(json_t *telemetry, bool names) {
    print_cells(telemetry, NULL, names);
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++)
        print_cells(json_array_get(json_object_get(telemetry, "wheels"), i), wheel_names[i], names);
    putchar('\n');
}

static void print_csv(json_t *telemetry, bool with_header) {
    if (with_header)
        print_row(telemetry, true);
    print_row(telemetry, false);
    json_decref(telemetry);
}

static table tabulate_drivetrain(const detent_vehicle *vehicle) {
    const detent_telemetry *now = vehicle->telemetry;
    table grid = table_start("TICK,KM/H,THROTTLE,BRAKE,HAND,STEER,GEAR,RPM,ENGINE NM,CLUTCH NM");
    table_number(&grid, 0, (double)now->tick);
    table_number(&grid, 1, now->speed * VIEW_KM_H);
    table_number(&grid, 2, now->throttle);
    table_number(&grid, 2, now->brake);
    table_number(&grid, 2, now->handbrake);
    table_number(&grid, 2, now->steer);
    table_text(&grid, view_gear(vehicle).text);
    table_number(&grid, 0, now->engine_speed * VIEW_RPM);
    table_number(&grid, 0, now->engine_torque);
    table_number(&grid, 0, now->clutch_torque);
    return grid;
}

static table tabulate_wheels(const detent_telemetry *now) {
    table grid = table_start("WHEEL,LOAD N,RAD/S,SLIP,SLIP DEG,FORWARD N,LEFT N");
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const detent_wheel_telemetry *wheel = &now->wheels[i];
        table_text(&grid, wheel_names[i]);
        table_number(&grid, 0, wheel->load);
        table_number(&grid, 1, wheel->speed);
        table_number(&grid, 3, wheel->longitudinal_slip);
        table_number(&grid, 1, wheel->slip_angle * VIEW_DEGREES);
        table_number(&grid, 0, wheel->longitudinal_force);
        table_number(&grid, 0, wheel->lateral_force);
    }
    return grid;
}

static void print_tables(const detent_vehicle *vehicle, int width, const char *ending) {
    table drivetrain = tabulate_drivetrain(vehicle), wheels = tabulate_wheels(vehicle->telemetry);
    table_print_within(&drivetrain, width, ending);
    table_print_within(&wheels, width, ending);
    fputs(ending, stdout);
}

static void show(stream *feed, const detent_vehicle *vehicle) {
    const job *work = feed->work;
    if (work->args.given[OPT_CSV]) { // It wins over DETENT_JSON.
        print_csv(job_received_json(work), feed->shown == 0);
    } else if (work->args.given[OPT_JSON]) {
        json_map_print(stdout, job_received_json(work));
    } else if (isatty(STDOUT_FILENO)) {
        fputs(CURSOR_HOME, stdout);
        print_tables(vehicle, stream_measure_screen().columns, END_LINE);
        fputs(END_SCREEN, stdout);
    } else {
        print_tables(vehicle, INT_MAX, "\n");
    }
    stream_end_frame(feed);
}

bool check_telemetry(const arguments *args, fault *why) {
    return !args->given[OPT_CSV] || !args->given[OPT_JSON] ||
           fault_invalid(why, "", "give --csv or --json, not both");
}

exit_status run_telemetry(job *work) {
    stream feed;
    const detent_body *body =
        stream_open(&feed, work, &(detent_join_options){.plain = true}) ? job_find_body(work) : NULL;
    if (!body)
        return EXIT_FAILED;
    uint32_t id = body->id;
    // A wait for the reply would pass over a paused world's only telemetry.
    if (!detent_subscribe_telemetry(work->client, (detent_ref){.id = id}))
        return job_fail(work);

    for (const detent_message *message;
         (message = stream_next(&feed)) && (body = detent_body_by_id(work->client, id));) {
        if (message->kind == DETENT_MESSAGE_REFUSAL)
            return complain("%s", message->error->text);
        if (message->kind == DETENT_MESSAGE_TELEMETRY && message->body == id && body->vehicle)
            show(&feed, body->vehicle);
    }
    return feed.status;
}
