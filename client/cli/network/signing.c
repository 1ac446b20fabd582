#include "signing.h"

#include "format.h"
#include "spelling.h"

#include <inttypes.h>
#include <jwt.h>
#include <uv.h>

static int add_seat(jwt_t *token, const detent_ref *seat) {
    return seat->name ? jwt_add_grant(token, "seat", seat->name) : jwt_add_grant_int(token, "seat", seat->id);
}

char *signing_mint(const token_claims *claims, const buffer *secret) {
    const ProtobufCEnumDescriptor *roles = &pb_role_descriptor;
    spelling role = spelling_of_value(roles, protobuf_c_enum_descriptor_get_value(roles, (int)claims->role));
    // A player displaces any other with its `sub`, so tokens must not share one by default.
    uint64_t serial = 0;
    bool ready = claims->subject || uv_random(NULL, NULL, &serial, sizeof serial, 0, NULL) == 0;
    text_line made_up = format_line("%s-%016" PRIx64, role.text, serial);

    jwt_t *token = NULL;
    ready = ready && jwt_new(&token) == 0 &&
            jwt_add_grant(token, "sub", claims->subject ? claims->subject : made_up.text) == 0 &&
            jwt_add_grant_int(token, "exp", claims->expiry) == 0 &&
            jwt_add_grant(token, "role", role.text) == 0 &&
            (!claims->world || jwt_add_grant(token, "world", claims->world) == 0) &&
            (!claims->seat || add_seat(token, claims->seat) == 0) &&
            (!claims->audience || jwt_add_grant(token, "aud", claims->audience) == 0) &&
            jwt_set_alg(token, JWT_ALG_HS256, secret->data, (int)secret->size) == 0;
    char *text = ready ? jwt_encode_str(token) : NULL;
    jwt_free(token);
    return text;
}
