#include "diff/recording/compare.h"

#include "diff/leaves.h"
#include "world/base/guid.h"
#include "world/ecs/entity_json.h"
#include "world/ecs/snapshot.h"

typedef struct comparison {
    const ll_world *recorded, *replayed;
    ll_value_writer recorded_writer, replayed_writer;
    char guid[LL_GUID_BYTES_MAX];
    ll_text *out;
    bool found;
} comparison;

static void write_side(const ll_value_writer *writer, const ll_field *field, const void *value,
                       ll_text *out) {
    if (value)
        ll_value_write(writer, field, value, out);
    else
        ll_text_add(out, "nothing");
}

static void describe_leaf(void *context, const ll_leaf *leaf) {
    comparison *compare = context;
    if (compare->found) return;
    compare->found = true;
    ll_text_printf(compare->out, "entity \"%s\" differs at %s: recorded ", compare->guid,
                   leaf->path);
    write_side(&compare->recorded_writer, leaf->field, leaf->before, compare->out);
    ll_text_add(compare->out, ", replayed ");
    write_side(&compare->replayed_writer, leaf->field, leaf->after, compare->out);
}

static void compare_entity(comparison *compare, ll_entity recorded, ll_entity replayed) {
    const ll_string *before = ll_entity_name(compare->recorded, recorded);
    const ll_string *after = ll_entity_name(compare->replayed, replayed);
    if (before != after) {
        compare->found = true;
        ll_text_printf(compare->out,
                       "entity \"%s\" differs at /name: recorded \"%s\", replayed \"%s\"",
                       compare->guid, ll_string_text(before), ll_string_text(after));
    }
    /* What is derived differs only because something else does, so it comes last. */
    const ll_schema *schema = ll_world_schema(compare->recorded);
    for (int derived = 0; derived <= 1; derived++) {
        for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
            const ll_type *type = ll_schema_type(schema, id);
            ll_leaf_side left = {&compare->recorded_writer,
                                 ll_entity_get(compare->recorded, recorded, id)};
            ll_leaf_side right = {&compare->replayed_writer,
                                  ll_entity_get(compare->replayed, replayed, id)};
            if (((type->flags & LL_TYPE_DERIVED) != 0) == derived && (left.value || right.value))
                ll_leaves_each(type, left, right, describe_leaf, compare);
        }
    }
}

static void compare_from(comparison *compare, const ll_world *world, const ll_world *other) {
    for (uint32_t index = 0; !compare->found && index < ll_world_index_limit(world); index++) {
        ll_entity entity = ll_world_entity_at(world, index);
        if (!entity.generation) continue;
        ll_guid guid = ll_entity_guid(world, entity);
        ll_guid_spell(ll_world_pool(world), guid, compare->guid);
        ll_entity twin = ll_world_find(other, guid);
        if (!twin.generation) {
            compare->found = true;
            ll_text_printf(compare->out, "entity \"%s\" is only in the %s", compare->guid,
                           world == compare->recorded ? "recording" : "replay");
        } else if (world == compare->recorded) {
            compare_entity(compare, entity, twin);
        }
    }
}

void ll__describe_difference(const ll_world *replayed, ll_span snapshot, ll_text *out) {
    ll_error error;
    ll_world *recorded =
        ll_world_create(&(ll_world_desc){.schema = ll_world_schema(replayed)}, &error);
    if (recorded && ll_snapshot_load(recorded, snapshot, &error)) {
        comparison compare = {recorded, replayed, ll_world_value_writer(recorded),
                              ll_world_value_writer(replayed), .out = out};
        compare_from(&compare, recorded, replayed);
        compare_from(&compare, replayed, recorded);
        if (!compare.found) ll_text_add(out, "no entity differs");
    } else {
        ll_text_add(out, error.message);
    }
    ll_world_destroy(recorded);
}
