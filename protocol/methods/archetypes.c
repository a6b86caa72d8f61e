/* How the live world is stored. */
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/ecs/census.h"

static void write_archetype(void *context, const ll_archetype_census *census) {
    ll_call *call = context;
    const ll_schema *schema = ll_link_schema(call->service->link);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "components"));
    for (uint32_t i = 0; i < census->type_count; i++)
        ll_write_string(out, ll_schema_type(schema, census->types[i])->name);
    ll_write_end_array(out);
    ll_write_uint(ll_write_key(out, "entities"), census->entities);
    ll_write_uint(ll_write_key(out, "chunks"), census->chunks);
    ll_write_uint(ll_write_key(out, "chunkRows"), census->chunk_rows);
    ll_write_uint(ll_write_key(out, "capacity"), census->capacity);
    ll_write_uint(ll_write_key(out, "bytes"), census->bytes);
    ll_write_end_object(out);
}

static bool world_archetypes(ll_call *call) {
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "archetypes"));
    ll_world_census(ll_link_world(call->service->link), write_archetype, call);
    ll_write_end_array(out);
    ll_write_end_object(out);
    return true;
}

static const ll_shape ARCHETYPE[] = {
    {LL_REQUIRED("components", ARRAY, "The types that its entities have."),
     .of = &ll__string_shape},
    {LL_REQUIRED("entities", COUNT, "How many it has.")},
    {LL_REQUIRED("chunks", COUNT, "Entities with different shared values are in different ones.")},
    {LL_REQUIRED("chunkRows", COUNT, "How many entities fill one chunk.")},
    {LL_REQUIRED("capacity", COUNT, "The rows that are allocated; a chunk starts small.")},
    {LL_REQUIRED("bytes", COUNT, "What those rows take, without strings and lists.")},
    {0},
};

static const ll_shape RESULT[] = {
    {LL_REQUIRED("archetypes", ARRAY, "Those that have entities."), .of = LL_OBJECT_OF(ARCHETYPE)},
    {0},
};

const ll_method ll__archetype_methods[] = {
    {"world.archetypes", "Tells how the entities are spread over archetypes and chunks.", NULL,
     LL_OBJECT_OF(RESULT), world_archetypes},
    {0},
};
