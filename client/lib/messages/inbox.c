#include "inbox.h"

#include "alloc.h"

#include <string.h>

void inbox_free(inbox *box) {
    for (inbox_item *item; (item = inbox_take_any(box));)
        free(item);
}

size_t inbox_keep(inbox *box, const detent_message *message, const uint8_t *bytes, size_t size) {
    size_t dropped = 0;
    for (; box->limit && box->size > box->limit; dropped++)
        free(inbox_take_any(box));

    inbox_item *item = alloc(sizeof *item + size);
    *item =
        (inbox_item){.kind = message->kind, .request = message->request, .tick = message->tick, .size = size};
    if (size > 0)
        memcpy(item->bytes, bytes, size);
    *(box->first ? box->end : &box->first) = item;
    box->end = &item->next;
    box->size += sizeof *item + size;
    return dropped;
}

static inbox_item *take(inbox *box, inbox_item **link) {
    inbox_item *item = *link;
    if (!item)
        return NULL;
    *link = item->next;
    if (!item->next)
        box->end = link;
    box->size -= sizeof *item + item->size;
    return item;
}

inbox_item *inbox_take_any(inbox *box) {
    return take(box, &box->first);
}

inbox_item *inbox_take(inbox *box, detent_request request, kind_set kinds) {
    inbox_item **link = &box->first;
    while (*link && !((*link)->request == request && kinds >> (*link)->kind & 1))
        link = &(*link)->next;
    return take(box, link);
}
