// The requests that await their answers, in the order sent. Zero is an empty one.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "schema.h"

typedef struct {
    detent_request request;
    bool is_own;              // the library made it, not the caller
    bool answered;            // it only awaits removal
    pb_client_message *order; // from standing_copy, or NULL
} ledger_entry;

typedef struct {
    ARRAY(ledger_entry) entries;
    size_t answered;
} ledger;

// Takes the order.
void ledger_add(ledger *self, ledger_entry entry);

// Removes an entry and hands it over, with its order. Returns false if there is none.
bool ledger_settle(ledger *self, detent_request request, ledger_entry *entry);

// Leaves the ledger empty and usable.
void ledger_clear(ledger *self);
