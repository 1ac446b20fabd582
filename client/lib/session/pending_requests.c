#include "pending_requests.h"

#include "sticky_requests.h"

void ledger_add(ledger *self, ledger_entry entry) {
    *ARRAY_PUSH(&self->entries) = entry;
}

// The numbers rise, and wrap round.
static int compare_requests(const void *wanted, const void *entry) {
    detent_request ahead = *(const detent_request *)wanted - ((const ledger_entry *)entry)->request;
    return ahead == 0 ? 0 : ahead <= INT32_MAX ? 1 : -1;
}

static void sweep(ledger *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!self->entries.items[i].answered)
            self->entries.items[kept++] = self->entries.items[i];
    }
    self->entries.count = kept;
    self->answered = 0;
}

bool ledger_settle(ledger *self, detent_request request, ledger_entry *entry) {
    if (self->entries.count == 0)
        return false;
    ledger_entry *found =
        bsearch(&request, self->entries.items, self->entries.count, sizeof *found, compare_requests);
    if (!found || found->answered)
        return false;
    *entry = *found;
    *found = (ledger_entry){.request = request, .answered = true};
    if (++self->answered > self->entries.count / 2)
        sweep(self);
    return true;
}

void ledger_clear(ledger *self) {
    for (size_t i = 0; i < self->entries.count; i++)
        standing_discard(self->entries.items[i].order);
    free(self->entries.items);
    *self = (ledger){0};
}
