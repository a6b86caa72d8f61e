/* A sheet from the TextureImporter in one of Unity's .meta files. */
#include <cjson/cJSON.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "world/features/sprites/sheet.h"

enum { MODE_MULTIPLE = 2, FILTER_POINT = 0 };

/* Each of these takes a NULL node, and finds nothing in it. */

static const char *text_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static size_t pair_count(const yaml_node_t *node) {
    if (!node || node->type != YAML_MAPPING_NODE) return 0;
    return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
}

static yaml_node_t *key_at(yaml_document_t *meta, const yaml_node_t *node, size_t index) {
    return yaml_document_get_node(meta, node->data.mapping.pairs.start[index].key);
}

static yaml_node_t *value_at(yaml_document_t *meta, const yaml_node_t *node, size_t index) {
    return yaml_document_get_node(meta, node->data.mapping.pairs.start[index].value);
}

static yaml_node_t *member(yaml_document_t *meta, const yaml_node_t *node, const char *key) {
    for (size_t i = 0; i < pair_count(node); i++)
        if (strcmp(text_of(key_at(meta, node, i)), key) == 0) return value_at(meta, node, i);
    return NULL;
}

/* NULL past the end. */
static yaml_node_t *item(yaml_document_t *meta, const yaml_node_t *node, ptrdiff_t index) {
    if (!node || node->type != YAML_SEQUENCE_NODE) return NULL;
    const yaml_node_item_t *items = node->data.sequence.items.start;
    return index < node->data.sequence.items.top - items
               ? yaml_document_get_node(meta, items[index])
               : NULL;
}

/* Through cJSON, since strtof goes by the host program's locale. */
static float number(yaml_document_t *meta, const yaml_node_t *node, const char *key, float absent) {
    cJSON *json = cJSON_Parse(text_of(member(meta, node, key)));
    bool given = cJSON_IsNumber(json) && fabs(json->valuedouble) <= FLT_MAX;
    float value = given ? (float)json->valuedouble : absent;
    cJSON_Delete(json);
    return value;
}

static int64_t id_of(const yaml_node_t *node) {
    return strtoll(text_of(node), NULL, 10);
}

/* The pivot that is written counts only if the alignment is none of the nine named ones. */
static ll_vec2 read_pivot(yaml_document_t *meta, const yaml_node_t *owner, const char *key) {
    static const ll_vec2 named[] = {{0.5F, 0.5F}, {0, 1}, {0.5F, 1}, {1, 1}, {0, 0.5F},
                                    {1, 0.5F},    {0, 0}, {0.5F, 0}, {1, 0}};
    uint64_t alignment = (uint64_t)id_of(member(meta, owner, "alignment"));
    if (alignment < sizeof named / sizeof *named) return named[alignment];
    const yaml_node_t *custom = member(meta, owner, key);
    return (ll_vec2){number(meta, custom, "x", 0.5F), number(meta, custom, "y", 0.5F)};
}

/* Unity has kept the ids in three places over the years. */
static int64_t find_id(yaml_document_t *meta, const yaml_node_t *importer,
                       const yaml_node_t *sprite, const char *name) {
    int64_t id = id_of(member(meta, sprite, "internalID"));
    const yaml_node_t *table = id ? NULL : member(meta, importer, "internalIDToNameTable");
    for (ptrdiff_t i = 0; !id && item(meta, table, i); i++) {
        const yaml_node_t *entry = item(meta, table, i);
        if (strcmp(text_of(member(meta, entry, "second")), name) == 0)
            id = id_of(member(meta, member(meta, entry, "first"), "213"));
    }
    table = id ? NULL : member(meta, importer, "fileIDToRecycleName");
    for (size_t i = 0; !id && i < pair_count(table); i++)
        if (strcmp(text_of(value_at(meta, table, i)), name) == 0)
            id = id_of(key_at(meta, table, i));
    return id;
}

/* Unity lets a sprite be empty, and lets its name be long or repeated. One such must not keep a
 * whole scene from opening, and renderers know it by its id. */
static bool add_slice(ll__sheet *sheet, const char *name, const ll__slice *slice, ll_error *error) {
    ll_error ignored;
    if (slice->size.x <= 0 || slice->size.y <= 0 || ll__sheet_add(sheet, name, slice, &ignored))
        return true;
    char numbered[LL__SPRITE_NAME_BYTES_MAX];
    snprintf(numbered, sizeof numbered, "sprite-%u", sheet->slices.count);
    return ll__sheet_add(sheet, numbered, slice, error);
}

static bool read_importer(ll__sheet *sheet, yaml_document_t *meta, ll_error *error) {
    const yaml_node_t *importer =
        member(meta, yaml_document_get_root_node(meta), "TextureImporter");
    float scale = number(meta, importer, "spritePixelsToUnits", 0);
    if (scale > 0) sheet->pixels_per_unit = scale;
    sheet->nearest =
        number(meta, member(meta, importer, "textureSettings"), "filterMode", -1) == FILTER_POINT;
    sheet->pivot = read_pivot(meta, importer, "spritePivot");
    if (id_of(member(meta, importer, "spriteMode")) != MODE_MULTIPLE) return true;

    const yaml_node_t *sprites = member(meta, member(meta, importer, "spriteSheet"), "sprites");
    for (ptrdiff_t i = 0; item(meta, sprites, i); i++) {
        const yaml_node_t *sprite = item(meta, sprites, i);
        const yaml_node_t *rect = member(meta, sprite, "rect");
        const char *name = text_of(member(meta, sprite, "name"));
        ll__slice slice = {
            .unity_id = find_id(meta, importer, sprite, name),
            .corner = {number(meta, rect, "x", 0), number(meta, rect, "y", 0)},
            .size = {number(meta, rect, "width", 0), number(meta, rect, "height", 0)},
            .pivot = read_pivot(meta, sprite, "pivot"),
        };
        if (!add_slice(sheet, name, &slice, error)) return false;
    }
    return true;
}

bool ll__sheet_read_unity(ll__sheet *sheet, const ll_blob *text, ll_error *error) {
    yaml_parser_t parser;
    yaml_document_t meta;
    if (!yaml_parser_initialize(&parser))
        return ll_fail(error, LL_ERROR_LIMIT, "there is no memory to read it with");
    yaml_parser_set_input_string(&parser, ll_blob_data(text), ll_blob_size(text));
    bool read = yaml_parser_load(&parser, &meta);
    if (read) {
        read = read_importer(sheet, &meta, error);
        yaml_document_delete(&meta);
    } else {
        ll_fail(error, LL_ERROR_SYNTAX, "line %zu is not valid YAML: %s",
                parser.problem_mark.line + 1, parser.problem ? parser.problem : "out of memory");
    }
    yaml_parser_delete(&parser);
    return read;
}
