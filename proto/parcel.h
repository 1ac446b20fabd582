// Bytes that several owners share, on any threads. They may change only while there is one owner.

#pragma once

#include "buffer.h"

#include <stdatomic.h>

typedef struct {
    atomic_uint owners;
    buffer bytes;
} parcel;

parcel *parcel_retain(parcel *self);
void parcel_release(parcel *self); // which may be null

// Makes `*slot`, which may be null, an empty parcel that nobody else has. Returns its bytes.
buffer *parcel_renew(parcel **slot);
