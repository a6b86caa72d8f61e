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

/* What a type's number stands for. */
typedef struct slot {
    stored_type *current, *settled; /* `settled` is NULL in a new slot. */
    char name[];
} slot;

typedef struct change {
    slot *slot;
    stored_type *before; /* NULL if the change made the slot. */
} change;

struct ll_schema {
    ll_pool *pool;
    LL_VEC(slot *) slots; /* A type's number, less one, is its index. */
    ll_map by_name;
    LL_VEC(change) changes;  /* Since it was settled. */
    LL_VEC(change) reverted; /* What is out of use, but may still have values. */
    uint64_t version, replaced_at;
    bool has_renames;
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

void ll_schema_settle(ll_schema *schema) {
    LL_VEC_EACH (const change, each, &schema->changes) {
        if (each->before) destroy_type(each->before);
        each->slot->settled = each->slot->current;
    }
    LL_VEC_EACH (const change, each, &schema->reverted) {
        destroy_type(each->before);
        ll_free(each->slot);
    }
    ll_vec_free(&schema->changes);
    ll_vec_free(&schema->reverted);
}

uint32_t ll_schema_mark(const ll_schema *schema) {
    return schema->changes.count;
}

void ll_schema_revert(ll_schema *schema, uint32_t mark) {
    while (schema->changes.count > mark) {
        change last = schema->changes.items[--schema->changes.count];
        stored_type *dropped = last.slot->current;
        ll_vec_push(&schema->reverted, (change){last.before ? NULL : last.slot, dropped});
        last.slot->current = last.before;
        schema->replaced_at = ++schema->version;
        if (last.before) continue;
        ll_map_remove(&schema->by_name, dropped->type.name_hash);
        schema->slots.count--;
    }
}

void ll_schema_destroy(ll_schema *schema) {
    if (!schema) return;
    ll_schema_settle(schema);
    LL_VEC_EACH (slot *const, each, &schema->slots) {
        destroy_type((*each)->current);
        ll_free(*each);
    }
    ll_vec_free(&schema->slots);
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

static uint64_t hash_layout(const ll_field *field, uint64_t hash) {
    hash = ll_hash_mix(ll_hash_mix(ll_hash_mix(hash, field->kind), field->offset), field->size);
    if (field->kind == LL_LIST) return hash_layout(field->item, hash);
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        hash = hash_layout(&field->fields[i], hash);
    return hash;
}

static uint64_t hash_shape(const ll_type *type) {
    ll_text text = {0};
    ll_type_write(type, &text);
    uint64_t hash = ll_hash_mix(ll_hash_bytes(text.data, text.size), type->flags);
    ll_text_free(&text);
    return ll_hash_mix(hash, type->layout);
}

static slot *add_slot(ll_schema *schema, ll_type *type) {
    slot *made = ll_alloc(sizeof *made + strlen(type->name) + 1);
    memcpy(made->name, type->name, strlen(type->name));
    ll_vec_push(&schema->slots, made);
    ll_map_put(&schema->by_name, type->name_hash, made);
    type->id = schema->slots.count;
    return made;
}

static const ll_type *make_current(ll_schema *schema, stored_type *stored) {
    slot *place = ll_map_get(&schema->by_name, stored->type.name_hash);
    schema->version++;
    if (place && !place->current->type.removed) schema->replaced_at = schema->version;
    if (place)
        stored->type.id = place->current->type.id;
    else
        place = add_slot(schema, &stored->type);
    ll_vec_push(&schema->changes, (change){place, place->current});
    place->current = stored;
    stored->type.name = place->name;
    schema->has_renames |= stored->type.value.renames;
    return &stored->type;
}

static bool fail_taken(const ll_type *running, const ll_type *type, ll_error *error) {
    if (!type->declared)
        return ll_fail(error, LL_ERROR_INVALID, "there is a type named \"%s\" already%s",
                       type->name, running->declared ? ", which a scene file declares" : "");
    if (running->declared)
        return ll_fail(error, LL_ERROR_INVALID, "another file declares the type \"%s\" differently",
                       type->name);
    return ll_fail(error, LL_ERROR_INVALID, "\"%s\" is %s type; choose another name", type->name,
                   running->changeable ? "a module's" : "a built-in");
}

static bool can_insert(const ll_schema *schema, const ll_type *type, bool replaces,
                       ll_error *error) {
    const ll_type *running = ll_schema_find(schema, type->name);
    if (running && !(replaces && running->changeable && running->declared == type->declared))
        return fail_taken(running, type, error);
    if (schema->slots.count >= LL_TYPES_MAX && !ll_map_find(&schema->by_name, type->name_hash))
        return ll_fail(error, LL_ERROR_LIMIT, "at most %d types are allowed", LL_TYPES_MAX);
    if ((type->flags & LL_TYPE_SHARED) && type->value.refers)
        return ll_fail(error, LL_ERROR_INVALID,
                       "\"%s\" is shared, so it cannot hold a reference: each copy of an entity "
                       "needs its own",
                       type->name);
    return true;
}

/* Takes `stored`, which may be NULL after a failure. */
static const ll_type *insert(ll_schema *schema, stored_type *stored, bool replaces,
                             ll_error *error) {
    if (!stored) return NULL;
    stored->type.layout = hash_layout(&stored->type.value, 0);
    stored->type.shape = hash_shape(&stored->type);
    const ll_type *running = ll_schema_find(schema, stored->type.name);
    bool same = replaces && running && running->shape == stored->type.shape;
    if (!same && can_insert(schema, &stored->type, replaces, error))
        return make_current(schema, stored);
    destroy_type(stored);
    return same ? running : NULL;
}

void ll_schema_remove(ll_schema *schema, ll_type_id id) {
    ll_field_desc nothing = {.name = ll_schema_type(schema, id)->name, .kind = LL_STRUCT};
    ll_error impossible;
    stored_type *tag = build_type((ll__field_builder){.pool = schema->pool}, &nothing, &impossible);
    tag->type.removed = true;
    make_current(schema, tag);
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

static stored_type *build_defined(const ll_schema *schema, const ll_type_desc *desc,
                                  bool changeable, ll_error *error) {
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
    stored->type.changeable = changeable;
    return stored;
}

const ll_type *ll_schema_add(ll_schema *schema, const ll_type_desc *desc, ll_error *error) {
    return insert(schema, build_defined(schema, desc, false, error), false, error);
}

const ll_type *ll_schema_define(ll_schema *schema, const ll_type_desc *desc, bool changeable,
                                ll_error *error) {
    return insert(schema, build_defined(schema, desc, changeable, error), true, error);
}

static bool same_declaration(const ll_type *a, const ll_type *b) {
    cJSON *first = ll_type_json(a);
    cJSON *second = ll_type_json(b);
    bool same = ll_json_equal(first, second);
    cJSON_Delete(first);
    cJSON_Delete(second);
    return same;
}

static stored_type *build_declared(const ll_schema *schema, const char *name, const cJSON *fields,
                                   const char *folder, ll_error *error) {
    ll_arena scratch = {0};
    ll_field_desc value = {.name = name};
    ll__field_builder builder = {.pool = schema->pool, .folder = folder, .lay_out = true};
    bool described = ll__fields_describe(&scratch, &value, fields, error);
    stored_type *stored = described ? build_type(builder, &value, error) : NULL;
    ll_arena_free(&scratch);
    if (stored) stored->type.declared = stored->type.changeable = true;
    return stored;
}

bool ll_schema_agrees(const ll_schema *schema, const char *name, const cJSON *fields,
                      const char *folder) {
    const ll_type *running = ll_schema_find(schema, name);
    ll_error ignored;
    stored_type *stored = running ? build_declared(schema, name, fields, folder, &ignored) : NULL;
    bool same = stored && same_declaration(running, &stored->type);
    if (stored) destroy_type(stored);
    return same;
}

const ll_type *ll_schema_declare(ll_schema *schema, const char *name, const cJSON *fields,
                                 const char *folder, ll_error *error) {
    if (ll_schema_agrees(schema, name, fields, folder)) return ll_schema_find(schema, name);
    return insert(schema, build_declared(schema, name, fields, folder, error), false, error);
}

const ll_type *ll_schema_redeclare(ll_schema *schema, const char *name, const cJSON *fields,
                                   const char *folder, ll_error *error) {
    return insert(schema, build_declared(schema, name, fields, folder, error), true, error);
}

uint64_t ll_schema_version(const ll_schema *schema) {
    return schema->version;
}

bool ll_schema_replaced_since(const ll_schema *schema, uint64_t version) {
    return schema->replaced_at > version;
}

bool ll_schema_has_renames(const ll_schema *schema) {
    return schema->has_renames;
}

uint32_t ll_schema_count(const ll_schema *schema) {
    return schema->slots.count;
}

const ll_type *ll_schema_type(const ll_schema *schema, ll_type_id id) {
    return id - 1 < schema->slots.count ? &schema->slots.items[id - 1]->current->type : NULL;
}

const ll_type *ll_schema_settled_type(const ll_schema *schema, ll_type_id id) {
    const slot *place = id - 1 < schema->slots.count ? schema->slots.items[id - 1] : NULL;
    return place && place->settled ? &place->settled->type : NULL;
}

const ll_type *ll_schema_find(const ll_schema *schema, const char *name) {
    const slot *place = ll_map_get(&schema->by_name, ll_hash_text(name));
    return place && !place->current->type.removed ? &place->current->type : NULL;
}

bool ll_type_on_side(const ll_type *type, ll_side side) {
    uint32_t elsewhere =
        side == LL_SIDE_RUNTIME ? LL_TYPE_AUTHORING_ONLY : LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED;
    return !(type->flags & elsewhere) && !type->removed;
}

const ll_type *ll_schema_require(const ll_schema *schema, const char *name, ll_side side,
                                 ll_error *error) {
    const ll_type *type = ll_schema_find(schema, name);
    if (type && ll_type_on_side(type, side)) return type;
    if (type && (type->flags & LL_TYPE_MESSAGE) == LL_TYPE_MESSAGE) {
        ll_fail(error, LL_ERROR_INVALID, "\"%s\" is a message, not a component", name);
        return NULL;
    }
    if (type) {
        ll_fail(error, LL_ERROR_INVALID,
                side == LL_SIDE_RUNTIME ? "\"%s\" exists only in the scene, not on entities"
                                        : "\"%s\" exists only on entities, not in the scene",
                name);
        return NULL;
    }
    ll_suggestion suggestion = {.given = name};
    LL_VEC_EACH (slot *const, each, &schema->slots) {
        const ll_type *known = &(*each)->current->type;
        if (ll_type_on_side(known, side)) ll_suggestion_offer(&suggestion, known->name);
    }
    ll_fail(error, LL_ERROR_INVALID, "unknown component \"%s\"", name);
    ll_error_suggest(error, &suggestion);
    return NULL;
}
