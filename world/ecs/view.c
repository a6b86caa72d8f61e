/* Views. In a parallel walk a view writes to its own chunk and to itself, and to nothing else. */
#include "world/ecs/commands.h"
#include "world/ecs/query.h"

static uint32_t member_of(const ll_view *view, uint32_t term) {
    if (term >= view->query->term_count) return LL__ABSENT;
    return ll__archetype_member(view->chunk->archetype, view->query->terms[term]);
}

uint32_t ll_view_count(const ll_view *view) {
    return view->chunk->count;
}

const ll_entity *ll_view_entities(const ll_view *view) {
    return view->chunk->entities;
}

const ll_guid *ll_view_guids(const ll_view *view) {
    return view->chunk->guids;
}

const void *ll_view_read(const ll_view *view, uint32_t term) {
    uint32_t member = member_of(view, term);
    return member == LL__ABSENT ? NULL : view->chunk->columns[member].data;
}

/* Notes the change to the chunk, if the member can be written. */
static bool begin_write(ll_view *view, uint32_t member) {
    if (view->read_only || member == LL__ABSENT) return false;
    if (!view->chunk->archetype->members[member].stride) return false;
    ll_world *world = view->query->world;
    if (world->parallel)
        view->wrote = true;
    else
        ll__chunk_touch(world, view->chunk);
    return true;
}

void *ll_view_write(ll_view *view, uint32_t term) {
    uint32_t member = member_of(view, term);
    if (!begin_write(view, member)) return NULL;
    ll_world *world = view->query->world;
    ll__chunk *chunk = view->chunk;
    const ll__member *about = &chunk->archetype->members[member];
    if (about->holds_blobs && !world->parallel) {
        for (uint32_t row = 0; row < chunk->count; row++)
            ll__retire_value(&world->retired, &about->type->value,
                             ll__chunk_value(chunk, member, row));
    }
    ll__column *column = &chunk->columns[member];
    column->written = column->rewritten = world->version;
    return column->data;
}

void *ll_view_write_row(ll_view *view, uint32_t term, uint32_t row) {
    uint32_t member = member_of(view, term);
    if (row >= view->chunk->count || !begin_write(view, member)) return NULL;
    return ll__value_open(view->query->world, view->chunk, member, row);
}

bool ll_view_changed(const ll_view *view, uint32_t term, uint64_t since) {
    if (view->chunk->arrived > since) return true;
    uint32_t member = member_of(view, term);
    return member != LL__ABSENT && view->chunk->columns[member].written > since;
}

bool ll_view_rewritten(const ll_view *view, uint32_t term, uint64_t since) {
    uint32_t member = member_of(view, term);
    return member != LL__ABSENT && view->chunk->columns[member].rewritten > since;
}

bool ll_view_type_changed(const ll_view *view, ll_type_id type, uint64_t since) {
    if (view->chunk->arrived > since) return true;
    uint32_t member = ll__archetype_member(view->chunk->archetype, type);
    return member != LL__ABSENT && view->chunk->columns[member].written > since;
}

bool ll_view_type_rewritten(const ll_view *view, ll_type_id type, uint64_t since) {
    uint32_t member = ll__archetype_member(view->chunk->archetype, type);
    return member != LL__ABSENT && view->chunk->columns[member].rewritten > since;
}

const uint64_t *ll_view_row_versions(const ll_view *view) {
    return view->chunk->row_versions;
}

ll_commands *ll_view_commands(ll_view *view) {
    if (!view->commands && !view->read_only)
        view->commands =
            ll__commands_create(view->query->world->schema, view->chunk->entities[0].index + 1);
    return view->commands;
}
