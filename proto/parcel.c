#include "parcel.h"

#include "alloc.h"

parcel *parcel_retain(parcel *self) {
    self->owners++;
    return self;
}

void parcel_release(parcel *self) {
    if (!self || --self->owners > 0)
        return;
    buffer_free(&self->bytes);
    free(self);
}

buffer *parcel_renew(parcel **slot) {
    if (!*slot || (*slot)->owners > 1) {
        parcel_release(*slot);
        *slot = alloc(sizeof **slot);
        atomic_init(&(*slot)->owners, 1);
    }
    (*slot)->bytes.size = 0;
    return &(*slot)->bytes;
}
