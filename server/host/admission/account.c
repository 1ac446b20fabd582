#include "account.h"

enum {
    MESSAGE_BURST_MS = 10000, // A stalled network delivers what was sent over this long all at once.
    EVENT_BURST_MS = 2000,
    EVENT_BURST = 4 << 10, // bytes
    MINUTE_MS = 60000,
};

// The bucket holds `size`, and takes `refill_ms` to fill. Another loop's clock may be a little ahead.
static bool spend(token_bucket *bucket, double cost, double size, double refill_ms, uint64_t now) {
    if (now > bucket->at) {
        double earned = (double)(now - bucket->at) * size / refill_ms;
        *bucket = (token_bucket){bucket->spent > earned ? bucket->spent - earned : 0, now};
    }
    if (bucket->spent + cost > size)
        return false;
    bucket->spent += cost;
    return true;
}

bool account_charge_messages(account *self, unsigned count, uint32_t per_second, uint64_t now) {
    pthread_mutex_lock(&self->lock);
    bool paid = spend(&self->messages, count, per_second * (MESSAGE_BURST_MS / 1e3), MESSAGE_BURST_MS, now);
    pthread_mutex_unlock(&self->lock);
    return paid;
}

bool account_charge_events(account *self, pb_topic topic, size_t bytes, uint64_t now) {
    token_bucket *bucket = topic == PB_TOPIC_PLAYERS ? &self->player_events : &self->message_events;
    pthread_mutex_lock(&self->lock);
    bool paid = spend(bucket, (double)bytes, EVENT_BURST, EVENT_BURST_MS, now);
    pthread_mutex_unlock(&self->lock);
    return paid;
}

bool account_charge_seat(account *self, uint32_t seat, uint32_t per_minute, uint64_t now) {
    pthread_mutex_lock(&self->lock);
    bool paid =
        !self->seat || self->seat == seat || spend(&self->seat_changes, 1, per_minute, MINUTE_MS, now);
    self->seat = paid ? seat : self->seat;
    pthread_mutex_unlock(&self->lock);
    return paid;
}
