#include "pending_requests.h"

#include "message.h"

// The numbers rise, and wrap round.
static int compare_requests(const void *wanted, const void *entry) {
    detent_request ahead = *(const detent_request *)wanted - ((const pending_request *)entry)->request;
    return ahead == 0 ? 0 : ahead <= INT32_MAX ? 1 : -1;
}

static void sweep(pending_requests *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!self->entries.items[i].answered)
            self->entries.items[kept++] = self->entries.items[i];
    }
    self->entries.count = kept;
    self->answered = 0;
}

bool pending_requests_take(pending_requests *self, detent_request request, pending_request *entry) {
    if (self->entries.count == 0)
        return false;
    pending_request *found =
        bsearch(&request, self->entries.items, self->entries.count, sizeof *found, compare_requests);
    if (!found || found->answered)
        return false;
    *entry = *found;
    *found = (pending_request){.request = request, .answered = true};
    if (++self->answered > self->entries.count / 2)
        sweep(self);
    return true;
}

void pending_requests_clear(pending_requests *self) {
    for (size_t i = 0; i < self->entries.count; i++)
        message_free(self->entries.items[i].sticky);
    free(self->entries.items);
    *self = (pending_requests){0};
}
