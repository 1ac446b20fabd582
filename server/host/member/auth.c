#include "auth.h"

#include "alloc.h"
#include "text.h"

#include <jansson.h>
#include <jwt.h>
#include <string.h>

#define refuse(why, ...) fault_set(why, PB_ERROR_CODE_UNAUTHENTICATED, "hello.token", __VA_ARGS__)

static const char *const role_names[] = {
    [PB_ROLE_BACKEND] = "backend", [PB_ROLE_PLAYER] = "player", [PB_ROLE_SPECTATOR] = "spectator"};

const char *auth_role_name(pb_role role) {
    return role_names[role];
}

// Returns NULL unless the token is signed with the secret, by HS256. libjwt takes the token's word for that.
static json_t *verified_claims(const buffer *secret, const char *token) {
    jwt_t *parsed = NULL;
    bool genuine = jwt_decode(&parsed, token, secret->data, (int)secret->size) == 0 &&
                   jwt_get_alg(parsed) == JWT_ALG_HS256;
    char *text = genuine ? jwt_get_grants_json(parsed, NULL) : NULL;
    json_t *claims = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    jwt_free(parsed);
    return claims;
}

static bool read_text(const json_t *claims, const char *key, char *out, size_t longest, fault *why) {
    const char *text = json_string_value(json_object_get(claims, key));
    if (!text || !text[0] || strlen(text) > longest || !text_is_printable(text))
        return refuse(why, "its \"%s\" must be a line of text of 1 to %zu bytes", key, longest);
    memcpy(out, text, strlen(text) + 1);
    return true;
}

static bool check_time(const json_t *claims, double now, fault *why) {
    const json_t *expiry = json_object_get(claims, "exp");
    if (!json_is_number(expiry))
        return refuse(why, "its \"exp\" must be a time, in seconds since 1970");
    if (now >= json_number_value(expiry))
        return refuse(why, "it expired %.0f s ago", now - json_number_value(expiry));
    double start = json_number_value(json_object_get(claims, "nbf"));
    return now >= start || refuse(why, "it is not valid for another %.0f s", start - now);
}

static bool read_role(const json_t *claims, pb_role *role, fault *why) {
    const char *name = json_string_value(json_object_get(claims, "role"));
    for (size_t i = PB_ROLE_BACKEND; name && i < COUNT_OF(role_names); i++) {
        *role = (pb_role)i;
        if (strcmp(name, role_names[i]) == 0)
            return true;
    }
    return refuse(why, "its \"role\" must be backend, player or spectator");
}

static bool read_seat(const json_t *claims, identity *who, fault *why) {
    const json_t *seat = json_object_get(claims, "seat");
    double id = json_number_value(seat);
    if (id >= 1 && id <= UINT32_MAX && id == (uint32_t)id)
        who->seat_id = (uint32_t)id;
    return !seat || who->seat_id || read_text(claims, "seat", who->seat_name, AUTH_MAX_SEAT, why) ||
           refuse(why, "its \"seat\" must be a body's name or id");
}

bool auth_identify(const buffer *secret, const char *token, double now, identity *who, fault *why) {
    *who = (identity){.role = PB_ROLE_BACKEND};
    if (secret->size == 0)
        return true;
    if (!token[0])
        return refuse(why, "this server needs a token");
    json_t *claims = verified_claims(secret, token);
    if (!claims)
        return refuse(why, "it is not a JWT that is signed by HS256 with this server's secret");
    bool valid =
        check_time(claims, now, why) && read_role(claims, &who->role, why) &&
        read_text(claims, "sub", who->subject, SIM_MAX_SUBJECT, why) &&
        (who->role == PB_ROLE_BACKEND || read_text(claims, "world", who->world, AUTH_MAX_WORLD, why)) &&
        (who->role != PB_ROLE_PLAYER || read_seat(claims, who, why));
    json_decref(claims);
    return valid;
}

const char *auth_playing_field(const pb_join *join) {
    return join->take_seat         ? "takeSeat"
           : join->seat            ? "seat"
           : join->as_player       ? "asPlayer"
           : join->resume_token[0] ? "resumeToken"
                                   : NULL;
}
