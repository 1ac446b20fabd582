#include "auth.h"

#include "alloc.h"
#include "base64.h"
#include "text.h"

#include <jansson.h>
#include <jwt.h>
#include <string.h>
#include <strings.h>

enum { LEEWAY = 5 }; // s, by which the clock of a token's maker may differ

#define refuse(why, ...) fault_set(why, PB_ERROR_CODE_UNAUTHENTICATED, "hello.token", __VA_ARGS__)

static const char *const role_names[] = {
    [PB_ROLE_BACKEND] = "backend", [PB_ROLE_PLAYER] = "player", [PB_ROLE_SPECTATOR] = "spectator"};

const char *auth_role_name(pb_role role) {
    return role_names[role];
}

// Returns NULL if it is not JSON in base64.
static json_t *read_header(const char *token) {
    size_t size = strcspn(token, ".");
    char *encoded = memcpy(alloc(size + 1), token, size);
    uint8_t *text = alloc(size + 1);
    json_t *header = base64_decode(encoded, text, &size) ? json_loads((char *)text, 0, NULL) : NULL;
    free(text);
    free(encoded);
    return header;
}

// libjwt ignores "crit". Some of its versions refuse another "typ", but as they would a bad signature.
static bool check_header(const char *token, fault *why) {
    json_t *header = read_header(token);
    const char *type = json_string_value(json_object_get(header, "typ"));
    bool valid = (!type || strcasecmp(type, "JWT") == 0 ||
                  refuse(why, "its header's \"typ\" must be \"JWT\", or be left out")) &&
                 (!json_object_get(header, "crit") ||
                  refuse(why, "its header has \"crit\", and this server knows no extensions"));
    json_decref(header);
    return valid;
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

static bool check_time(const json_t *claims, fault *why) {
    const json_t *expiry = json_object_get(claims, "exp"), *start = json_object_get(claims, "nbf");
    if (!json_is_number(expiry))
        return refuse(why, "its \"exp\" must be a number, of seconds since 1970");
    if (start && !json_is_null(start) && !json_is_number(start))
        return refuse(why, "its \"nbf\" must be a number, of seconds since 1970");
    double now = (double)load_read_clock(CLOCK_REALTIME) / 1e6;
    double late = now - json_number_value(expiry), early = json_number_value(start) - now;
    return (late < LEEWAY || refuse(why, "it expired %.0f s ago", late)) &&
           (early <= LEEWAY || refuse(why, "it is not valid for another %.0f s", early));
}

static bool is_text(const json_t *value, const char *text) {
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool check_audience(const json_t *claims, const char *audience, fault *why) {
    const json_t *named = json_object_get(claims, "aud");
    bool found = !audience || is_text(named, audience);
    for (size_t i = 0; !found && i < json_array_size(named); i++)
        found = is_text(json_array_get(named, i), audience);
    return found || refuse(why, "its \"aud\" must be \"%s\", or a list that has it", audience);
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

bool auth_identify(const server_options *options, const char *token, identity *who, fault *why) {
    *who = (identity){.role = PB_ROLE_BACKEND};
    if (!options->keys)
        return true;
    if (!token[0])
        return refuse(why, "this server needs a token");
    if (!check_header(token, why))
        return false;
    json_t *claims = NULL;
    for (size_t i = 0; !claims && i < options->keys->count; i++)
        claims = verified_claims(&options->keys->secrets[i], token);
    if (!claims)
        return refuse(why, "it is not a JWT that is signed by HS256 with this server's secret");
    bool valid =
        check_time(claims, why) && check_audience(claims, options->audience, why) &&
        read_role(claims, &who->role, why) && read_text(claims, "sub", who->subject, SIM_MAX_SUBJECT, why) &&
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
