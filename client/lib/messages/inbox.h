// Messages that are set aside, in order and still encoded. Zero is an empty one.

#pragma once

#include "detent.h"

typedef struct inbox_item {
    struct inbox_item *next;
    detent_message_kind kind;
    detent_request request;
    uint64_t tick;
    size_t size;
    uint8_t bytes[];
} inbox_item;

typedef struct {
    inbox_item *first, **end; // `end` is the last item's `next`, if there is an item
    size_t size, limit;       // bytes; a limit of 0 is none
} inbox;

// A set of message kinds.
typedef uint64_t kind_set;
#define KIND(name) ((kind_set)1 << DETENT_MESSAGE_##name)

void inbox_free(inbox *box);

// Returns how many old items were dropped to make room.
size_t inbox_keep(inbox *box, const detent_message *message, const uint8_t *bytes, size_t size);

// These remove the oldest item that fits, for the caller to free, or return NULL.
inbox_item *inbox_take_any(inbox *box);
inbox_item *inbox_take(inbox *box, detent_request request, kind_set kinds);
