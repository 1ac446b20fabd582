// Follows a vehicle's telemetry: as lines of JSON, as CSV, as a live screen, or as a log of tables.

#include "stream.h"
#include "verb.h"

#include <float.h>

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

static table tabulate_drivetrain(const detent_vehicle *vehicle) {
    const detent_telemetry *now = vehicle->telemetry;
    table grid = table_start("TICK,KM/H,THROTTLE,BRAKE,HAND,STEER,GEAR,RPM,ENGINE NM,CLUTCH NM");
    table_add(&grid, "%.0f %.1f %.2f %.2f %.2f %.2f %s %.0f %.0f %.0f", (double)now->tick,
              now->speed * TO_KM_H, now->throttle, now->brake, now->handbrake, now->steer,
              format_gear(vehicle).text, now->engine_speed * TO_RPM, now->engine_torque, now->clutch_torque);
    return grid;
}

static table tabulate_wheels(const detent_telemetry *now) {
    table grid = table_start("WHEEL,LOAD N,RAD/S,SLIP,SLIP DEG,FORWARD N,LEFT N");
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const detent_wheel_telemetry *wheel = &now->wheels[i];
        table_add(&grid, "%s %.0f %.1f %.3f %.1f %.0f %.0f", wheel_names[i], wheel->load, wheel->speed,
                  wheel->longitudinal_slip, wheel->slip_angle * TO_DEGREES, wheel->longitudinal_force,
                  wheel->lateral_force);
    }
    return grid;
}

static void show(stream *feed, const detent_vehicle *vehicle) {
    const context *ctx = feed->ctx;
    if (ctx->args.given.csv) { // It wins over DETENT_JSON.
        json_t *telemetry = context_received_json(ctx);
        if (feed->shown == 0)
            print_row(telemetry, true);
        print_row(telemetry, false);
        json_decref(telemetry);
    } else if (ctx->args.given.json) {
        context_print_json(ctx, context_received_json(ctx));
    } else {
        console_size room = stream_start_text(feed);
        table_print_within(tabulate_drivetrain(vehicle), room);
        table_print_within(tabulate_wheels(vehicle->telemetry), room);
        fputs(room.ending, stdout);
    }
    stream_end_frame(feed);
}

static bool check_telemetry(const arguments *args, fault *why) {
    return !args->given.csv || !args->given.json || fault_invalid(why, "", "give --csv or --json, not both");
}

static exit_status run_telemetry(context *ctx) {
    stream feed;
    stream_start(&feed, ctx, ctx->args.snapshot_count);
    detent_request join = detent_join(ctx->client, ctx->args.world, &(detent_join_options){.plain = true});
    const detent_body *body = context_await(ctx, join) ? context_find_body(ctx) : NULL;
    if (!body)
        return EXIT_FAILED;
    uint32_t id = body->id;
    // A wait for the reply would pass over a paused world's only telemetry.
    if (!detent_subscribe_telemetry(ctx->client, (detent_ref){.id = id}))
        return context_fail(ctx);

    for (const detent_message *message;
         (message = stream_next(&feed)) && (body = detent_body_by_id(ctx->client, id));) {
        if (message->kind == DETENT_MESSAGE_TELEMETRY && message->body == id && body->vehicle)
            show(&feed, body->vehicle);
    }
    return feed.status;
}

VERB(telemetry, "telemetry", "Follow a vehicle's engine and tyres until Ctrl-C", .run = run_telemetry,
     .uses = {WORLD, BODY, TAKES(snapshot_count), TAKES(csv)},
     .details = "A terminal shows a live table. CSV and JSON are in metres, seconds, newtons and radians.",
     .examples = "telemetry track car1\ntelemetry hills car2 --csv --count 200", .check = check_telemetry);
