/* The world as a whole: making, clearing and freeing it. */
#include "world/ecs/commands.h"
#include "world/ecs/query.h"
#include "world/ecs/systems.h"
#include "world/ecs/workers.h"

ll_world *ll_world_create(const ll_world_desc *desc, ll_error *error) {
    if (desc->threads > LL_THREADS_MAX) {
        ll_fail(error, LL_ERROR_LIMIT, "a world can use at most %d threads", LL_THREADS_MAX);
        return NULL;
    }
    ll_world *world = ll_alloc(sizeof *world);
    world->schema = desc->schema;
    world->pool = ll_schema_pool(desc->schema);
    world->seed = desc->seed;
    world->next_serial = 1;
    world->version = 1;
    world->work = ll_alloc(sizeof *world->work);
    TAILQ_INIT(&world->by_change);
    if (desc->threads > 1) world->workers = ll__workers_create(desc->threads - 1);
    if (ll_world_set_systems(world, desc->systems, desc->system_count, error)) return world;
    ll_world_destroy(world);
    return NULL;
}

/* Taking each chunk's last row first moves no other. */
static void erase_entities(ll_world *world) {
    while (!TAILQ_EMPTY(&world->by_change)) {
        const ll__chunk *chunk = TAILQ_FIRST(&world->by_change);
        ll__entity_erase(world, chunk->entities[chunk->count - 1]);
    }
    ll__commands_drop(world);
    ll_world_clear_events(world);
    ll__archetypes_unlist(world);
    ll__quarry_free(&world->quarry);
    ll__directory_free(&world->by_guid);
    ll__vacancies_free(&world->vacancies);
    world->index_limit = 0;
}

/* Versions go on rising, so that the marks which followers hold stay good. */
void ll_world_clear(ll_world *world) {
    if (world->locks || world->in_system) return;
    for (uint32_t index = 0; index < world->index_limit; index++) {
        ll_entity entity = ll_world_entity_at(world, index);
        if (entity.generation) ll__observers_destroying(world, entity);
    }
    erase_entities(world);
    world->tick = 0;
    world->next_serial = 1;
    world->input = (ll__input){0};
    ll__systems_reset(world);
}

void ll_world_destroy(ll_world *world) {
    if (!world) return;
    ll__systems_destroy(world);
    ll__workers_destroy(world->workers);
    erase_entities(world);
    ll__archetypes_free(world);
    ll__table_free(&world->families);
    ll__table_free(&world->shared_values);
    ll__retired_free(&world->retired);
    ll_map_free(&world->by_origin);
    ll_vec_free(&world->slots);
    ll_vec_free(&world->image);
    ll_vec_free(&world->unhashed);
    LL_VEC_EACH (ll_query *, query, &world->queries) {
        ll__query_forget(*query);
        (*query)->world = NULL;
    }
    ll_vec_free(&world->queries);
    ll_vec_free(&world->observers);
    ll_free(world->work);
    ll_free(world);
}

const ll_schema *ll_world_schema(const ll_world *world) {
    return world->schema;
}

ll_pool *ll_world_pool(const ll_world *world) {
    return world->pool;
}

ll_type_id ll_world_type(const ll_world *world, const char *name) {
    const ll_type *type = name ? ll_schema_find(world->schema, name) : NULL;
    return type ? type->id : 0;
}

ll_world_stats ll_world_get_stats(const ll_world *world) {
    return (ll_world_stats){
        .entities = ll_world_entity_count(world),
        .chunks = world->chunk_count,
        .archetypes = world->listed.count,
        .shared_values = world->shared_values.count,
        .chunk_bytes = world->chunk_bytes,
        .entities_visited = world->work->entities,
        .chunks_visited = world->work->chunks,
    };
}
