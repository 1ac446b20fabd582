#include "tiled_xml.h"

#include "alloc.h"

#include <expat.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

typedef enum {
    LISTED, // an object in the parent's list `key`
    LAYER,  // the same, in "layers", with `key` as its type
    SINGLE, // the parent's object `key`
    MERGED, // its attributes and children are the parent's own
    CELL,   // one more number in the parent's text
} placement;

// The first row that fits an element applies. Other elements are skipped, with all that is in them.
static const struct element_rule {
    const char *parent; // or NULL for any
    const char *element;
    placement how;
    const char *key;
    const char *text_key; // where its text goes, if it has any
} rules[] = {
    {"data", "tile", CELL, NULL, NULL},
    {"chunk", "tile", CELL, NULL, NULL},
    {"map", "tileset", LISTED, "tilesets", NULL},
    {"template", "tileset", SINGLE, "tileset", NULL},
    {"template", "object", SINGLE, "object", NULL},
    {"tileset", "tile", LISTED, "tiles", NULL},
    {"tileset", "tileoffset", SINGLE, "tileoffset", NULL},
    {"tileset", "image", SINGLE, "image", NULL},
    {"tile", "image", SINGLE, "image", NULL},
    {"tile", "objectgroup", SINGLE, "objectgroup", NULL},
    {NULL, "layer", LAYER, "tilelayer", NULL},
    {NULL, "objectgroup", LAYER, "objectgroup", NULL},
    {NULL, "group", LAYER, "group", NULL},
    {"layer", "data", MERGED, NULL, "data"},
    {"data", "chunk", LISTED, "chunks", "data"},
    {"objectgroup", "object", LISTED, "objects", NULL},
    {"object", "ellipse", SINGLE, "ellipse", NULL},
    {"object", "capsule", SINGLE, "capsule", NULL},
    {"object", "point", SINGLE, "point", NULL},
    {"object", "polygon", SINGLE, "polygon", NULL},
    {"object", "polyline", SINGLE, "polyline", NULL},
    {"object", "text", SINGLE, "text", NULL},
    {NULL, "properties", MERGED, NULL, NULL},
    {"properties", "property", LISTED, "properties", "text"},
};

typedef struct {
    char name[16];
    json_t *json; // borrowed from the root. NULL if the element is skipped.
    const char *text_key;
    buffer text;
} element;

typedef struct {
    XML_Parser parser;
    json_t *root;
    element open[MAX_DEPTH];
    size_t depth;
    bool too_deep;
} xml_reader;

static const struct element_rule *find_rule(const char *parent, const char *name) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].element, name) == 0 && (!rules[i].parent || strcmp(rules[i].parent, parent) == 0))
            return &rules[i];
    }
    return NULL;
}

static json_t *add_to_list(json_t *parent, const char *key) {
    if (!json_is_array(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_array());
    json_t *item = json_object();
    json_array_append_new(json_object_get(parent, key), item);
    return item;
}

static void add_cell(buffer *text, const XML_Char **attributes) {
    while (*attributes && strcmp(*attributes, "gid") != 0)
        attributes += 2;
    buffer_append_text(text, *attributes ? attributes[1] : "0");
    buffer_append_text(text, ",");
}

// Returns the object that takes the element's attributes and children.
static json_t *place_element(element *parent, const struct element_rule *rule, const XML_Char **attributes) {
    switch (rule->how) {
    case LISTED:
        return add_to_list(parent->json, rule->key);
    case LAYER:
        return add_to_list(parent->json, "layers");
    case SINGLE:
        json_object_set_new(parent->json, rule->key, json_object());
        return json_object_get(parent->json, rule->key);
    case MERGED:
        return parent->json;
    case CELL:
        add_cell(&parent->text, attributes);
    }
    return NULL;
}

static void start_element(void *data, const XML_Char *name, const XML_Char **attributes) {
    xml_reader *in = data;
    in->too_deep |= in->depth == MAX_DEPTH;
    if (in->too_deep) {
        XML_StopParser(in->parser, XML_FALSE);
        return;
    }
    element *self = &in->open[in->depth++];
    *self = (element){0};
    snprintf(self->name, sizeof self->name, "%s", name);
    const char *type = NULL;
    const struct element_rule *rule;
    if (self == in->open) {
        self->json = in->root;
        type = name;
    } else if (self[-1].json && (rule = find_rule(self[-1].name, name))) {
        self->json = place_element(&self[-1], rule, attributes);
        self->text_key = rule->text_key;
        type = rule->how == LAYER ? rule->key : NULL;
    }
    for (; self->json && *attributes; attributes += 2)
        json_object_set_new(self->json, attributes[0], json_string(attributes[1]));
    if (type)
        json_object_set_new(self->json, "type", json_string(type));
}

static void add_text(void *data, const XML_Char *text, int size) {
    xml_reader *in = data;
    if (in->open[in->depth - 1].text_key)
        buffer_append(&in->open[in->depth - 1].text, text, (size_t)size);
}

static void end_element(void *data, const XML_Char *name) {
    (void)name;
    xml_reader *in = data;
    if (in->too_deep)
        return;
    element *self = &in->open[--in->depth];
    if (self->text.size > 0)
        json_object_set_new(self->json, self->text_key,
                            json_stringn((const char *)self->text.data, self->text.size));
    buffer_free(&self->text);
}

json_t *tiled_xml_read(document *file, fault *why) {
    // A document is UTF-8 by now, whatever its declaration says.
    xml_reader in = {.parser = XML_ParserCreate("UTF-8"), .root = json_object()};
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, start_element, end_element);
    XML_SetCharacterDataHandler(in.parser, add_text);
    const char *text = (const char *)file->text.data + file->next;
    if (XML_Parse(in.parser, text, (int)(file->text.size - file->next), XML_TRUE) != XML_STATUS_OK) {
        XML_Index place = XML_GetCurrentByteIndex(in.parser);
        file->start = file->next + (size_t)(place > 0 ? place : 0);
        fault_invalid(why, "", "invalid XML: %s",
                      in.too_deep ? "elements are nested too deeply"
                                  : XML_ErrorString(XML_GetErrorCode(in.parser)));
        json_decref(in.root);
        in.root = NULL;
    }
    while (in.depth > 0)
        buffer_free(&in.open[--in.depth].text);
    XML_ParserFree(in.parser);
    return in.root;
}
