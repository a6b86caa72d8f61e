/* Going through the whole bake in an order that owes nothing to past edits: the scene depth first,
 * then templates and assets by GUID. */
#include <stdlib.h>
#include <string.h>

#include "world/base/arena.h"
#include "world/convert/store.h"

typedef struct named {
    const char *id;
    const ll_baked *baked;
} named;

static int compare_named(const void *a, const void *b) {
    return strcmp(((const named *)a)->id, ((const named *)b)->id);
}

/* `within` is as for ll_object_walk. */
static void visit_tree(const ll_bake *bake, const ll_object *first, const ll_object *within,
                       ll_baked_fn *visit, void *context) {
    const ll_object *ahead = first;
    for (int i = 0; ahead && i < LL__LOOK_AHEAD; i++)
        ahead = ll_object_walk(ahead, within);
    for (const ll_object *each = first; each; each = ll_object_walk(each, within)) {
        if (ahead) {
            ll__prefetch_object(bake, ll_object_guid(ahead));
            ahead = ll_object_walk(ahead, within);
            ll_object_prefetch(ahead);
        }
        const ll_baked *baked = ll_bake_find(bake, ll_object_guid(each));
        if (baked) visit(context, baked);
    }
}

void ll_bake_each_in_order(const ll_bake *bake, ll_baked_fn *visit, void *context) {
    visit_tree(bake, ll_scene_first_child(bake->scene, NULL), NULL, visit, context);

    ll_arena ids = {0};
    LL_VEC(named) declared = {0};
    LL_MAP_EACH (entry, &bake->declared) {
        const ll_baked *baked = ll_map_get(&bake->objects, entry->key);
        if (!baked) continue;
        char id[LL_GUID_BYTES_MAX];
        ll_guid_spell(bake->pool, baked->guid, id);
        ll_vec_push(&declared, (named){ll_arena_text(&ids, id), baked});
    }
    if (declared.count > 0) qsort(declared.items, declared.count, sizeof(named), compare_named);
    LL_VEC_EACH (const named, each, &declared) {
        const ll_object *root = ll_scene_find(bake->scene, each->baked->guid);
        if (root)
            visit_tree(bake, root, root, visit, context);
        else
            visit(context, each->baked);
    }
    ll_vec_free(&declared);
    ll_arena_free(&ids);
}
