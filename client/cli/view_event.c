// Events, in words.

#include "view.h"

#include "text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_QUOTED = 320 }; // bytes of a line

static view_line name_joint(const detent_message *event) {
    const char *name = event->broken_joint->name;
    return name[0] ? view_line_of("%s", name) : view_line_of("joint %u", event->joint);
}

static view_line name_player(const detent_player *player) {
    return player->subject[0] ? view_line_of("player %" PRIu64 " (%s)", player->id, player->subject)
                              : view_line_of("player %" PRIu64, player->id);
}

static const char *describe_leaving(detent_leave_reason reason) {
    return reason == DETENT_LEAVE_KICKED      ? "was kicked"
           : reason == DETENT_LEAVE_TIMED_OUT ? "timed out"
                                              : "left";
}

// Text is shown as it is. In anything else, each byte outside printable ASCII is escaped.
static view_line describe_note(const detent_note *note) {
    bool is_text = strlen(note->data) == note->size && text_is_printable(note->data);
    char quoted[MAX_QUOTED + sizeof "\\xff"] = "";
    size_t taken = 0;
    for (char *end = quoted; taken < note->size && end < quoted + MAX_QUOTED; taken++) {
        unsigned char byte = (unsigned char)note->data[taken];
        if (byte == '"' || byte == '\\')
            end += sprintf(end, "\\%c", byte);
        else
            end += sprintf(end, is_text || (byte >= ' ' && byte <= '~') ? "%c" : "\\x%02x", byte);
    }
    view_line sender =
        note->player ? view_line_of("player %" PRIu64, note->player) : view_line_of("a backend");
    return view_line_of("%s said \"%s\"%s", sender.text, quoted, taken < note->size ? "..." : "");
}

static view_line what_happened(const detent_client *client, const detent_message *event) {
    const char *target = event->target == DETENT_TARGET_ANGULAR ? "angular" : "linear";
    switch (event->kind) {
    case DETENT_MESSAGE_REACHED:
        return view_line_of("%s reached its %s target", view_label(client, event->body).text, target);
    case DETENT_MESSAGE_BLOCKED:
        return view_line_of("%s is blocked from its %s target", view_label(client, event->body).text, target);
    case DETENT_MESSAGE_TARGET_ENDED:
        return view_line_of("the %s target of %s %s", target, view_label(client, event->body).text,
                            event->end_reason == DETENT_END_EXPIRED ? "expired" : "ended");
    case DETENT_MESSAGE_EXPLANATION:
        return view_line_of("%s", event->explanation->text);
    case DETENT_MESSAGE_COMMAND_FAILED:
        return view_line_of("a command failed: %s", event->error->text);
    case DETENT_MESSAGE_WORLD_FAULTED:
        return view_line_of("the world paused after a fault: %s", event->error->text);
    case DETENT_MESSAGE_WORLD_DESTROYED:
        return view_line_of("the world was destroyed");
    case DETENT_MESSAGE_CONTACT:
        return view_line_of("%s hit %s with %.3g N·s", view_label(client, event->contact->body_a).text,
                            view_label(client, event->contact->body_b).text, event->contact->impulse);
    case DETENT_MESSAGE_SENSOR_ENTERED:
        return view_line_of("%s entered %s", view_label(client, event->body).text,
                            view_label(client, event->sensor).text);
    case DETENT_MESSAGE_SENSOR_EXITED:
        return view_line_of("%s exited %s", view_label(client, event->body).text,
                            view_label(client, event->sensor).text);
    case DETENT_MESSAGE_JOINT_BROKEN:
        return view_line_of("%s broke under %.3g N and %.3g N·m", name_joint(event).text,
                            event->broken_joint->force, event->broken_joint->torque);
    case DETENT_MESSAGE_OUT_OF_BOUNDS:
        return view_line_of("%s went out of bounds and was %s", view_label(client, event->body).text,
                            event->out_of_bounds->destroyed ? "destroyed" : "stopped");
    case DETENT_MESSAGE_PLAYER_JOINED:
        return view_line_of("%s joined", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_DROPPED:
        return view_line_of("%s dropped", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_RESUMED:
        return view_line_of("%s resumed", name_player(event->players).text);
    case DETENT_MESSAGE_PLAYER_CHANGED:
        return view_line_of("%s now owns %zu %s", name_player(event->players).text,
                            event->players->bodies.count,
                            event->players->bodies.count == 1 ? "body" : "bodies");
    case DETENT_MESSAGE_PLAYER_LEFT:
        return view_line_of("%s %s", name_player(event->players).text, describe_leaving(event->leave_reason));
    case DETENT_MESSAGE_NOTE:
        return describe_note(event->note);
    default:
        return view_line_of("an event");
    }
}

view_line view_event(const detent_client *client, const detent_message *event) {
    return view_line_of("tick %" PRIu64 ": %s", event->tick, what_happened(client, event).text);
}
