/* Walks the default scene, depth first. Every node is reached at most once; nodes that the scene
 * does not reach are never looked at. */
#include "world/base/error.h"
#include "world/import/gltf/gltf.h"
#include "world/scene/scene.h"

/* Short of the scene's bounds, to leave room for a prefab's root and the place of its instance. */
enum { DEPTH_MAX = LL_HIERARCHY_DEPTH_MAX - 24, NODES_MAX = LL_OBJECTS_MAX - 1 };

typedef struct walk {
    ll__gltf *gltf;
    bool *reached; /* For each node. */
    uint32_t depth;
} walk;

static bool read_node(ll__gltf *gltf, ll__gltf_object *object) {
    const cJSON *node = gltf->nodes.rows.items[object->node], *light = NULL;
    object->name = "";
    object->mesh = object->camera = object->light = LL__GLTF_NONE;
    return ll__gltf_text_at(gltf, node, "name", &object->name) &&
           ll__gltf_index_at(gltf, node, "mesh", &gltf->meshes, &object->mesh) &&
           ll__gltf_index_at(gltf, node, "camera", &gltf->cameras, &object->camera) &&
           ll__gltf_lights_of(gltf, node, &light) &&
           (ll__gltf_index_at(gltf, light, "light", &gltf->lights, &object->light) ||
            ll_error_in_pointer(gltf->error, "/extensions/KHR_lights_punctual"));
}

static bool may_enter(const walk *w, uint32_t node, uint32_t parent) {
    ll__gltf *gltf = w->gltf;
    if (w->depth == DEPTH_MAX) {
        return ll_fail(gltf->error, LL_ERROR_LIMIT,
                       "nodes are nested too deep: more than %d levels", DEPTH_MAX);
    }
    if (gltf->objects.count == NODES_MAX) {
        return ll_fail(gltf->error, LL_ERROR_LIMIT, "the scene has more than %d nodes", NODES_MAX);
    }
    if (!w->reached[node]) return true;
    for (uint32_t up = parent; up != LL__GLTF_NONE; up = gltf->objects.items[up].parent) {
        if (gltf->objects.items[up].node != node) continue;
        return ll_fail(gltf->error, LL_ERROR_INVALID,
                       "node %u is its own ancestor: the nodes form a cycle", (unsigned)node);
    }
    return ll_fail(gltf->error, LL_ERROR_INVALID,
                   "node %u is in the scene twice; a node may have only one parent",
                   (unsigned)node);
}

/* Collects the nodes that a scene or a node lists under `key`, and all below them. */
static bool collect(walk *w, const ll__gltf_table *table, uint32_t row, const char *key,
                    uint32_t parent) {
    ll__gltf *gltf = w->gltf;
    const cJSON *list = NULL, *item = NULL;
    if (!ll__gltf_array_at(gltf, table->rows.items[row], key, &list))
        return ll__gltf_in_row(gltf, table, row);
    size_t position = 0;
    cJSON_ArrayForEach (item, list) {
        ll__gltf_object object = {.parent = parent};
        if (!ll__gltf_index(gltf, item, &gltf->nodes, &object.node) ||
            !may_enter(w, object.node, parent)) {
            ll_error_in_index(gltf->error, position);
            ll_error_in_key(gltf->error, key);
            return ll__gltf_in_row(gltf, table, row);
        }
        if (!read_node(gltf, &object)) return ll__gltf_in_row(gltf, &gltf->nodes, object.node);
        w->reached[object.node] = true;
        ll_vec_push(&gltf->objects, object);
        w->depth++;
        if (!collect(w, &gltf->nodes, object.node, "children", gltf->objects.count - 1))
            return false;
        w->depth--;
        position++;
    }
    return true;
}

bool ll__gltf_collect_objects(ll__gltf *gltf) {
    uint32_t scene = 0;
    if (!ll__gltf_index_at(gltf, gltf->document, "scene", &gltf->scenes, &scene)) return false;
    if (!gltf->scenes.rows.count) {
        ll__gltf_warn(gltf, &gltf->scenes, LL__GLTF_NONE,
                      "the file has no scene, so it gives no objects");
        return true;
    }
    walk w = {.gltf = gltf, .reached = ll_alloc(gltf->nodes.rows.count * sizeof(bool))};
    bool collected = collect(&w, &gltf->scenes, scene, "nodes", LL__GLTF_NONE);
    ll_free(w.reached);
    return collected;
}
