#include "inbox.h"

#include "alloc.h"

#include <string.h>

enum { MAX_SIZE = 1 << 20 };

void inbox_init(inbox *box) {
    TAILQ_INIT(&box->letters);
    box->size = 0;
}

void inbox_free(inbox *box) {
    for (letter *item; (item = inbox_take_any(box));)
        free(item);
}

size_t inbox_keep(inbox *box, const detent_message *message, const uint8_t *bytes, size_t size) {
    size_t dropped = 0;
    for (; box->size > MAX_SIZE; dropped++)
        free(inbox_take_any(box));

    letter *item = alloc(sizeof *item + size);
    item->kind = message->kind;
    item->request = message->request;
    item->size = size;
    memcpy(item->bytes, bytes, size);
    TAILQ_INSERT_TAIL(&box->letters, item, neighbours);
    box->size += sizeof *item + size;
    return dropped;
}

static letter *take(inbox *box, letter *item) {
    if (item) {
        TAILQ_REMOVE(&box->letters, item, neighbours);
        box->size -= sizeof *item + item->size;
    }
    return item;
}

letter *inbox_take_any(inbox *box) {
    return take(box, TAILQ_FIRST(&box->letters));
}

letter *inbox_take(inbox *box, detent_request request, kind_set kinds) {
    letter *item;
    TAILQ_FOREACH (item, &box->letters, neighbours) {
        if (item->request == request && kinds & 1U << item->kind)
            break;
    }
    return take(box, item);
}
