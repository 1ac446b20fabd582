#include "spelling.h"

#include <stdio.h>
#include <string.h>

// These ignore the locale, which belongs to whichever program links libdetent.
static char lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static char upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static spelling camel_case(const char *name) {
    spelling result = {0};
    size_t length = 0;
    for (size_t i = 0; name[i] && length + 1 < sizeof result.text; i++) {
        if (name[i] != '_')
            result.text[length++] = (char)(i > 0 && name[i - 1] == '_' ? upper(name[i]) : lower(name[i]));
    }
    return result;
}

static bool is_separator(char c) {
    return c == '_' || c == '-';
}

static spelling folded(const char *name) {
    spelling result = {0};
    for (size_t length = 0; *name && length + 1 < sizeof result.text; name++) {
        if (!is_separator(*name))
            result.text[length++] = lower(*name);
    }
    return result;
}

spelling spelling_of_field(const ProtobufCFieldDescriptor *field) {
    return camel_case(field->name);
}

spelling spelling_of_value(const ProtobufCEnumDescriptor *type, const ProtobufCEnumValue *value) {
    const char *name = value->name;
    for (size_t letters = strlen(type->short_name); letters > 0; name++)
        letters -= *name != '_';
    return camel_case(name + 1);
}

bool spelling_matches(const char *typed, const char *name) {
    for (;; typed++, name++) {
        while (is_separator(*typed))
            typed++;
        while (is_separator(*name))
            name++;
        if (!*name || lower(*typed) != lower(*name))
            return *typed == *name;
    }
}

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

// Levenshtein's distance.
static unsigned edit_distance(spelling a, spelling b) {
    unsigned row[sizeof b.text];
    for (unsigned j = 0; j < sizeof b.text; j++)
        row[j] = j;
    for (unsigned i = 0; a.text[i]; i++) {
        unsigned diagonal = row[0]++;
        for (unsigned j = 0; b.text[j]; j++) {
            unsigned replaced = diagonal + (a.text[i] != b.text[j]);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], row[j + 1]) + 1);
        }
    }
    return row[strlen(b.text)];
}

void spelling_consider(spelling_guess *guess, const char *name) {
    const unsigned furthest = 2;
    spelling typed = folded(guess->typed), known = folded(name);
    if (strlen(typed.text) > strlen(known.text) + furthest)
        return;
    unsigned distance = edit_distance(typed, known);
    bool near = distance <= furthest && 2 * (size_t)distance <= strlen(name);
    if (near && (!guess->best.text[0] || distance < guess->distance)) {
        snprintf(guess->best.text, sizeof guess->best.text, "%s", name);
        guess->distance = distance;
    }
}

bool spelling_refuse(const spelling_guess *guess, pb_error_code code, const char *path, const char *noun,
                     fault *why) {
    fault_set(why, code, path, "there is no %s named \"%.64s\"", noun, guess->typed);
    if (guess->best.text[0])
        fault_set(why, code, path, "%s; did you mean \"%s\"?", why->message, guess->best.text);
    return false;
}
