#include "properties.h"

#include "sorted.h"
#include "state.h"
#include "text.h"

enum { OVERHEAD = 16 }; // bytes that a property counts as, beside its name and its text

static bool is_empty(const pb_property_value *value) {
    return !value || value->kind_case == PB_PROPERTY_VALUE_KIND_NOT_SET;
}

static const char *text_of(const pb_property_value *value) {
    return !is_empty(value) && value->kind_case == PB_PROPERTY_VALUE_KIND_TEXT ? value->text : "";
}

static double number_of(const pb_property_value *value) {
    return value->kind_case == PB_PROPERTY_VALUE_KIND_NUMBER
               ? value->number
               : value->kind_case == PB_PROPERTY_VALUE_KIND_BOOLEAN && value->boolean;
}

static bool are_equal(const pb_property_value *a, const pb_property_value *b) {
    return a->kind_case == b->kind_case && number_of(a) == number_of(b) &&
           strcmp(text_of(a), text_of(b)) == 0;
}

static size_t size_of(const char *name, const pb_property_value *value) {
    return is_empty(value) ? 0 : OVERHEAD + strlen(name) + strlen(text_of(value));
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    do
        hash = state_hash_word(hash, (uint8_t)*text);
    while (*text++);
    return hash;
}

static uint64_t hash_of(const sim_properties *list, const sim_property *property) {
    double number = number_of(&property->value);
    uint32_t words[5] = {[2] = list->body, property->value.kind_case, property->audience};
    memcpy(words, &number, sizeof number);
    uint64_t hash = hash_text(hash_text(0, property->name), text_of(&property->value));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = state_hash_word(hash, words[i]);
    return hash;
}

static int compare_with_property(const void *name, const void *property) {
    return strcmp(name, ((const sim_property *)property)->name);
}

static int compare_entries(const void *a, const void *b) {
    return strcmp((*(pb_property_value_entry *const *)a)->key, (*(pb_property_value_entry *const *)b)->key);
}

static bool check_entry(const pb_property_value_entry *entry, fault *why) {
    if (!entry->key[0] || strlen(entry->key) > MAX_PROPERTY_NAME || !text_is_printable(entry->key))
        return fault_invalid(why, "",
                             "a name must have 1 to %d bytes and no control characters, got \"%.70s\"",
                             MAX_PROPERTY_NAME, entry->key);
    return strlen(text_of(entry->value)) <= MAX_PROPERTY_TEXT ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, entry->key, "must be at most %d bytes long, got %zu",
                     MAX_PROPERTY_TEXT, strlen(text_of(entry->value)));
}

static bool check_count(size_t count, size_t most, const char *path, fault *why) {
    return count <= most ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, path, "%s has at most %zu properties",
                     most == MAX_BODY_PROPERTIES ? "a body" : "the world", most);
}

// One command may remove all that there are and set as many.
bool properties_check(property_edits edits, size_t most, const char *path, fault *why) {
    const pb_property_value_entry *sorted[2 * MAX_WORLD_PROPERTIES];
    size_t values = 0;
    if (!check_count((edits.count + 1) / 2, most, path, why))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        if (!check_entry(sorted[i] = edits.entries[i], why))
            return fault_within(why, "%s", path);
        values += !is_empty(sorted[i]->value);
    }
    qsort(sorted, edits.count, sizeof(void *), compare_entries);
    for (size_t i = 1; i < edits.count; i++) {
        if (compare_entries(&sorted[i - 1], &sorted[i]) == 0)
            return fault_invalid(why, path, "\"%s\" is given twice", sorted[i]->key);
    }
    return check_count(values, most, path, why);
}

bool properties_check_room(const property_totals *totals, const sim_properties *list, property_edits edits,
                           size_t most, const char *path, fault *why) {
    size_t count = list->list.count, bytes = totals->bytes;
    for (size_t i = 0, place; i < edits.count; i++) {
        const pb_property_value_entry *entry = edits.entries[i];
        bool known = ARRAY_SEARCH(&list->list, entry->key, compare_with_property, &place);
        count = count + !is_empty(entry->value) - known;
        bytes += size_of(entry->key, entry->value) -
                 size_of(entry->key, known ? &list->list.items[place].value : NULL);
    }
    return check_count(count, most, path, why) &&
           (bytes <= MAX_PROPERTY_BYTES ||
            fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, path, "a world holds at most %d MiB of properties",
                      MAX_PROPERTY_BYTES >> 20));
}

static pb_property_value own_copy(const pb_property_value *value) {
    pb_property_value copy = *value;
    if (value->kind_case == PB_PROPERTY_VALUE_KIND_TEXT)
        copy.text = alloc_string(value->text);
    return copy;
}

static void drop_value(property_totals *totals, const sim_properties *list, sim_property *property) {
    if (totals) {
        totals->hash -= hash_of(list, property);
        totals->bytes -= size_of(property->name, &property->value);
    }
    if (property->value.kind_case == PB_PROPERTY_VALUE_KIND_TEXT)
        free(property->value.text);
}

static void edit(property_totals *totals, sim_properties *list, const pb_property_value_entry *entry,
                 const pb_audience *audience) {
    size_t place;
    bool known = ARRAY_SEARCH(&list->list, entry->key, compare_with_property, &place),
         empty = is_empty(entry->value);
    if (!known && empty)
        return;
    if (!known)
        *ARRAY_INSERT(&list->list, place) = (sim_property){.name = alloc_string(entry->key)};
    sim_property *property = &list->list.items[place];
    if (known && !empty && are_equal(&property->value, entry->value) &&
        (!audience || *audience == property->audience))
        return;
    list->version = ++totals->version;
    if (known)
        drop_value(totals, list, property);
    if (empty) {
        free(property->name);
        ARRAY_REMOVE(&list->list, place);
        return;
    }
    *property = (sim_property){property->name, own_copy(entry->value),
                               audience ? *audience : property->audience, list->version};
    totals->restricted |= property->audience != PB_AUDIENCE_EVERYONE;
    totals->hash += hash_of(list, property);
    totals->bytes += size_of(property->name, &property->value);
}

void properties_edit(property_totals *totals, sim_properties *list, property_edits edits,
                     const pb_audience *audience) {
    for (size_t i = 0; i < edits.count; i++)
        edit(totals, list, edits.entries[i], audience);
}

sim_properties properties_copy(const sim_properties *list) {
    sim_properties copy = {.body = list->body, .version = list->version};
    for (const sim_property *each = list->list.items; copy.list.count < list->list.count; each++)
        *ARRAY_PUSH(&copy.list) =
            (sim_property){alloc_string(each->name), own_copy(&each->value), each->audience, each->version};
    return copy;
}

void properties_free(property_totals *totals, sim_properties *list) {
    for (size_t i = 0; i < list->list.count; i++) {
        drop_value(totals, list, &list->list.items[i]);
        free(list->list.items[i].name);
    }
    free(list->list.items);
}

pb_saved_property **properties_save(const sim_properties *list, size_t *count, arena *memory) {
    *count = list->list.count;
    pb_saved_property **out = *count ? arena_alloc(memory, *count * sizeof *out) : NULL;
    for (size_t i = 0; i < *count; i++) {
        const sim_property *each = &list->list.items[i];
        out[i] = message_create(&pb_saved_property_descriptor, memory);
        out[i]->name = arena_copy(memory, each->name, strlen(each->name) + 1);
        out[i]->audience = each->audience;
        out[i]->value = arena_copy(memory, &each->value, sizeof each->value);
        if (each->value.kind_case == PB_PROPERTY_VALUE_KIND_TEXT)
            out[i]->value->text = arena_copy(memory, each->value.text, strlen(each->value.text) + 1);
    }
    return out;
}

bool properties_restore(property_totals *totals, sim_properties *list, pb_saved_property *const *saved,
                        size_t count, size_t most, fault *why) {
    for (size_t i = 0; i < count; i++) {
        pb_property_value_entry *entry =
            PB_NEW(property_value_entry, .key = saved[i]->name, .value = saved[i]->value);
        property_edits one = {&entry, 1};
        if (!properties_check(one, most, "properties", why) ||
            !properties_check_room(totals, list, one, most, "properties", why))
            return false;
        properties_edit(totals, list, one, &saved[i]->audience);
    }
    return true;
}
