/* Building the live world from the bake, in an order that owes nothing to past edits. */
#include <stdlib.h>
#include <string.h>

#include "diff/patch.h"
#include "world/base/arena.h"

typedef struct named {
    uint64_t prefix; /* The first bytes of `id`, which settle most comparisons. */
    const char *id;
    const ll_baked *baked;
} named;

typedef struct listing {
    const ll_pool *pool;
    ll_arena ids;
    LL_VEC(named) objects;
} listing;

static void list_object(void *context, const ll_baked *baked) {
    listing *list = context;
    ll_vec_push(&list->objects, (named){.baked = baked});
}

static void name_object(listing *list, named *object) {
    char id[LL_GUID_BYTES_MAX];
    ll_guid_spell(list->pool, ll_baked_guid(object->baked), id);
    object->id = ll_arena_text(&list->ids, id);
    for (int i = 0; i < 8 && id[i]; i++)
        object->prefix |= (uint64_t)(unsigned char)id[i] << (56 - 8 * i);
}

/* The list's order is not memory's, so each object would otherwise wait for a chain of misses. */
static void look_ahead(const ll_bake *bake, const listing *list, const named *object) {
    enum { OBJECTS_APART = 4 };
    size_t ahead = (size_t)(object - list->objects.items);
    for (int step = LL_PREFETCH_OUTPUT; step >= LL_PREFETCH_OBJECT; step--) {
        ahead += OBJECTS_APART;
        if (ahead < list->objects.count)
            ll_baked_prefetch(bake, list->objects.items[ahead].baked, step);
    }
}

static int compare_named(const void *first, const void *second) {
    const named *a = first;
    const named *b = second;
    if (a->prefix != b->prefix) return a->prefix < b->prefix ? -1 : 1;
    return strcmp(a->id, b->id);
}

ll_entity_desc ll__baked_entity(const ll_baked *baked, const ll_baked_parts *parts, uint32_t first,
                                ll_component components[LL_ENTITY_COMPONENTS_MAX]) {
    ll_entity_desc desc = {parts->items[first].entity, ll_baked_name(baked),
                           .components = components};
    for (uint32_t i = first + 1; i < parts->count && parts->items[i].type; i++)
        components[desc.component_count++] =
            (ll_component){parts->items[i].type->id, parts->items[i].value};
    return desc;
}

void ll_patch_rebuild(ll_world *world, const ll_bake *bake) {
    listing list = {.pool = ll_world_pool(world)};
    ll_bake_each(bake, list_object, &list);
    LL_VEC_EACH (named, object, &list.objects) {
        look_ahead(bake, &list, object);
        name_object(&list, object);
    }
    if (list.objects.count > 0)
        qsort(list.objects.items, list.objects.count, sizeof(named), compare_named);

    ll_world_clear(world);
    ll_baked_parts parts = {0};
    ll_component components[LL_ENTITY_COMPONENTS_MAX];
    LL_VEC_EACH (const named, object, &list.objects) {
        look_ahead(bake, &list, object);
        ll_baked_list(bake, object->baked, &parts);
        for (uint32_t i = 0; i < parts.count; i++) {
            if (parts.items[i].type) continue;
            ll_entity_desc desc = ll__baked_entity(object->baked, &parts, i, components);
            ll_entity_create(world, &desc);
        }
    }
    ll_vec_free(&parts);
    ll_vec_free(&list.objects);
    ll_arena_free(&list.ids);
}
