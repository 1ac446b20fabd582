// Events, in words.

#include "format.h"

#include "text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_QUOTED = 320 }; // bytes of a line

static text_line name_joint(const detent_message *event) {
    const char *name = event->broken_joint->name;
    return name[0] ? format_line("%s", name) : format_line("joint %u", event->joint);
}

static text_line name_player(const detent_player *player) {
    return player->subject[0] ? format_line("player %" PRIu64 " (%s)", player->id, player->subject)
                              : format_line("player %" PRIu64, player->id);
}

static const char *describe_leaving(detent_leave_reason reason) {
    return reason == DETENT_LEAVE_KICKED      ? "was kicked"
           : reason == DETENT_LEAVE_TIMED_OUT ? "timed out"
                                              : "left";
}

// Text is shown as it is. In anything else, each byte outside printable ASCII is escaped.
static text_line describe_note(const detent_note *note) {
    bool is_text = strlen(note->data) == note->size && text_is_displayable(note->data);
    char quoted[MAX_QUOTED + sizeof "\\xff"] = "";
    size_t taken = 0;
    for (char *end = quoted; taken < note->size && end < quoted + MAX_QUOTED; taken++) {
        unsigned char byte = (unsigned char)note->data[taken];
        if (byte == '"' || byte == '\\')
            end += sprintf(end, "\\%c", byte);
        else
            end += sprintf(end, is_text || (byte >= ' ' && byte <= '~') ? "%c" : "\\x%02x", byte);
    }
    text_line sender = note->player ? format_line("player %" PRIu64, note->player) : format_line("a backend");
    return format_line("%s said \"%s\"%s", sender.text, quoted, taken < note->size ? "..." : "");
}

// As in " on floor", or nothing.
static text_line name_ground(const detent_client *client, const char *preposition) {
    uint32_t ground = detent_message_character_event(client)->ground;
    return ground ? format_line(" %s %s", preposition, format_body(client, ground).text) : (text_line){0};
}

// As in "ball hit level (shape 3)". Most bodies have only a shape 0, so that goes without saying.
static text_line name_part(const detent_client *client, uint32_t body, uint32_t shape) {
    text_line name = format_body(client, body);
    return shape == 0 || shape == DETENT_UNKNOWN_SHAPE ? name
                                                       : format_line("%s (shape %u)", name.text, shape);
}

static text_line describe_touch(const detent_client *client, detent_message_kind kind) {
    const detent_touch *touch = detent_message_touch(client);
    text_line a = name_part(client, touch->body_a, touch->shape_a),
              b = name_part(client, touch->body_b, touch->shape_b);
    if (kind == DETENT_MESSAGE_CONTACT)
        return format_line("%s hit %s with %.3g N·s", a.text, b.text, touch->impulse);
    if (kind == DETENT_MESSAGE_CONTACT_ENDED)
        return format_line("%s parted from %s", a.text, b.text);
    return format_line("%s %s %s", b.text, kind == DETENT_MESSAGE_SENSOR_ENTERED ? "entered" : "exited",
                       a.text);
}

static text_line what_happened(const detent_client *client, const detent_message *event) {
    const char *target = event->target == DETENT_TARGET_ANGULAR ? "angular" : "linear";
    text_line body = format_body(client, event->body);
    switch (event->kind) {
    case DETENT_MESSAGE_REACHED:
        return format_line("%s reached its %s target", body.text, target);
    case DETENT_MESSAGE_BLOCKED:
        return format_line("%s is blocked from its %s target", body.text, target);
    case DETENT_MESSAGE_TARGET_ENDED:
        return format_line("the %s target of %s %s", target, body.text,
                           event->end_reason == DETENT_END_EXPIRED ? "expired" : "ended");
    case DETENT_MESSAGE_EXPLANATION:
        return format_line("%s", event->explanation->text);
    case DETENT_MESSAGE_COMMAND_FAILED:
        return format_line("a command failed: %s", event->error->text);
    case DETENT_MESSAGE_WORLD_FAULTED:
        return format_line("the world paused after a fault: %s", event->error->text);
    case DETENT_MESSAGE_WORLD_RESET:
        return format_line("the world was reset to its scene");
    case DETENT_MESSAGE_WORLD_DESTROYED:
        return format_line("the world was destroyed");
    case DETENT_MESSAGE_CONTACT:
    case DETENT_MESSAGE_CONTACT_ENDED:
    case DETENT_MESSAGE_SENSOR_ENTERED:
    case DETENT_MESSAGE_SENSOR_EXITED:
        return describe_touch(client, event->kind);
    case DETENT_MESSAGE_CRUSHED:
        return format_line("%s is being crushed", body.text);
    case DETENT_MESSAGE_JOINT_BROKEN:
        return format_line("%s broke under %.3g N and %.3g N·m", name_joint(event).text,
                           event->broken_joint->force, event->broken_joint->torque);
    case DETENT_MESSAGE_OUT_OF_BOUNDS:
        return format_line("%s went out of bounds and was %s", body.text,
                           event->out_of_bounds->destroyed ? "destroyed" : "stopped");
    case DETENT_MESSAGE_LANDED:
        return format_line("%s landed%s at %.3g m/s", body.text, name_ground(client, "on").text,
                           detent_message_character_event(client)->speed);
    case DETENT_MESSAGE_JUMPED:
        return format_line("%s jumped%s", body.text, name_ground(client, "from").text);
    case DETENT_MESSAGE_BUTTON_PRESSED:
    case DETENT_MESSAGE_BUTTON_RELEASED:
        return format_line("%s %s button %u", body.text,
                           event->kind == DETENT_MESSAGE_BUTTON_PRESSED ? "pressed" : "released",
                           detent_message_button(client)->button);
    case DETENT_MESSAGE_PLAYER_JOINED:
        return format_line("%s joined", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_DROPPED:
        return format_line("%s dropped", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_RESUMED:
        return format_line("%s resumed", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_CHANGED:
        return format_line("%s now owns %zu %s", name_player(event->players).text,
                           event->players->bodies.count,
                           event->players->bodies.count == 1 ? "body" : "bodies");
    case DETENT_MESSAGE_PLAYER_LEFT:
        return format_line("%s %s", name_player(event->players).text, describe_leaving(event->leave_reason));
    case DETENT_MESSAGE_NOTE:
        return describe_note(event->note);
    default:
        return format_line("an event");
    }
}

text_line format_event(const detent_client *client, const detent_message *event) {
    return format_line("tick %" PRIu64 ": %s", event->tick, what_happened(client, event).text);
}
