#include "receipts.h"

#include "mind.h"
#include "tally.h"

#include <string.h>

void receipts_settle(receipts *self, detent_request last, double from, double to, double now,
                     histogram *latency) {
    size_t settled = 0;
    for (; settled < self->count && self->items[settled].request <= last; settled++) {
        const receipt *input = &self->items[settled];
        for (uint32_t earlier = 0; earlier <= input->dropped; earlier++) {
            double due = input->due - (double)earlier / TURN_RATE;
            if (due >= from && due <= to)
                tally_record_time(latency, now - due);
        }
    }
    self->count -= settled;
    if (settled > 0)
        memmove(self->items, self->items + settled, self->count * sizeof *self->items);
}
