// Signs tokens, as a backend would with its own language's JWT library.

#pragma once

#include "buffer.h"
#include "detent.h"
#include "schema.h"

// What is NULL is left out.
typedef struct {
    pb_role role;
    const char *subject; // NULL for a random one
    const char *world, *audience;
    const detent_ref *seat;
    long expiry; // s since 1970
} token_claims;

// Returns text for the caller to free, or NULL.
char *signing_mint(const token_claims *claims, const buffer *secret);
