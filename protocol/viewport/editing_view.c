/* Frames of the editing state: the bake, which is what the live world would be after Stop. It is
 * read in place, an object at a time, so that watching it needs no second world. */
#include "protocol/streams/worklist.h"
#include "protocol/viewport/frames.h"
#include "protocol/viewport/viewport.h"
#include "world/base/hash.h"
#include "world/features/lod/lod.h"

enum { OBJECT_WORK = 8, OWN_PARENTS_MAX = 64 };

typedef LL_VEC(ll_guid) guid_list;

typedef struct shown_object {
    uint64_t matrix_hash;
    uint32_t first_seat; /* Plus one, as `next_seat` is. */
    /* It was edited while others waited. Some of its descendants may have been sent under a matrix
     * that it had only in between, so its hash says nothing about them. */
    bool doubtful;
    guid_list coarse; /* The meshes that its LOD group leaves out of its finest level. */
} shown_object;

typedef struct seat_link {
    uint32_t next_seat; /* Of the same object, plus one. */
    bool kept;
} seat_link;

typedef struct editing_view {
    ll_subscription base;
    ll_styler styler;
    ll_frames frames;
    ll_link *link; /* NULL between two scenes. */
    ll_link_listener listener;
    bool starting;

    ll_roster objects, entities;
    LL_VEC(shown_object) shown; /* By seat in `objects`. */
    LL_VEC(seat_link) links;    /* By seat in `entities`. */
    ll_map coarse;              /* How many groups leave a mesh out, by its key. */
    ll_worklist waiting;        /* Seats in `objects`. */

    /* The object in hand. */
    ll_baked_parts parts;
    ll_guid guid;
    ll_mat4 matrix;
} editing_view;

static void queue(editing_view *view, ll_guid object, bool doubtful) {
    uint32_t seat = ll__roster_find(&view->objects, object);
    if (seat == LL_NO_SEAT) {
        seat = ll__roster_add(&view->objects, object);
        ll_vec_cover(&view->shown, seat);
        view->shown.items[seat] = (shown_object){0};
    }
    view->shown.items[seat].doubtful |= doubtful;
    ll__worklist_push(&view->waiting, seat);
}

/* --- Reading an entity from its object's parts --- */

/* The part that opens one of the object's entities; NULL if it is not one of them. */
static const ll_baked_part *find_entity(const editing_view *view, ll_guid guid) {
    const ll_baked_part *parts = view->parts.items;
    uint32_t low = 0;
    for (uint32_t high = view->parts.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ll_part_compare(&parts[middle], &(ll_baked_part){.entity = guid}) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < view->parts.count && ll_guid_equal(parts[low].entity, guid) ? &parts[low] : NULL;
}

static const ll_baked_part *next_part(const editing_view *view, const ll_baked_part *part) {
    return ++part < view->parts.items + view->parts.count && part->type ? part : NULL;
}

static const void *value_of(const editing_view *view, const ll_baked_part *entity,
                            const char *type) {
    for (const ll_baked_part *part = next_part(view, entity); part; part = next_part(view, part))
        if (strcmp(part->type->name, type) == 0) return part->value;
    return NULL;
}

static ll_mat4 local_matrix(const editing_view *view, const ll_baked_part *entity) {
    const ll_vec3 *position = value_of(view, entity, "Translation");
    const ll_quat *rotation = value_of(view, entity, "Rotation");
    const ll_vec3 *scale = value_of(view, entity, "NonUniformScale");
    return ll_mat4_from_pose(&(ll_pose){position ? *position : (ll_vec3){0},
                                        rotation ? *rotation : (ll_quat){.w = 1},
                                        scale ? *scale : (ll_vec3){1, 1, 1}});
}

/* An additional entity has a pose of its own, under an object or another of its object's. */
static ll_mat4 world_matrix(const editing_view *view, const ll_baked_part *entity) {
    if (ll_guid_equal(entity->entity, view->guid)) return view->matrix;
    ll_mat4 matrix = local_matrix(view, entity);
    for (int depth = 0; entity && depth < OWN_PARENTS_MAX; depth++) {
        const ll_guid *parent = value_of(view, entity, "Parent");
        if (!parent) break;
        const ll_object *object = ll_scene_find(ll_link_scene(view->link), *parent);
        entity = object ? NULL : find_entity(view, *parent);
        ll_mat4 above = entity ? local_matrix(view, entity) : ll_object_world_matrix(object);
        matrix = ll_mat4_multiply(&above, &matrix);
    }
    return matrix;
}

static bool is_in_view(const editing_view *view, const ll_baked_part *entity) {
    bool placed = false;
    for (const ll_baked_part *part = next_part(view, entity); part; part = next_part(view, part)) {
        if (part->type->id == LL_TYPE_DISABLED || part->type->id == LL_TYPE_PREFAB) return false;
        placed |= strcmp(part->type->name, LL_MATRIX_TYPE) == 0;
    }
    return placed;
}

/* With no viewer, it is the finest level of detail that shows. */
static bool is_coarse_hlod(const ll_hlod_member *member) {
    return member && member->level != 0;
}

static bool is_mesh(const ll_type *type) {
    return strcmp(type->name, "RenderMesh") == 0 || strcmp(type->name, "MergedMesh") == 0;
}

static void count_coarse(editing_view *view, const guid_list *meshes, int change) {
    LL_VEC_EACH (const ll_guid, mesh, meshes) {
        ll_map_entry *entry = ll_map_insert(&view->coarse, ll_guid_key(*mesh));
        entry->number += (uint64_t)change;
        if (!entry->number) ll_map_remove(&view->coarse, ll_guid_key(*mesh));
        if (!ll_guid_equal(*mesh, view->guid)) queue(view, *mesh, false);
    }
}

/* Its meshes are not reconverted when a group changes, so the group queues them. */
static void note_coarse(editing_view *view, uint32_t seat) {
    const ll_baked_part *self = find_entity(view, view->guid);
    const ll_lod_levels *levels = self ? value_of(view, self, "LodLevels") : NULL;
    guid_list old = view->shown.items[seat].coarse, now = {0};
    for (uint32_t i = 0; levels && i < levels->meshes.count; i++) {
        const ll_lod_mesh *mesh = (const ll_lod_mesh *)levels->meshes.items + i;
        if (!(mesh->levels & 1) && !ll_guid_is_null(mesh->entity)) ll_vec_push(&now, mesh->entity);
    }
    view->shown.items[seat].coarse = now;
    if (now.count != old.count ||
        (now.count && memcmp(now.items, old.items, now.count * sizeof *now.items) != 0)) {
        count_coarse(view, &now, 1);
        count_coarse(view, &old, -1);
    }
    ll_vec_free(&old);
}

/* --- Sending --- */

static uint32_t show_entity(editing_view *view, shown_object *object, const ll_baked_part *entity) {
    uint32_t seat = ll__roster_find(&view->entities, entity->entity);
    bool fresh = seat == LL_NO_SEAT;
    if (fresh) {
        seat = ll__roster_add(&view->entities, entity->entity);
        ll_vec_cover(&view->links, seat);
        view->links.items[seat].next_seat = object->first_seat;
        object->first_seat = seat + 1;
    }
    view->links.items[seat].kept = true;

    ll_typed_value values[LL_ENTITY_COMPONENTS_MAX];
    ll_mat4 matrix = world_matrix(view, entity);
    ll_drawn_entity drawn = {.guid = entity->entity, .matrix = &matrix};
    bool coarser = ll_map_find(&view->coarse, ll_guid_key(entity->entity)) ||
                   is_coarse_hlod(value_of(view, entity, "HlodMember"));
    uint32_t count = 0;
    for (const ll_baked_part *part = next_part(view, entity); part; part = next_part(view, part))
        if (!coarser || !is_mesh(part->type))
            values[count++] = (ll_typed_value){part->type, part->value};
    drawn.look =
        ll__styler_dress(&view->styler, ll_link_registry(view->link), drawn.guid, values, count);
    const ll_pool *pool = ll_world_pool(ll_link_world(view->link));
    return ll__frames_show(&view->frames, pool, seat, fresh, &drawn);
}

/* Drops those of an object's entities that have not been shown since the last time. */
static void drop_the_rest(editing_view *view, shown_object *object) {
    for (uint32_t *place = &object->first_seat; *place;) {
        uint32_t seat = *place - 1;
        seat_link *link = &view->links.items[seat];
        if (link->kept) {
            link->kept = false;
            place = &link->next_seat;
        } else {
            *place = link->next_seat;
            ll__frames_drop(&view->frames, seat);
            ll__roster_remove(&view->entities, seat);
        }
    }
}

/* Returns the work done. */
static uint32_t update_object(editing_view *view, uint32_t seat) {
    const ll_scene *scene = ll_link_scene(view->link);
    const ll_bake *bake = ll_link_bake(view->link);
    view->guid = view->objects.seats.items[seat].guid;
    const ll_baked *baked = ll_bake_find(bake, view->guid);
    const ll_object *object = baked ? ll_scene_find(scene, view->guid) : NULL;
    view->matrix = ll_object_world_matrix(object);
    ll_baked_list(bake, baked, &view->parts);
    note_coarse(view, seat);

    uint32_t work = OBJECT_WORK + view->parts.count;
    shown_object *shown = &view->shown.items[seat];
    LL_VEC_EACH (const ll_baked_part, part, &view->parts)
        if (!part->type && is_in_view(view, part)) work += show_entity(view, shown, part);
    drop_the_rest(view, shown);
    if (!baked) ll__roster_remove(&view->objects, seat);

    /* Children move with it, though they are not reconverted. */
    shown_object before = *shown;
    shown->doubtful = false;
    shown->matrix_hash = ll_hash_bytes(&view->matrix, sizeof view->matrix);
    if (!object || (before.matrix_hash == shown->matrix_hash && !before.doubtful)) return work;
    for (const ll_object *child = ll_scene_first_child(scene, object); child;
         child = ll_object_next_sibling(child))
        queue(view, ll_object_guid(child), before.doubtful);
    return work;
}

static bool has_waiting(const editing_view *view) {
    return view->waiting.popped < view->waiting.pushed;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)now_ns;
    editing_view *view = (editing_view *)subscription;
    for (uint32_t done = 0; done < work && has_waiting(view);)
        done += update_object(view, ll__worklist_pop(&view->waiting));
    ll__frames_send(&view->frames, subscription, view->starting);
    view->starting = false;
}

static bool caught_up(const ll_subscription *subscription) {
    const editing_view *view = (const editing_view *)subscription;
    return !view->starting && !has_waiting(view);
}

static uint64_t due(const ll_subscription *subscription) {
    return caught_up(subscription) ? LL_NEVER : 0;
}

/* --- Coming and going --- */

/* Should the edit be refused after all, its objects are found to be as they were. */
static bool note_edit(void *context, const ll_transaction *transaction, ll_error *error) {
    (void)error;
    bool doubtful = has_waiting(context);
    for (uint32_t i = 0; i < transaction->baked->count; i++)
        queue(context, transaction->baked->changes[i].guid, doubtful);
    return true;
}

static void queue_baked(void *context, const ll_baked *baked) {
    queue(context, ll_baked_guid(baked), false);
}

static void attach(editing_view *view) {
    view->link = view->base.session->service->link;
    view->listener = (ll_link_listener){.context = view, .accept = note_edit};
    view->starting = true;
    ll_link_listen(view->link, &view->listener);
    ll_bake_each(ll_link_bake(view->link), queue_baked, view);
}

static void detach(editing_view *view) {
    if (!view->link) return;
    ll_link_unlisten(view->link, &view->listener);
    view->link = NULL;
    LL_VEC_EACH (shown_object, object, &view->shown) {
        drop_the_rest(view, object);
        ll_vec_free(&object->coarse);
    }
    ll_map_free(&view->coarse);
    ll_vec_free(&view->shown);
    ll__roster_free(&view->objects);
    ll__worklist_free(&view->waiting);
}

static void notice(ll_subscription *subscription, ll_event event) {
    if (event == LL_EVENT_SCENE_CLOSING) detach((editing_view *)subscription);
    if (event == LL_EVENT_SCENE_OPENED) attach((editing_view *)subscription);
}

static void destroy(ll_subscription *subscription) {
    editing_view *view = (editing_view *)subscription;
    detach(view);
    ll__styler_free(&view->styler);
    ll__frames_free(&view->frames);
    ll__roster_free(&view->entities);
    ll_vec_free(&view->links);
    ll_vec_free(&view->parts);
    ll_free(view);
}

static const ll_stream_kind KIND = {
    .notice = notice, .due = due, .pump = pump, .caught_up = caught_up, .destroy = destroy};

ll_subscription *ll__editing_view_open(ll_session *session, const ll_styler *styler) {
    editing_view *view = ll_alloc(sizeof *view);
    view->styler = *styler;
    ll__subscription_add(session, &view->base, &KIND);
    attach(view);
    return &view->base;
}
