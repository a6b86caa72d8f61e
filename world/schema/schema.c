#include "world/schema/schema.h"

#include <string.h>

#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/schema/field.h"

/* A type with the memory that it points into. */
typedef struct stored_type {
    ll_type type;
    ll_arena arena;
} stored_type;

struct ll_schema {
    ll_pool *pool;
    LL_VEC(stored_type *) types; /* A type's number, less one, is its index. */
    ll_map by_name;
};

static void add_core_types(ll_schema *schema) {
    static const ll_field_desc MEMBER = {.kind = LL_ENTITY};
    static const ll_field_desc GROUP[] = {{.name = "value", .kind = LL_LIST, .of = &MEMBER}, {0}};
    static const ll_field_desc ASSET[] = {{.name = "path", .kind = LL_ASSET}, {0}};
    static const ll_type_desc CORE[] = {
        {.name = "Disabled",
         .flags = LL_TYPE_RUNTIME_ONLY,
         .description = "Hides the entity from systems and queries."},
        {.name = "Prefab",
         .flags = LL_TYPE_RUNTIME_ONLY,
         .description = "Marks a template, which systems and queries do not see."},
        {.name = "LinkedEntityGroup",
         .size = sizeof(ll_list),
         .fields = GROUP,
         .flags = LL_TYPE_RUNTIME_ONLY,
         .description =
             "The entities that are copied, enabled and destroyed with this one, itself first."},
        {.name = "Asset",
         .size = sizeof(void *),
         .fields = ASSET,
         .flags = LL_TYPE_RUNTIME_ONLY,
         .description = "Stands for a file that a converter declared."},
    };
    ll_error unused;
    for (size_t i = 0; i < LL_COUNT(CORE); i++)
        ll_schema_add(schema, &CORE[i], &unused);
}

ll_schema *ll_schema_create(ll_pool *pool) {
    ll_schema *schema = ll_alloc(sizeof *schema);
    schema->pool = pool;
    add_core_types(schema);
    return schema;
}

static void destroy_type(stored_type *stored) {
    ll__field_release(&stored->type.value);
    ll_arena_free(&stored->arena);
    ll_free(stored);
}

void ll_schema_truncate(ll_schema *schema, uint32_t count) {
    while (schema->types.count > count) {
        stored_type *newest = schema->types.items[--schema->types.count];
        ll_map_remove(&schema->by_name, newest->type.name_hash);
        destroy_type(newest);
    }
}

void ll_schema_destroy(ll_schema *schema) {
    if (!schema) return;
    ll_schema_truncate(schema, 0);
    ll_vec_free(&schema->types);
    ll_map_free(&schema->by_name);
    ll_free(schema);
}

ll_pool *ll_schema_pool(const ll_schema *schema) {
    return schema->pool;
}

static stored_type *build_type(ll__field_builder builder, const ll_field_desc *desc,
                               ll_error *error) {
    if (!ll__check_name("type", desc->name, error)) return NULL;
    stored_type *stored = ll_alloc(sizeof *stored);
    builder.arena = &stored->arena;
    if (!ll__field_build(&builder, &stored->type.value, desc, error)) {
        destroy_type(stored);
        return NULL;
    }
    stored->type.name = stored->type.value.name;
    stored->type.name_hash = ll_hash_text(desc->name);
    return stored;
}

static bool can_insert(const ll_schema *schema, const ll_type *type, ll_error *error) {
    if (ll_schema_find(schema, type->name))
        return ll_fail(error, LL_ERROR_INVALID, "there is a type named \"%s\" already", type->name);
    if (schema->types.count >= LL_TYPES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "at most %d types are allowed", LL_TYPES_MAX);
    if ((type->flags & LL_TYPE_SHARED) && type->value.refers)
        return ll_fail(error, LL_ERROR_INVALID,
                       "\"%s\" is shared, so it cannot hold a reference: each copy of an entity "
                       "needs its own",
                       type->name);
    return true;
}

static const ll_type *insert(ll_schema *schema, stored_type *stored, ll_error *error) {
    if (!can_insert(schema, &stored->type, error)) {
        destroy_type(stored);
        return NULL;
    }
    ll_vec_push(&schema->types, stored);
    stored->type.id = schema->types.count;
    ll_map_put(&schema->by_name, stored->type.name_hash, stored);
    return &stored->type;
}

/* Bytes that no field describes could be a pointer, and would escape every diff and hash. */
static bool check_covered(const ll_field *field, ll_error *error) {
    if (field->kind == LL_LIST) return check_covered(field->item, error);
    if (field->kind != LL_STRUCT) return true;
    uint32_t hole = 0;
    for (uint32_t at = 0; at < field->size; at++) {
        bool covered = false;
        for (uint32_t i = 0; i < field->count && !covered; i++)
            covered = at - field->fields[i].offset < field->fields[i].size;
        hole = covered ? 0 : hole + 1;
        if (hole >= field->align)
            return ll_fail(error, LL_ERROR_INVALID,
                           "no field describes the bytes at offset %u; describe every member, and "
                           "keep raw pointers out of components",
                           at + 1 - hole);
    }
    for (uint32_t i = 0; i < field->count; i++)
        if (!check_covered(&field->fields[i], error)) return false;
    return true;
}

const ll_type *ll_schema_add(ll_schema *schema, const ll_type_desc *desc, ll_error *error) {
    ll_field_desc value = {.name = desc->name,
                           .kind = LL_STRUCT,
                           .size = desc->size,
                           .fields = desc->fields,
                           .description = desc->description};
    stored_type *stored = build_type((ll__field_builder){.pool = schema->pool}, &value, error);
    if (stored && !check_covered(&stored->type.value, error)) {
        destroy_type(stored);
        stored = NULL;
    }
    if (!stored) {
        ll_error_prepend(error, "type %s%s: ", desc->name ? desc->name : "", error->path);
        return NULL;
    }
    stored->type.flags = desc->flags;
    return insert(schema, stored, error);
}

static bool same_declaration(const ll_type *a, const ll_type *b) {
    cJSON *first = ll_type_json(a);
    cJSON *second = ll_type_json(b);
    bool same = ll_json_equal(first, second);
    cJSON_Delete(first);
    cJSON_Delete(second);
    return same;
}

const ll_type *ll_schema_declare(ll_schema *schema, const char *name, const cJSON *fields,
                                 const char *folder, ll_error *error) {
    ll_arena scratch = {0};
    ll_field_desc value = {.name = name};
    ll__field_builder builder = {.pool = schema->pool, .folder = folder, .lay_out = true};
    bool described = ll__fields_describe(&scratch, &value, fields, error);
    stored_type *stored = described ? build_type(builder, &value, error) : NULL;
    ll_arena_free(&scratch);
    if (!stored) return NULL;
    stored->type.declared = true;

    const ll_type *existing = ll_schema_find(schema, name);
    if (!existing) return insert(schema, stored, error);
    bool same = same_declaration(existing, &stored->type);
    destroy_type(stored);
    if (same) return existing;
    ll_fail(error, LL_ERROR_INVALID,
            existing->declared ? "another file declares the type \"%s\" differently"
                               : "\"%s\" is a built-in type; choose another name",
            name);
    return NULL;
}

uint32_t ll_schema_count(const ll_schema *schema) {
    return schema->types.count;
}

const ll_type *ll_schema_type(const ll_schema *schema, ll_type_id id) {
    return id - 1 < schema->types.count ? &schema->types.items[id - 1]->type : NULL;
}

const ll_type *ll_schema_find(const ll_schema *schema, const char *name) {
    const stored_type *stored = ll_map_get(&schema->by_name, ll_hash_text(name));
    return stored ? &stored->type : NULL;
}

bool ll_type_on_side(const ll_type *type, ll_side side) {
    uint32_t elsewhere = side == LL_SIDE_RUNTIME
                             ? LL_TYPE_AUTHORING_ONLY
                             : LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED | LL_TYPE_BAKE_ONLY;
    return !(type->flags & elsewhere);
}

const ll_type *ll_schema_require(const ll_schema *schema, const char *name, ll_side side,
                                 ll_error *error) {
    const ll_type *type = ll_schema_find(schema, name);
    if (type && ll_type_on_side(type, side)) return type;
    if (type) {
        ll_fail(error, LL_ERROR_INVALID,
                side == LL_SIDE_RUNTIME ? "\"%s\" exists only in the scene, not on entities"
                                        : "\"%s\" exists only on entities, not in the scene",
                name);
        return NULL;
    }
    ll_suggestion suggestion = {.given = name};
    LL_VEC_EACH (stored_type *const, stored, &schema->types) {
        if (ll_type_on_side(&(*stored)->type, side))
            ll_suggestion_offer(&suggestion, (*stored)->type.name);
    }
    ll_fail(error, LL_ERROR_INVALID, "unknown component \"%s\"", name);
    ll_error_suggest(error, &suggestion);
    return NULL;
}
