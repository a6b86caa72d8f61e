#include "diff/carry.h"

#include <math.h>
#include <stdlib.h>

#include "world/schema/value.h"

/* The components that place an entity. The first three are its pose. */
static const char *const PLACING[] = {"Translation", "Rotation", "NonUniformScale", "Parent"};
enum { POSE_TYPES = 3 };

static const void *get(const ll_world *world, ll_entity entity, const char *type) {
    return ll_entity_get(world, entity, ll_world_type(world, type));
}

static bool is_movable(const ll_world *world, ll_entity entity) {
    return ll_entity_alive(world, entity) &&
           !ll_entity_has(world, entity, ll_world_type(world, "Static"));
}

static ll_pose live_pose(const ll_world *world, ll_entity entity) {
    const ll_vec3 *position = get(world, entity, "Translation");
    const ll_quat *rotation = get(world, entity, "Rotation");
    const ll_vec3 *scale = get(world, entity, "NonUniformScale");
    return (ll_pose){position ? *position : (ll_vec3){0, 0, 0},
                     rotation ? *rotation : (ll_quat){0, 0, 0, 1},
                     scale ? *scale : (ll_vec3){1, 1, 1}};
}

static ll_mat4 parent_matrix(const ll_world *world, ll_entity entity) {
    const ll_guid *parent = get(world, entity, "Parent");
    const ll_mat4 *matrix =
        parent ? get(world, ll_world_find(world, *parent), "LocalToWorld") : NULL;
    return matrix ? *matrix : ll_mat4_identity();
}

static int compare_depths(const void *first, const void *second) {
    const ll_carried *a = first;
    const ll_carried *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    return (a->entity.index > b->entity.index) - (a->entity.index < b->entity.index);
}

/* --- What the game has moved --- */

typedef struct survey {
    ll_world *world;
    const ll_change_set *set;
    ll_map changes; /* The set's entities, by ll_guid_key. */
    ll_map unmoved; /* Entities known to be placed as they were baked, with all above them. */
    ll_baked_parts parts;
} survey;

static const ll_type *placing_type(const survey *work, size_t index) {
    return ll_schema_find(ll_world_schema(work->world), PLACING[index]);
}

/* What the entity had before the edit, or NULL. */
static const void *old_baked_value(survey *work, ll_guid guid, const ll_type *type) {
    const ll_entity_change *change = ll_map_get(&work->changes, ll_guid_key(guid));
    for (uint32_t i = 0; change && i < change->count; i++) {
        const ll_component_change *component = &work->set->components.items[change->first + i];
        if (component->type == type) return component->before;
    }
    ll_baked_list(work->set->bake, ll_bake_owner(work->set->bake, guid), &work->parts);
    LL_VEC_EACH (const ll_baked_part, part, &work->parts) {
        if (part->type == type && ll_guid_equal(part->entity, guid)) return part->value;
    }
    return NULL;
}

/* It came from a section, and the edit opens its subscene, so the bake has no old pose for it. */
static bool is_new_to_bake(const survey *work, ll_guid guid) {
    const ll_entity_change *change = ll_map_get(&work->changes, ll_guid_key(guid));
    return change && !change->existed;
}

static bool placed_as_baked(survey *work, ll_guid guid) {
    if (is_new_to_bake(work, guid)) return true;
    ll_entity entity = ll_world_find(work->world, guid);
    for (size_t i = 0; i < LL_COUNT(PLACING); i++) {
        const ll_type *type = placing_type(work, i);
        const void *live = ll_entity_get(work->world, entity, type->id);
        const void *baked = old_baked_value(work, guid, type);
        if (live && baked ? !ll_value_equal(&type->value, live, baked) : live != baked)
            return false;
    }
    return true;
}

/* Whether the game has moved the entity, or one that it was under before the edit. */
static bool game_moved(survey *work, ll_guid guid) {
    for (const ll_guid *each = &guid; each && !ll_map_find(&work->unmoved, ll_guid_key(*each));
         each = get(work->world, ll_world_find(work->world, *each), "Parent"))
        if (!placed_as_baked(work, *each)) return true;
    ll_map_insert(&work->unmoved, ll_guid_key(guid));
    return false;
}

static void note_if_moved(ll_carry *carry, survey *work, const ll_object *object) {
    ll_entity entity = ll_world_find(work->world, ll_object_guid(object));
    if (!is_movable(work->world, entity) || is_new_to_bake(work, ll_object_guid(object))) return;
    ll_carried carried = {entity, live_pose(work->world, entity),
                          parent_matrix(work->world, entity), 0};
    bool moved = false;
    for (; object; object = ll_object_parent(object), carried.depth++)
        moved = moved || game_moved(work, ll_object_guid(object));
    if (moved) ll_vec_push(carry, carried);
}

static void give_baked_pose(survey *work, ll_entity entity) {
    for (size_t i = 0; i < POSE_TYPES; i++) {
        const ll_type *type = placing_type(work, i);
        const void *baked = old_baked_value(work, ll_entity_guid(work->world, entity), type);
        if (baked)
            ll_entity_set(work->world, entity, type->id, baked);
        else
            ll_entity_remove(work->world, entity, type->id);
    }
}

void ll_carry_begin(ll_carry *carry, ll_world *world, const ll_scene *scene,
                    const ll_change_set *changes) {
    *carry = (ll_carry){0};
    const ll_scene_changes *edit = ll_scene_get_changes(scene);
    if (edit->carried.count == 0) return;
    survey work = {.world = world, .set = changes};
    LL_VEC_EACH (ll_entity_change, change, &changes->entities)
        ll_map_put(&work.changes, ll_guid_key(change->guid), change);
    LL_VEC_EACH (const ll_guid, guid, &edit->carried) {
        const ll_object *object = ll_scene_find(scene, *guid);
        if (object) note_if_moved(carry, &work, object);
    }
    LL_VEC_EACH (const ll_carried, carried, carry)
        give_baked_pose(&work, carried->entity);
    ll_map_free(&work.changes);
    ll_map_free(&work.unmoved);
    ll_vec_free(&work.parts);
    /* Parents first, since putting one back moves all below it. */
    if (carry->count > 1) qsort(carry->items, carry->count, sizeof(ll_carried), compare_depths);
}

/* --- Putting back --- */

static bool near(float a, float b) {
    const float tolerance = 1e-4F;
    return fabsf(a - b) <= tolerance * fmaxf(1, fabsf(a));
}

static bool vectors_near(ll_vec3 a, ll_vec3 b) {
    return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z);
}

static bool rotations_near(ll_quat a, ll_quat b) {
    float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    return near(a.x, sign * b.x) && near(a.y, sign * b.y) && near(a.z, sign * b.z) &&
           near(a.w, sign * b.w);
}

/* What the patch got right but for rounding is left, so that no entity gains a scale of nearly 1.
 */
static void put_back(ll_world *world, const ll_carried *carried) {
    ll_entity entity = carried->entity;
    if (!is_movable(world, entity)) return;
    ll_pose now = live_pose(world, entity);
    ll_pose wanted = carried->pose;
    ll_mat4 parent = parent_matrix(world, entity);
    ll_pose_reparent(&wanted, &carried->parent, &parent);
    if (!vectors_near(wanted.position, now.position))
        ll_entity_set(world, entity, ll_world_type(world, "Translation"), &wanted.position);
    if (!rotations_near(wanted.rotation, now.rotation))
        ll_entity_set(world, entity, ll_world_type(world, "Rotation"), &wanted.rotation);
    if (!vectors_near(wanted.scale, now.scale))
        ll_entity_set(world, entity, ll_world_type(world, "NonUniformScale"), &wanted.scale);
}

void ll_carry_end(ll_carry *carry, ll_world *world) {
    for (uint32_t i = 0; i < carry->count; i++) {
        put_back(world, &carry->items[i]);
        if (i + 1 == carry->count || carry->items[i + 1].depth != carry->items[i].depth)
            ll_world_settle(world);
    }
    ll_vec_free(carry);
}
