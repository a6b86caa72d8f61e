#include "world/ecs/entity_json.h"

#include "world/base/guid.h"
#include "world/base/json_write.h"

static bool exists(const void *world, ll_guid guid) {
    return ll_world_find(world, guid).generation != 0;
}

ll_value_writer ll_world_value_writer(const ll_world *world) {
    return (ll_value_writer){.pool = ll_world_pool(world), .context = world, .exists = exists};
}

static bool listed_before(const ll_type_id *types, uint32_t index) {
    for (uint32_t i = 0; i < index; i++)
        if (types[i] == types[index]) return true;
    return false;
}

void ll_entity_write_json(const ll_world *world, ll_entity entity, const ll_type_id *types,
                          uint32_t type_count, ll_text *out) {
    if (!ll_entity_alive(world, entity)) {
        ll_write_null(out);
        return;
    }
    ll_value_writer writer = ll_world_value_writer(world);
    char guid[LL_GUID_BYTES_MAX];
    ll_guid_spell(writer.pool, ll_entity_guid(world, entity), guid);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), guid);
    ll_write_string(ll_write_key(out, "name"), ll_string_text(ll_entity_name(world, entity)));

    ll_write_begin_object(ll_write_key(out, "components"));
    if (!types) type_count = ll_entity_types(world, entity, &types);
    for (uint32_t i = 0; i < type_count; i++) {
        const void *value = ll_entity_get(world, entity, types[i]);
        if (!value || listed_before(types, i)) continue;
        const ll_type *type = ll_schema_type(ll_world_schema(world), types[i]);
        ll_value_write(&writer, &type->value, value, ll_write_key(out, type->name));
    }
    ll_write_end_object(out);
    ll_write_end_object(out);
}
