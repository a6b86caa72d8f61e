#include "world/features/lod/hiding.h"

#include <stdlib.h>

enum { LOOK_AHEAD = 16 }; /* Enough for a load from memory to arrive. */

typedef struct change {
    ll_guid mesh;
    bool add;
} change;

static bool is_wrong(const ll__hiding *hiding, ll_entity entity, ll_guid guid) {
    bool wished = ll_tally_get(&hiding->wishes, ll_tally_key(guid)) > 0;
    return wished != ll_entity_has(hiding->world, entity, hiding->tag);
}

static void push_entity(ll_list *list, ll_entity entity) {
    *(ll_entity *)ll_list_push(list, sizeof entity) = entity;
}

/* It may be a mesh that a group has been waiting for, or a copy of a hidden one. */
static void on_created(void *context, ll_entity entity, ll_guid guid) {
    (void)guid;
    push_entity(&((ll__hiding *)context)->newborn, entity);
}

static void observe(ll__hiding *hiding, bool observing) {
    if (observing != hiding->observing)
        (observing ? ll_world_observe : ll_world_unobserve)(hiding->world, &hiding->observer);
    hiding->observing = observing;
}

void ll__hiding_wish(ll__hiding *hiding, ll_guid mesh, bool add) {
    *(change *)ll_list_push(&hiding->changes, sizeof(change)) = (change){mesh, add};
}

/* Keeps only the changes that gave a mesh its first wish, or took its last. */
static void count_changes(ll__hiding *hiding) {
    change *changes = hiding->changes.items;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = hiding->changes.count; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            ll_tally_prefetch(&hiding->wishes, ll_tally_key(changes[i + LOOK_AHEAD].mesh));
        uint64_t key = ll_tally_key(changes[i].mesh);
        uint32_t before = ll_tally_get(&hiding->wishes, key);
        uint32_t after = changes[i].add ? before + 1 : before - 1;
        ll_tally_set(&hiding->wishes, key, after);
        if (!before || !after) changes[kept++] = changes[i];
    }
    hiding->changes.count = kept;
}

static void check_changes(ll__hiding *hiding, ll_list *wrong) {
    const change *changes = hiding->changes.items;
    for (uint32_t i = 0, count = hiding->changes.count; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            ll_world_prefetch(hiding->world, changes[i + LOOK_AHEAD].mesh);
            ll_tally_prefetch(&hiding->wishes, ll_tally_key(changes[i + LOOK_AHEAD].mesh));
        }
        ll_entity entity = ll_world_find(hiding->world, changes[i].mesh);
        if (entity.generation && is_wrong(hiding, entity, changes[i].mesh))
            push_entity(wrong, entity);
    }
    hiding->changes.count = 0;
}

void ll__hiding_restart(ll__hiding *hiding) {
    observe(hiding, false);
    count_changes(hiding);
    ll_list_free(&hiding->changes);
    ll_list_free(&hiding->newborn);
}

static int compare_indexes(const void *first, const void *second) {
    uint32_t a = ((const ll_entity *)first)->index, b = ((const ll_entity *)second)->index;
    return (a > b) - (a < b);
}

static void check_newborn(ll__hiding *hiding, ll_list *wrong) {
    /* Nobody has seen what came while there were no wishes. */
    if (!hiding->observing) ll_list_matches(hiding->hidden, &hiding->newborn);
    const ll_entity *newborn = hiding->newborn.items;
    for (uint32_t i = 0, count = hiding->newborn.count; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            ll_tally_prefetch(&hiding->wishes,
                              ll_tally_key(ll_entity_guid(hiding->world, newborn[i + LOOK_AHEAD])));
        ll_guid guid = ll_entity_guid(hiding->world, newborn[i]);
        if (!ll_guid_is_null(guid) && is_wrong(hiding, newborn[i], guid))
            push_entity(wrong, newborn[i]);
    }
    hiding->newborn.count = 0;
}

void ll__hiding_apply(ll__hiding *hiding) {
    ll_list wrong = {0};
    count_changes(hiding);
    check_newborn(hiding, &wrong);
    check_changes(hiding, &wrong);
    /* The order of the moves decides that of the rows, which must be the same after a seek. */
    ll_entity *entities = wrong.items;
    if (wrong.count) qsort(entities, wrong.count, sizeof *entities, compare_indexes);
    for (uint32_t i = 0; i < wrong.count; i++) {
        if (i > 0 && entities[i].index == entities[i - 1].index) continue;
        if (ll_entity_has(hiding->world, entities[i], hiding->tag))
            ll_entity_remove(hiding->world, entities[i], hiding->tag);
        else
            ll_entity_set(hiding->world, entities[i], hiding->tag, NULL);
    }
    ll_list_free(&wrong);
    observe(hiding, hiding->wishes.count > 0);
}

void ll__hiding_init(ll__hiding *hiding, ll_world *world, ll_error *error) {
    static const ll_query_desc hidden = {
        .all = {"LodHidden"}, .include_disabled = true, .include_prefab = true};
    *hiding = (ll__hiding){.world = world,
                           .tag = ll_world_type(world, "LodHidden"),
                           .hidden = ll_query_create(world, &hidden, error),
                           .observer = {.created = on_created, .context = hiding}};
}

void ll__hiding_free(ll__hiding *hiding) {
    ll__hiding_restart(hiding);
    ll_tally_free(&hiding->wishes);
    ll_query_destroy(hiding->hidden);
}
