#include <string.h>

#include "world/features/tracking/tracking.h"

static void *record_at(const ll_roster *roster, uint32_t place) {
    return (char *)roster->records.items + place * roster->desc.record_size;
}

void *ll_roster_find(const ll_roster *roster, uint32_t entity_index) {
    uint32_t place = entity_index < roster->place_count ? roster->places[entity_index] : 0;
    return place ? record_at(roster, place - 1) : NULL;
}

static void *admit(ll_roster *roster, ll_entity entity) {
    if (entity.index >= roster->place_count) {
        uint32_t had = roster->place_count, count = entity.index + entity.index / 2 + 64;
        roster->places = ll_realloc(roster->places, count * sizeof *roster->places);
        memset(roster->places + had, 0, (count - had) * sizeof *roster->places);
        roster->place_count = count;
    }
    *(ll_entity *)ll_list_push(&roster->entities, sizeof entity) = entity;
    roster->places[entity.index] = roster->entities.count;
    return ll_list_push(&roster->records, roster->desc.record_size);
}

static void dismiss(ll_roster *roster, ll_entity entity) {
    void *record = ll_roster_find(roster, entity.index);
    if (!record) return;
    if (roster->desc.remove) roster->desc.remove(roster->desc.context, record);
    ll_entity *entities = roster->entities.items;
    uint32_t place = roster->places[entity.index] - 1, last = --roster->entities.count;
    roster->records.count = last;
    memmove(record, record_at(roster, last), roster->desc.record_size);
    entities[place] = entities[last];
    roster->places[entities[place].index] = place + 1;
    roster->places[entity.index] = 0;
}

static void on_destroying(void *roster, ll_entity entity, ll_guid guid) {
    (void)guid;
    dismiss(roster, entity);
}

static void update_chunk(ll_view *view, void *context) {
    ll_roster *roster = context;
    bool changed = false, rewritten = false;
    for (uint32_t term = 0; term < roster->desc.watched; term++) {
        changed |= ll_view_changed(view, term, roster->since);
        rewritten |= ll_view_rewritten(view, term, roster->since);
    }
    if (!changed) return;
    const ll_entity *entities = ll_view_entities(view);
    const uint64_t *versions = ll_view_row_versions(view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        if (!rewritten && versions[row] <= roster->since) continue;
        void *record = ll_roster_find(roster, entities[row].index);
        if (!record) record = admit(roster, entities[row]);
        roster->desc.update(roster->desc.context, record, view, row);
    }
}

/* An entity that has ceased to match has arrived in a chunk that does not. */
static void dismiss_strays(ll_view *view, void *context) {
    ll_roster *roster = context;
    const ll_entity *entities = ll_view_entities(view);
    if (ll_query_matches(roster->query, entities[0])) return;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++)
        dismiss(roster, entities[row]);
}

void ll_roster_update(ll_roster *roster) {
    uint32_t matching = ll_query_count(roster->query);
    if (!matching && !roster->records.count) {
        if (roster->since) ll_world_unobserve(roster->world, &roster->observer);
        roster->since = 0;
        return;
    }
    if (!roster->since) ll_world_observe(roster->world, &roster->observer);
    ll_query_each_changed(roster->query, roster->since, update_chunk, roster);
    if (roster->records.count != matching)
        ll_query_each_changed(roster->everything, roster->since, dismiss_strays, roster);
    roster->since = ll_world_mark(roster->world);
}

void ll_roster_pass_over(ll_roster *roster) {
    if (roster->since) roster->since = ll_world_mark(roster->world);
}

bool ll_roster_init(ll_roster *roster, ll_world *world, const ll_roster_desc *desc,
                    ll_error *error) {
    static const ll_query_desc everything = {.include_disabled = true, .include_prefab = true};
    *roster = (ll_roster){.query = ll_query_create(world, &desc->query, error),
                          .desc = *desc,
                          .world = world,
                          .everything = ll_query_create(world, &everything, error),
                          .observer = {.destroying = on_destroying, .context = roster}};
    return roster->query && roster->everything;
}

void ll_roster_free(ll_roster *roster) {
    if (roster->since) ll_world_unobserve(roster->world, &roster->observer);
    while (roster->entities.count)
        dismiss(roster, ((ll_entity *)roster->entities.items)[roster->entities.count - 1]);
    ll_list_free(&roster->records);
    ll_list_free(&roster->entities);
    ll_free(roster->places);
    ll_query_destroy(roster->query);
    ll_query_destroy(roster->everything);
}

static void list_chunk(ll_view *view, void *entities) {
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        *(ll_entity *)ll_list_push(entities, sizeof(ll_entity)) = ll_view_entities(view)[row];
}

void ll_list_matches(ll_query *query, ll_list *entities) {
    ll_query_each(query, list_chunk, entities);
}
