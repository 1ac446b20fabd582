#include "document.h"

#include "json_map.h"
#include "spelling.h"
#include "text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { MAX_FILE_SIZE = 256 << 20, READ_SIZE = 64 << 10 };

static const char *text_at(const document *file, size_t offset) {
    return (const char *)file->text.data + offset;
}

// JSON begins with an ASCII character, so without a mark the zero byte beside it shows the order.
static const char *wide_encoding(const buffer *text) {
    if (text->size < 2)
        return NULL;
    uint8_t first = text->data[0], second = text->data[1];
    if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0))
        return "UTF-16LE";
    if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0))
        return "UTF-16BE";
    return NULL;
}

static bool convert_to_utf8(buffer *text, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    buffer converted = {0};
    size_t left = text->size, room = 2 * text->size;
    char *in = (char *)text->data, *out = (char *)buffer_reserve(&converted, room);
    bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    converted.size = 2 * text->size - room;
    buffer_free(text);
    *text = converted;
    return whole;
}

bool document_open_bytes(document *file, const char *path, size_t most, buffer *bytes, fault *why) {
    bool is_stdin = strcmp(path, "-") == 0;
    *file = (document){.name = is_stdin ? "standard input" : path};
    FILE *in = is_stdin ? stdin : fopen(path, "rb");
    if (!in)
        return fault_invalid(why, "", "%s", strerror(errno));

    while (!feof(in) && !ferror(in) && bytes->size <= most)
        bytes->size += fread(buffer_reserve(bytes, READ_SIZE), 1, READ_SIZE, in);
    bool ok = (!ferror(in) || fault_invalid(why, "", "%s", strerror(errno))) &&
              (bytes->size <= most || fault_invalid(why, "", "is larger than %zu MiB", most >> 20));
    if (!is_stdin)
        fclose(in);
    return ok;
}

bool document_open(document *file, const char *path, fault *why) {
    buffer text = {0};
    bool ok = document_open_bytes(file, path, MAX_FILE_SIZE, &text, why);
    const char *encoding = wide_encoding(&text);
    if (ok && encoding && !convert_to_utf8(&text, encoding))
        ok = fault_invalid(why, "", "is neither UTF-8 nor UTF-16 text");
    if (ok)
        document_open_text(file, file->name, (const char *)text.data, text.size);
    buffer_free(&text);
    return ok;
}

void document_open_text(document *file, const char *name, const char *text, size_t size) {
    *file = (document){.name = name};
    buffer_append(&file->text, text, size);
    *buffer_reserve(&file->text, 1) = '\0';
}

void document_close(document *file) {
    buffer_free(&file->text);
}

// Files that were joined end to end have a byte-order mark at each join.
static size_t skip_space(const document *file, size_t offset) {
    for (;;) {
        offset += strspn(text_at(file, offset), " \t\r\n");
        if (strncmp(text_at(file, offset), "\xef\xbb\xbf", 3) != 0)
            return offset;
        offset += 3;
    }
}

bool document_at_end(document *file) {
    file->next = skip_space(file, file->next);
    return file->next == file->text.size;
}

// Parses the value at `*offset`, and moves that past it or to the error.
static json_t *parse(const document *file, size_t *offset, json_error_t *error) {
    size_t flags =
        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
    json_t *json = json_loadb(text_at(file, *offset), file->text.size - *offset, flags, error);
    *offset += (size_t)error->position;
    return json;
}

static void describe_syntax_error(const document *file, const json_error_t *error, fault *why) {
    const char *hint = "";
    char last = *text_at(file, file->start);
    size_t before = file->start;
    while (before > 0 && strchr(" \t\r\n", *text_at(file, --before))) {
    }
    if (last == '/' || last == '#')
        hint = " (JSON has no comments)";
    else if ((last == '}' || last == ']') && *text_at(file, before) == ',')
        hint = " (remove the comma before it)";
    else if (json_error_code(error) == json_error_invalid_utf8)
        hint = " (save the file as UTF-8)";
    bool has_nul = json_error_code(error) == json_error_null_character;
    fault_invalid(why, "", "invalid JSON: %s%s", has_nul ? "text cannot hold \\u0000" : error->text, hint);
}

static json_t *read_value(document *file, fault *why) {
    bool empty = document_at_end(file);
    file->start = file->next;
    if (empty) {
        fault_invalid(why, "", "is empty; expected a JSON object");
        return NULL;
    }
    json_error_t error;
    json_t *json = parse(file, &file->next, &error);
    if (!json) {
        file->start = file->next - (file->next > file->start);
        describe_syntax_error(file, &error, why);
    }
    return json;
}

static bool check_end(document *file, fault *why) {
    if (document_at_end(file))
        return true;
    file->start = file->next;
    return fault_invalid(why, "", "invalid JSON: there is more text after the object's closing brace");
}

void *document_read_next(document *file, const ProtobufCMessageDescriptor *type, arena *memory, fault *why) {
    json_t *json = read_value(file, why);
    void *message = json ? json_map_read(type, json, memory, why) : NULL;
    json_decref(json);
    return message;
}

void *document_read_only(document *file, const ProtobufCMessageDescriptor *type, arena *memory, fault *why) {
    void *message = document_read_next(file, type, memory, why);
    return message && check_end(file, why) ? message : NULL;
}

json_t *document_read_json(document *file, fault *why) {
    json_t *json = read_value(file, why);
    if (!json || check_end(file, why))
        return json;
    json_decref(json);
    return NULL;
}

bool document_read_rules(const document *file, pb_rules *rules, arena *memory, fault *why) {
    if (rules->source[0] || !rules->file[0])
        return true;
    const char *folder = file && rules->file[0] != '/' ? file->name : "", *slash = strrchr(folder, '/');
    buffer path = {0};
    buffer_print(&path, "%.*s%s%c", slash ? (int)(slash + 1 - folder) : 0, folder, rules->file, '\0');
    document lua;
    bool ok = document_open(&lua, (const char *)path.data, why);
    if (ok && (strlen(text_at(&lua, 0)) != lua.text.size || !text_is_utf8(text_at(&lua, 0))))
        ok = fault_invalid(why, "", "is not UTF-8 text");
    if (ok) // An empty `source` would say that the file has not been read.
        rules->source = lua.text.size ? arena_copy(memory, lua.text.data, lua.text.size + 1)
                                      : arena_copy(memory, "\n", 2);
    else
        fault_invalid(why, "file", "%s: %s", path.data, fault_describe(why).text);
    document_close(&lua);
    buffer_free(&path);
    return ok;
}

// Moves `*offset` past a value and the separator after it. Returns whether it is the string `key`.
static bool pass_value(const document *file, size_t *offset, const char *key) {
    json_error_t error;
    json_t *json = parse(file, offset, &error);
    bool matches = key && json_is_string(json) && spelling_matches(json_string_value(json), key);
    *offset = json ? skip_space(file, *offset) : file->text.size;
    json_decref(json);
    if (*text_at(file, *offset) == ',' || *text_at(file, *offset) == ':')
        *offset = skip_space(file, *offset + 1);
    return matches;
}

// Returns where the field at `path` is, or else the nearest thing around it that the file has.
static size_t locate(const document *file, size_t value, const char *path) {
    size_t place = value;
    while (*path && *text_at(file, value) == (*path == '[' ? '[' : '{')) {
        size_t at = skip_space(file, value + 1);
        size_t length = 1 + strcspn(path + 1, ".[");
        if (*path == '[') {
            for (unsigned long index = strtoul(path + 1, NULL, 10); index > 0; index--)
                pass_value(file, &at, NULL);
            place = at;
        } else {
            spelling key;
            snprintf(key.text, sizeof key.text, "%.*s", (int)length, path);
            size_t member = at;
            for (; *text_at(file, member) == '"' && !pass_value(file, &at, key.text); member = at)
                pass_value(file, &at, NULL);
            if (*text_at(file, member) != '"')
                break;
            place = member;
        }
        value = at;
        path += length + (path[length] == '.');
    }
    return place;
}

document_report document_describe(document *file, size_t start, const fault *why) {
    char place[48] = "";
    if (file->text.data) {
        size_t end = locate(file, start, why->path);
        struct document_place *at = &file->described;
        if (at->offset > end)
            *at = (struct document_place){0};
        for (; at->offset < end; at->offset++) {
            const char *c = text_at(file, at->offset);
            bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
            at->line += ends_line;
            at->column = ends_line ? 0 : at->column + ((*c & 0xc0) != 0x80);
        }
        snprintf(place, sizeof place, ":%zu:%zu", at->line + 1, at->column + 1);
    }
    document_report report;
    snprintf(report.text, sizeof report.text, "%.400s%s: %s", file->name, place, fault_describe(why).text);
    text_make_printable(report.text);
    return report;
}
