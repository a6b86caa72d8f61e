/* Builds trees from libyaml's events. */
#include <yaml.h>

#include "world/base/json.h"
#include "world/base/utf8.h"
#include "world/import/unity/yaml.h"

enum { DEPTH_MAX = 100, PROGRESS_BYTES = 1 << 20 };

typedef struct parse {
    const ll__yaml_source *source;
    yaml_parser_t parser;
    yaml_event_t event;
    LL_VEC(ll__yaml) open; /* The items of the containers that have not ended yet. */
    bool has_hashes;
    ll_error *error;
} parse;

static bool fail_at(parse *work, yaml_mark_t mark, const char *what, const char *detail) {
    ll_fail(work->error, LL_ERROR_SYNTAX, "%s%s", what, detail);
    work->error->line = (uint32_t)mark.line + 1;
    work->error->column = (uint32_t)mark.column + 1;
    return false;
}

static bool advance(parse *work) {
    yaml_event_delete(&work->event);
    const yaml_parser_t *parser = &work->parser;
    if (yaml_parser_parse(&work->parser, &work->event)) return true;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error != YAML_READER_ERROR)
        return fail_at(work, parser->problem_mark, "this is not valid YAML: ", problem);

    const ll_text *text = work->source->text;
    size_t offset = parser->problem_offset < text->size ? parser->problem_offset : text->size;
    fail_at(work, (yaml_mark_t){0}, "this is not UTF-8 text: ", problem);
    ll_json_advance(text->data, text->data + offset, &work->error->line, &work->error->column);
    return false;
}

static const char *keep_scalar(const parse *work) {
    const yaml_event_t *event = &work->event;
    char *text =
        ll_arena_copy(work->source->arena, event->data.scalar.value, event->data.scalar.length + 1);
    char *out = work->has_hashes ? strstr(text, LL__YAML_HASH) : NULL;
    for (const char *at = out; at && *at; out++) {
        bool is_hash = strncmp(at, LL__YAML_HASH, strlen(LL__YAML_HASH)) == 0;
        *out = (char)(is_hash ? '#' : *at);
        at += is_hash ? strlen(LL__YAML_HASH) : 1;
    }
    if (out) *out = '\0';
    return text;
}

/* Makes a map with a fileID a link. */
static bool read_link(parse *work, ll__yaml *map, yaml_mark_t start) {
    const ll__yaml *id = map->count <= 3 ? ll__yaml_get(map, "fileID") : NULL;
    const ll__yaml *guid = id ? ll__yaml_get(map, "guid") : NULL;
    if (!id || (map->count > 1 && !guid)) return true;
    ll__yaml_link *link = ll_arena_alloc(work->source->arena, sizeof *link);
    link->origin = work->source->origin;
    if (!ll__yaml_integer(ll__yaml_text(id), &link->id))
        return fail_at(work, start, "expected a 64-bit fileID, got ", ll__yaml_text(id));
    const char *digits = ll__yaml_text(guid);
    for (size_t i = 0; i < LL__UNITY_GUID_DIGITS && digits[i]; i++)
        link->guid[i] = ll_ascii_lower(digits[i]);
    if (!link->guid[strspn(link->guid, "0")]) link->guid[0] = '\0';
    *map = (ll__yaml){.kind = LL__YAML_LINK, .link = link, .line = map->line};
    return true;
}

static bool read_node(parse *work, ll__yaml *node, uint32_t depth);

static bool read_container(parse *work, ll__yaml *node, uint32_t depth) {
    yaml_mark_t start = work->event.start_mark;
    if (depth == DEPTH_MAX) return fail_at(work, start, "values are nested too deep", "");
    uint32_t first = work->open.count;
    while (true) {
        if (!advance(work)) return false;
        yaml_event_type_t type = work->event.type;
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) break;
        const char *key = NULL;
        if (node->kind == LL__YAML_MAP) {
            if (type != YAML_SCALAR_EVENT)
                return fail_at(work, work->event.start_mark, "expected a key", "");
            key = keep_scalar(work);
            if (!advance(work)) return false;
        }
        ll__yaml item;
        if (!read_node(work, &item, depth + 1)) return false;
        item.key = key;
        ll_vec_push(&work->open, item);
    }
    node->count = work->open.count - first;
    work->open.count = first;
    if (node->count == 0) return true;
    node->items = work->open.items + first;
    if (node->kind == LL__YAML_MAP && !read_link(work, node, start)) return false;
    if (node->kind != LL__YAML_LINK)
        node->items = ll_arena_copy(work->source->arena, node->items, node->count * sizeof *node);
    return true;
}

/* Starts at the present event. */
static bool read_node(parse *work, ll__yaml *node, uint32_t depth) {
    const yaml_event_t *event = &work->event;
    *node = (ll__yaml){.line = (uint32_t)event->start_mark.line + 1};
    if (event->type == YAML_ALIAS_EVENT)
        return fail_at(work, event->start_mark, "Unity's files have no aliases", "");
    if (event->type != YAML_SCALAR_EVENT) {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? LL__YAML_MAP : LL__YAML_LIST;
        return read_container(work, node, depth);
    }
    node->kind = LL__YAML_SCALAR;
    node->text = keep_scalar(work);
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return true;
}

static bool read_document(parse *work, ll__yaml_document *document) {
    ll__yaml root;
    if (!advance(work)) return false;
    if (work->event.type != YAML_DOCUMENT_START_EVENT || work->event.data.document_start.implicit)
        return fail_at(work, work->event.start_mark,
                       "expected an object's header, such as `--- !u!1 &123`", "");
    if (!advance(work) || !read_node(work, &root, 0)) return false;
    if (root.kind != LL__YAML_MAP || root.count != 1)
        return fail_at(work, (yaml_mark_t){.line = document->line - 1},
                       "expected one class after this header, such as `GameObject:`, with its "
                       "fields indented below it",
                       "");
    document->body = root.items[0];
    return advance(work);
}

bool ll__yaml_parse(const ll__yaml_source *source, ll__yaml_documents *documents, ll_error *error) {
    if (!ll__yaml_prepare(source->text, documents, error)) return false;
    parse work = {.source = source, .error = error};
    work.has_hashes = strstr(source->text->data, LL__YAML_HASH) != NULL;
    if (!yaml_parser_initialize(&work.parser))
        return ll_fail(error, LL_ERROR_LIMIT, "there is no memory to read it with");
    yaml_parser_set_input_string(&work.parser, (const unsigned char *)source->text->data,
                                 source->text->size);
    bool read = advance(&work);
    for (size_t i = 0, told = 0; read && i < documents->count; i++) {
        read = read_document(&work, &documents->items[i]);
        if (work.parser.offset - told < PROGRESS_BYTES) continue;
        told = work.parser.offset;
        source->progress(source, told);
    }
    read = read && advance(&work);
    yaml_event_delete(&work.event);
    yaml_parser_delete(&work.parser);
    ll_vec_free(&work.open);
    return read;
}
