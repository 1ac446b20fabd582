// What a string pattern costs. Lua's matcher cannot be interrupted, and can backtrack for years. So this one,
// which finds nothing but can stop, takes the same path first.

#include "sandbox.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 200 }; // Lua refuses to go deeper.

typedef struct {
    const char *text, *text_end, *pattern_end;
    int64_t steps_left;
    bool unsure; // A capture has had to match, so no match is known to be the last try.
} dry_run;

static bool is_in_class(unsigned char c, unsigned char class) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *letter = isalpha(class) ? strchr(letters, tolower(class)) : NULL;
    return letter ? !tests[letter - letters](c) == !islower(class) : c == class;
}

// Returns the end of the character, class or set at `item`. That is beyond the pattern if it is unfinished.
static const char *pass_item(const char *item, const char *end) {
    if (*item != '[')
        return item + 1 + (*item == '%');
    for (item += item[1] == '^' ? 2 : 1; item < end;) {
        item += 1 + (*item == '%' && item + 1 < end);
        if (item < end && *item == ']')
            break;
    }
    return item + 1;
}

static bool fits(dry_run *self, char character, const char *item, const char *end) {
    const unsigned char c = (unsigned char)character, *at = (const unsigned char *)item + 1;
    self->steps_left -= 1 + (end - item) / 4;
    if (*item != '[')
        return *item == '%' ? is_in_class(c, *at) : *item == '.' || *item == character;
    bool negated = *at == '^', found = false;
    for (at += negated; (const char *)at < end - 1 && !found; at++) {
        if (*at == '%') {
            found = is_in_class(c, *++at);
        } else if (at[1] == '-' && (const char *)at + 2 < end - 1) {
            found = at[0] <= c && c <= at[2];
            at += 2;
        } else {
            found = *at == c;
        }
    }
    return found != negated;
}

static const char *pass_balanced(dry_run *self, const char *at, char open, char close) {
    if (at == self->text_end || *at != open)
        return NULL;
    for (int depth = 1; ++at < self->text_end; self->steps_left--) {
        depth += *at == close ? -1 : *at == open;
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

static const char *walk(dry_run *self, const char *at, const char *item, int depth);

// For an item that fits at `at`, and whose `end` has one of * + - and ?.
static const char *walk_repeats(dry_run *self, const char *at, const char *item, const char *end, int depth) {
    const char *found = NULL, *last = at + 1;
    if (*end == '-') {
        while (!(found = walk(self, at, end + 1, depth)) && at < self->text_end && fits(self, *at, item, end))
            at++;
        return found;
    }
    while (*end != '?' && last < self->text_end && self->steps_left >= 0 && fits(self, *last, item, end))
        last++;
    for (ptrdiff_t count = last - at; !found && count >= (*end == '+'); count--)
        found = walk(self, at + count, end + 1, depth);
    return found;
}

// Returns the end of the match, or NULL. Whatever would stop Lua's matcher, or the budget, counts as a match.
static const char *walk(dry_run *self, const char *at, const char *item, int depth) {
    while (at && item < self->pattern_end) {
        bool escaped = *item == '%', frontier = escaped && item[1] == 'f';
        const char *end =
            escaped && item[1] == 'b' ? item + 4 : pass_item(frontier ? item + 2 : item, self->pattern_end);
        if (--self->steps_left < 0 || depth > MAX_DEPTH || end > self->pattern_end)
            return at;
        if (*item == '$' && end == self->pattern_end) {
            at = at == self->text_end ? at : NULL;
        } else if (escaped && item[1] == 'b') {
            at = pass_balanced(self, at, item[2], item[3]);
        } else if (frontier) {
            bool before = fits(self, (char)(at == self->text ? '\0' : at[-1]), item + 2, end);
            at = !before && fits(self, *at, item + 2, end) ? at : NULL;
        } else if (escaped && isdigit((unsigned char)item[1])) {
            self->unsure = true;
        } else if (*item != '(' && *item != ')') {
            bool repeats = *end && strchr("*+-?", *end);
            bool fit = at < self->text_end && fits(self, *at, item, end);
            if (fit && repeats)
                return walk_repeats(self, at, item, end, depth + 1);
            at = fit ? at + 1 : repeats && *end != '+' ? at : NULL;
            end += repeats;
        }
        item = end;
    }
    return self->unsure && self->steps_left >= 0 ? NULL : at;
}

void patterns_charge(lua_State *lua, lua_Integer first, pattern_use use) {
    size_t length, pattern_length;
    const char *text = luaL_checklstring(lua, 1, &length),
               *pattern = luaL_checklstring(lua, 2, &pattern_length);
    bool anchored = *pattern == '^' && use != PATTERN_ITERATES;
    int64_t steps = sandbox_in(lua)->left;
    dry_run self = {text, text + length, pattern + pattern_length, steps, false};
    first = first < 0 ? first + (lua_Integer)length + 1 : first;
    for (size_t start = first > 0 ? (size_t)first - 1 : 0; start <= length && --self.steps_left >= 0;) {
        const char *end = walk(&self, text + start, pattern + anchored, 0);
        if (anchored || (end && use == PATTERN_FINDS_ONE))
            break;
        start = end && end > text + start ? (size_t)(end - text) : start + 1;
    }
    interpreter_charge(lua, (double)(steps - self.steps_left));
}
