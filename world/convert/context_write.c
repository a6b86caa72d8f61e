/* What a converter can write: components, entities, declarations and diagnostics. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "world/base/error.h"
#include "world/base/letter_case.h"
#include "world/convert/context.h"
#include "world/schema/value.h"

enum { ITEMS_SEARCHED_MAX = 16 };

/* The member in an item that is about no entity; 0 would be a primary one. */
#define NO_ENTITY UINT64_MAX

static void keep_first(ll_convert *context, const ll_string **slot, const char *format,
                       va_list arguments) LL_PRINTF(3, 0);

static void keep_first(ll_convert *context, const ll_string **slot, const char *format,
                       va_list arguments) {
    if (*slot) return;
    char message[LL_MESSAGE_BYTES_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    const char *other = ll__asset_other_case(context->bake, context->absent);
    size_t used = strlen(message);
    if (*other) snprintf(message + used, sizeof message - used, LL_OTHER_CASE, other);
    *slot = ll_string_make(context->bake->pool, message[0] ? message : "no reason was given");
}

void ll_convert_warn(ll_convert *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(context, &context->warning, format, arguments);
    va_end(arguments);
}

bool ll_convert_fail(ll_convert *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_first(context, &context->error, format, arguments);
    va_end(arguments);
    return false;
}

const ll_blob *ll_convert_blob(ll_convert *context, const void *data, size_t size) {
    const ll_blob *blob = ll_blob_make(context->bake->pool, data, size);
    ll_vec_push(&context->blobs, blob);
    return blob;
}

static uint64_t item_key(uint64_t member, ll_type_id type) {
    return ll_hash_mix(member, type) | 1;
}

/* With type 0, whether it has made that additional entity. */
static bool has_written(ll_convert *context, uint64_t member, ll_type_id type) {
    if (context->items.count > ITEMS_SEARCHED_MAX)
        return ll_map_find(&context->written, item_key(member, type)) != NULL;
    LL_VEC_EACH (const ll__item, item, &context->items) {
        if (item->member == member && item->type == type) return true;
    }
    return false;
}

/* All of them the first time, and then the newest. */
static void index_items(ll_convert *context) {
    const ll__item *items = context->items.items;
    uint32_t count = context->items.count;
    for (uint32_t i = context->written.count > 0 ? count - 1 : 0; i < count; i++)
        ll_map_insert(&context->written, item_key(items[i].member, items[i].type));
}

void *ll__add_item(ll_convert *context, ll__item item, size_t size) {
    if (context->items.count == LL__RUN_ITEMS_MAX) {
        ll_convert_fail(context, "a converter may add at most %d things", LL__RUN_ITEMS_MAX);
        return NULL;
    }
    item.offset = (uint32_t)context->values.size;
    ll_vec_push(&context->items, item);
    if (context->items.count > ITEMS_SEARCHED_MAX) index_items(context);
    return ll_text_extend(&context->values, (size + 7) / 8 * 8);
}

static ll_guid add_entity(ll_convert *context, const char *key, ll__item_kind kind) {
    if (!key || !ll_id_valid(key)) {
        ll_convert_fail(context, "an entity's key is 1 to %d of A-Z a-z 0-9 _ -, unlike \"%s\"",
                        LL_ID_BYTES_MAX, key ? key : "");
        return (ll_guid){0};
    }
    ll_pool *pool = context->bake->pool;
    char id[LL_GUID_BYTES_MAX + LL_ID_BYTES_MAX + 2];
    size_t length = strlen(ll_guid_spell(pool, ll_convert_self(context), id));
    snprintf(id + length, sizeof id - length, "#%s", key);
    ll_guid entity = ll_guid_parse(id);
    if (has_written(context, entity.member, 0)) return entity;
    if (context->stage == LL__EXPORT && !ll__made_earlier(context, entity))
        ll_convert_fail(context, "%s comes too late: entities are final in the export phase", id);
    else if (ll_guid_is_null(entity))
        ll_convert_fail(context, "%s cannot be an entity's GUID", id);
    else if (ll__add_item(context, (ll__item){entity.member, .kind = kind}, 0))
        return ll_guid_intern(pool, id);
    return (ll_guid){0};
}

ll_guid ll_convert_entity(ll_convert *context, const char *key) {
    return add_entity(context, key, LL__ENTITY);
}

static bool may_change_groups(ll_convert *context) {
    return context->stage != LL__EXPORT ||
           ll_convert_fail(context,
                           "a group is declared too late: they are final in the export phase");
}

/* One that an earlier phase made becomes this run's too, as if it had asked for it by its key. */
static bool may_write_to(ll_convert *context, ll_guid entity) {
    ll_guid self = ll_convert_self(context);
    if (entity.owner != self.owner) return false;
    if (entity.member == self.member || has_written(context, entity.member, 0)) return true;
    if (!ll__made_earlier(context, entity) ||
        !ll__add_item(context, (ll__item){entity.member, .kind = LL__ENTITY}, 0))
        return false;
    ll_guid_retain(context->bake->pool, entity);
    return true;
}

static void add_value(ll_convert *context, ll_guid entity, const ll_type *type, const void *value,
                      bool carried) {
    char id[LL_GUID_BYTES_MAX];
    ll_guid self = ll_convert_self(context);
    const char *key = strchr(ll_string_text(context->job->component->key), '#');
    if (key && ll_guid_equal(entity, self) && !context->job->converter->keeps_to_primary)
        entity = add_entity(context, key + 1, LL__CHILD_ENTITY);

    if (!may_write_to(context, entity)) {
        ll_convert_fail(context, "cannot add %s to \"%s\", which is not one of its own entities",
                        type->name, ll_guid_spell(context->bake->pool, entity, id));
    } else if (has_written(context, entity.member, type->id)) {
        ll_convert_fail(context, "%s is added to \"%s\" twice", type->name,
                        ll_guid_spell(context->bake->pool, entity, id));
    } else if (type->id != LL_TYPE_GROUP || may_change_groups(context)) {
        /* A derived value is the live world's business, unless the object never moves. */
        bool stored = !(type->flags & LL_TYPE_DERIVED) ||
                      (value && context->read_static && ll__in_hand_is_static(context->bake));
        ll__item item = {entity.member, .type = (uint16_t)type->id,
                         .kind = stored ? LL__VALUE : LL__DEFAULT_VALUE, .carried = carried};
        void *room = ll__add_item(context, item, stored ? type->value.size : 0);
        if (room && stored) ll_value_copy(&type->value, room, value);
    }
}

void ll_convert_add(ll_convert *context, ll_guid entity, const char *name, const void *value) {
    ll_error error;
    const ll_type *type = ll_schema_require(context->bake->schema, name, LL_SIDE_RUNTIME, &error);
    if (type)
        add_value(context, entity, type, value, false);
    else
        ll_convert_fail(context, "%s", error.message);
}

void ll_convert_companion(ll_convert *context, const char *name) {
    ll_error error;
    const ll_authored *own = context->job->component;
    const ll_type *type = ll_schema_require(context->bake->schema, name, LL_SIDE_AUTHORING, &error);
    if (!type) {
        ll_convert_fail(context, "%s", error.message);
        return;
    }
    ll_guid self = ll_convert_self(context);
    const void *value = type == own->type ? own->value : ll_convert_read(context, self, name);
    if (value) add_value(context, self, type, value, true);
}

void ll__declare(ll_convert *context, ll_guid target) {
    ll_guid *room =
        ll__add_item(context, (ll__item){NO_ENTITY, .kind = LL__DECLARATION}, sizeof *room);
    if (room) *room = ll_guid_retain(context->bake->pool, target);
}

/* Returns false if the asset names no file. */
static bool spell_asset(ll_convert *context, const ll_string *asset, char id[LL_GUID_BYTES_MAX]) {
    const ll_string *file = ll__asset_file(context, asset);
    return file && snprintf(id, LL_GUID_BYTES_MAX, "%s:", ll_string_text(file)) < LL_GUID_BYTES_MAX;
}

ll_guid ll_convert_asset_entity(ll_convert *context, const ll_string *asset) {
    char id[LL_GUID_BYTES_MAX];
    return spell_asset(context, asset, id) ? ll_guid_parse(id) : (ll_guid){0};
}

ll_guid ll_convert_declare_asset(ll_convert *context, const ll_string *asset) {
    char id[LL_GUID_BYTES_MAX];
    if (context->stage != LL__DECLARE) {
        ll_convert_fail(context,
                        "\"%s\" is declared too late: assets can only be declared in the "
                        "declare phase, which is the first",
                        ll_string_text(asset));
        return (ll_guid){0};
    }
    if (!spell_asset(context, asset, id)) return (ll_guid){0};
    ll_guid entity = ll_guid_intern(context->bake->pool, id);
    if (!ll_guid_is_null(entity)) ll__declare(context, entity);
    ll_guid_release(context->bake->pool, entity);
    return entity;
}

void ll_convert_declare_group(ll_convert *context) {
    if (may_change_groups(context))
        ll__add_item(context, (ll__item){NO_ENTITY, .kind = LL__GROUP}, 0);
}

/* --- The converters that every type gets for free --- */

static bool carry_over(ll_convert *context, const void *value) {
    add_value(context, ll_convert_self(context), context->job->component->type, value, true);
    return true;
}

static void declare_prefab(void *context, const ll_field *field, void *part) {
    (void)field;
    if (!ll_guid_is_null(*(ll_guid *)part)) ll__declare(context, *(ll_guid *)part);
}

static bool declare_prefabs(ll_convert *context, const void *value) {
    ll_value_visit(&context->job->component->type->value, (void *)value, LL_KIND_BIT(LL_PREFAB),
                   declare_prefab, context);
    return true;
}

const ll_converter_desc ll__carry_over = {.convert = carry_over};
const ll_converter_desc ll__declare_prefabs = {.convert = declare_prefabs,
                                               .phase = LL_PHASE_DECLARE};
