/* Keeps LocalToWorld equal to the parent's times the entity's own pose. A run has four steps:
 *
 *   scan     over the changed chunks, in parallel: an entity with neither parent nor child is
 *            computed on the spot, and any other is marked dirty
 *   relink   the hierarchy takes in the dirty entities' Parent values
 *   detach   the children of destroyed parents become roots, where they stand
 *   settle   dirty entities are computed, ancestors first, and then whatever moves with them; or,
 *            if they are many, the chunks are swept
 *
 * An entity counts as a root if its parent is missing, has no LocalToWorld, or is in a cycle with
 * it. So the result follows from the components alone, whatever the order of the dirty list. */
#include "world/features/transform/local_to_world.h"

#include <stdlib.h>
#include <string.h>

#include "world/features/transform/sweep.h"
#include "world/features/wide/wide.h"

/* A sweep looks at every child, so it pays only if one entity is dirty for every few of them. */
enum { SWEEP_DIRTY_MIN = 64, SWEEP_CHILDREN_FOR_EACH_DIRTY = 16 };

/* A static entity keeps the matrix that it was baked with, unless the game gives it a place. */
enum { STATIC = LL__TERM_COUNT };

/* It matches every entity, to see one that has just lost its Parent or its LocalToWorld. */
static const ll_query_desc everything = {
    .optional = {"Parent", "Translation", "Rotation", "NonUniformScale", "LocalToWorld", "Static"},
    .include_disabled = true,
    .include_prefab = true,
};

static const ll_query_desc parented = {
    .all = {"Parent"},
    .optional = {"Translation", "Rotation", "NonUniformScale", "LocalToWorld"},
    .include_disabled = true,
    .include_prefab = true,
};

typedef struct transforms {
    ll_world *world;
    ll_query *query, *parented;
    ll_type_id types[STATIC + 1];
    ll__hierarchy hierarchy;
    uint64_t since;
    bool wide;
    atomic_bool parents_changed; /* Since the last run, a Parent may have come, gone or changed. */
    ll_list path;                /* Of uint32_t: the nodes being climbed, lowest first. */
    ll_observer observer;
    ll_list graves; /* Of the entities destroyed since the last run. */
} transforms;

static const void *component(const transforms *state, ll_entity entity, int term) {
    return ll_entity_get(state->world, entity, state->types[term]);
}

static ll_pose pose_of(const transforms *state, ll_entity entity) {
    ll__poses own = {component(state, entity, LL__TRANSLATION),
                     component(state, entity, LL__ROTATION), component(state, entity, LL__SCALE)};
    return ll__pose_at(&own, 0);
}

static bool is_static(const transforms *state, ll_entity entity) {
    return component(state, entity, STATIC) && !component(state, entity, LL__TRANSLATION) &&
           !component(state, entity, LL__PARENT);
}

static ll_guid parent_of(const transforms *state, ll_entity entity) {
    const ll_parent *parent = component(state, entity, LL__PARENT);
    return parent ? parent->value : (ll_guid){0};
}

/* By bits, so that a value that has overflowed to NaN equals itself. */
static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* --- Scan --- */

typedef bool term_test(const ll_view *view, uint32_t term, uint64_t since);

static bool any_term(const ll_view *view, term_test *test, uint64_t since) {
    for (uint32_t term = 0; term < LL__TERM_COUNT; term++)
        if (ll_view_read(view, term) && test(view, term, since)) return true;
    return false;
}

static bool is_linked(const ll__hierarchy *hierarchy, uint32_t id) {
    return id < hierarchy->node_count &&
           (hierarchy->nodes[id].family || hierarchy->nodes[id].headed);
}

/* Whether its matrices are right but for their positions. */
static bool only_translated(const ll_view *view, uint64_t since) {
    return !ll_view_changed(view, LL__ROTATION, since) &&
           !ll_view_changed(view, LL__SCALE, since) && !ll_view_changed(view, LL__MATRIX, since) &&
           ll_view_read(view, LL__TRANSLATION);
}

static void scan_moved_roots(transforms *state, ll_view *view) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    ll__poses columns = ll__poses_in(view);
    bool translated = only_translated(view, state->since);
    ll_mat4 *matrices = ll_view_write(view, LL__MATRIX);
    uint32_t count = ll_view_count(view);
    for (uint32_t row = 0; translated && row < count; row++) {
        ll__prefetch_later_matrix(&matrices[row]);
        memcpy(&matrices[row].m[12], &columns.translations[row], sizeof(ll_translation));
    }
    if (!translated) ll__matrices_from_poses(&columns, count, matrices, state->wide);
    if (hierarchy->family_count == 0) return;
    const ll_entity *entities = ll_view_entities(view);
    for (uint32_t row = 0; row < count; row++) {
        uint32_t id = ll__node_id(entities[row]);
        if (!is_linked(hierarchy, id)) continue;
        ll__hierarchy_mark(hierarchy, id);
        hierarchy->nodes[id].computed = true;
    }
}

static void scan_chunk(ll_view *view, void *context) {
    transforms *state = context;
    const ll_local_to_world *matrices = ll_view_read(view, LL__MATRIX);
    if (matrices && !any_term(view, ll_view_changed, state->since)) return;
    if (ll_view_changed(view, LL__PARENT, state->since)) state->parents_changed = true;
    bool has_parent = ll_view_read(view, LL__PARENT) != NULL;
    bool rewritten = any_term(view, ll_view_rewritten, state->since);
    if (!has_parent && ll_view_read(view, STATIC) && !ll_view_read(view, LL__TRANSLATION)) {
        if (state->hierarchy.family_count == 0) return;
        matrices = NULL;
    }
    if (rewritten && matrices && !has_parent) {
        scan_moved_roots(state, view);
        return;
    }

    ll__poses columns = ll__poses_in(view);
    const ll_entity *entities = ll_view_entities(view);
    const uint64_t *versions = ll_view_row_versions(view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        if (!rewritten && versions[row] <= state->since) continue;
        uint32_t id = ll__node_id(entities[row]);
        if (has_parent || is_linked(&state->hierarchy, id)) {
            ll__hierarchy_mark(&state->hierarchy, id);
        } else if (matrices) {
            ll_pose pose = ll__pose_at(&columns, row);
            ll_mat4 matrix = ll_mat4_from_pose(&pose);
            if (!ll__same_matrix(&matrix, &matrices[row].value))
                *(ll_mat4 *)ll_view_write_row(view, LL__MATRIX, row) = matrix;
        }
    }
}

/* --- Relink --- */

/* Returns whether any link changed. The dirty list may grow meanwhile. */
static bool relink(transforms *state) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    bool changed = false;
    bool may_change = atomic_exchange(&state->parents_changed, false);
    for (uint32_t i = 0; i < hierarchy->dirty_count; i++) {
        uint32_t id = hierarchy->dirty[i];
        ll_entity entity = ll__node_entity(hierarchy, id);
        if (!entity.generation)
            hierarchy->nodes[id].dirty = false;
        else if (may_change)
            changed |= ll__hierarchy_link(hierarchy, id, parent_of(state, entity));
    }
    return changed;
}

/* --- Detach --- */

/* Kept for every entity, since it may have been given a child that the hierarchy has yet to see. */
typedef struct grave {
    ll_guid guid;
    ll_mat4 matrix;
} grave;

typedef struct orphan {
    uint32_t id, grave;
} orphan;

/* A root's own pose says where it is even if it is new, or has just moved. */
static ll_mat4 last_matrix(const transforms *state, ll_entity entity) {
    const ll_local_to_world *stored = component(state, entity, LL__MATRIX);
    if (!stored) return ll_mat4_identity();
    if (!ll_guid_is_null(parent_of(state, entity)) || is_static(state, entity))
        return stored->value;
    ll_pose pose = pose_of(state, entity);
    return ll_mat4_from_pose(&pose);
}

static void bury(void *context, ll_entity entity, ll_guid guid) {
    transforms *state = context;
    *(grave *)ll_list_push(&state->graves, sizeof(grave)) =
        (grave){guid, last_matrix(state, entity)};
}

static void make_root(transforms *state, uint32_t id, const ll_mat4 *old_parent) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    ll_entity entity = ll__node_entity(hierarchy, id);
    ll_entity_remove(state->world, entity, state->types[LL__PARENT]);
    ll__hierarchy_mark(hierarchy, id);
    if (!component(state, entity, LL__MATRIX)) return;

    ll_pose old = pose_of(state, entity);
    ll_pose pose = old;
    ll_mat4 identity = ll_mat4_identity();
    ll_pose_reparent(&pose, old_parent, &identity);
    if (!same_bits(&pose.position, &old.position, sizeof pose.position))
        ll_entity_set(state->world, entity, state->types[LL__TRANSLATION], &pose.position);
    if (!same_bits(&pose.rotation, &old.rotation, sizeof pose.rotation))
        ll_entity_set(state->world, entity, state->types[LL__ROTATION], &pose.rotation);
    if (!same_bits(&pose.scale, &old.scale, sizeof pose.scale))
        ll_entity_set(state->world, entity, state->types[LL__SCALE], &pose.scale);
}

static int compare_orphans(const void *a, const void *b) {
    uint32_t left = ((const orphan *)a)->id;
    uint32_t right = ((const orphan *)b)->id;
    return (left > right) - (left < right);
}

/* Takes them out of their families. Of two graves with one GUID, the later counts. */
static ll_list collect_orphans(transforms *state) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    const grave *graves = state->graves.items;
    ll_list orphans = {0};
    for (uint32_t i = state->graves.count; hierarchy->headless_count > 0 && i-- > 0;) {
        const ll__family *family =
            &hierarchy->families[ll__hierarchy_family(hierarchy, graves[i].guid)];
        while (!family->head && family->first_child) {
            *(orphan *)ll_list_push(&orphans, sizeof(orphan)) = (orphan){family->first_child, i};
            ll__hierarchy_link(hierarchy, family->first_child, (ll_guid){0});
        }
    }
    return orphans;
}

static void detach_orphans(transforms *state) {
    ll_list list = collect_orphans(state);
    orphan *orphans = list.items;
    const grave *graves = state->graves.items;
    /* The order decides where they land in memory, and the order of siblings is an accident. */
    if (orphans) qsort(orphans, list.count, sizeof *orphans, compare_orphans);
    for (uint32_t i = 0; orphans && i < list.count; i++)
        make_root(state, orphans[i].id, &graves[orphans[i].grave].matrix);
    ll_list_free(&list);
    ll_list_free(&state->graves);
}

/* --- Settle --- */

/* Computes a node whose ancestors are final. Returns whether its children must follow. */
static bool place(transforms *state, uint32_t id) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    ll__node *node = &hierarchy->nodes[id];
    bool computed = node->computed;
    node->dirty = node->computed = false;
    node->settled_in = state->hierarchy.run;

    ll_entity entity = ll__node_entity(hierarchy, id);
    const ll_local_to_world *stored = component(state, entity, LL__MATRIX);
    if (!stored || computed || is_static(state, entity))
        return ll__hierarchy_pass_on(hierarchy, node, stored ? &stored->value : NULL);

    ll_pose pose = pose_of(state, entity);
    ll_mat4 matrix = ll_mat4_from_pose(&pose);
    const ll__family *family = &hierarchy->families[node->family];
    if (family->placed && !node->in_cycle) matrix = ll_mat4_multiply(&family->matrix, &matrix);
    if (!ll__same_matrix(&matrix, &stored->value))
        *(ll_mat4 *)ll_entity_write(state->world, entity, state->types[LL__MATRIX]) = matrix;
    return ll__hierarchy_pass_on(hierarchy, node, &matrix);
}

/* The first of a node and its later siblings that follows its parent. */
static uint32_t first_follower(const ll__hierarchy *hierarchy, uint32_t id) {
    while (hierarchy->nodes[id].in_cycle)
        id = hierarchy->nodes[id].next;
    return id;
}

/* Depth first along the links, with no stack, leaving out branches that did not move. */
static void place_branch(transforms *state, uint32_t top) {
    const ll__hierarchy *hierarchy = &state->hierarchy;
    for (uint32_t id = top; id;) {
        uint32_t next = 0;
        if (place(state, id)) {
            const ll__family *children = &hierarchy->families[hierarchy->nodes[id].headed];
            next = first_follower(hierarchy, children->first_child);
        }
        for (; !next && id != top; id = ll__node_parent(hierarchy, id))
            next = first_follower(hierarchy, hierarchy->nodes[id].next);
        id = next;
    }
}

/* Lists a node and its ancestors that may not be final yet. A new cycle always has a dirty member,
 * so this is where it is found. */
static void climb(transforms *state, uint32_t id) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    ll__node *nodes = hierarchy->nodes;
    while (id && !nodes[id].on_path && nodes[id].settled_in != state->hierarchy.run) {
        nodes[id].on_path = true;
        *(uint32_t *)ll_list_push(&state->path, sizeof id) = id;
        id = nodes[id].in_cycle ? 0 : ll__node_parent(hierarchy, id);
    }
    for (; nodes[id].on_path && !nodes[id].in_cycle; id = ll__node_parent(hierarchy, id))
        nodes[id].in_cycle = nodes[id].dirty = true;
}

static void settle(transforms *state, uint32_t lowest) {
    climb(state, lowest);
    while (state->path.count > 0) {
        uint32_t id = ((const uint32_t *)state->path.items)[--state->path.count];
        ll__node *node = &state->hierarchy.nodes[id];
        node->on_path = false;
        node->settled_in = state->hierarchy.run;
        if (node->dirty) place_branch(state, id);
    }
}

/* Settles all that it can, and leaves in the dirty list what it cannot. */
static void sweep(transforms *state) {
    ll__hierarchy *hierarchy = &state->hierarchy;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hierarchy->dirty_count; i++) {
        uint32_t id = hierarchy->dirty[i];
        if (!hierarchy->nodes[id].dirty) continue;
        if (ll__node_is_root(hierarchy, &hierarchy->nodes[id]))
            place(state, id);
        else
            hierarchy->dirty[kept++] = id;
    }
    hierarchy->dirty_count = kept;
    ll__sweep(hierarchy, state->parented, state->wide);
}

/* --- The system --- */

static void update_matrices(const ll_tick *tick) {
    transforms *state = tick->state;
    ll__hierarchy *hierarchy = &state->hierarchy;
    ll__hierarchy_begin_run(hierarchy, ll_query_count(state->parented) > 0);
    ll_query_each_changed_parallel(state->query, state->since, scan_chunk, state);
    bool relinked = relink(state);
    detach_orphans(state);

    uint32_t stirred = hierarchy->dirty_count;
    bool sweeps = !relinked && stirred >= SWEEP_DIRTY_MIN &&
                  stirred >= ll_query_count(state->parented) / SWEEP_CHILDREN_FOR_EACH_DIRTY;
    if (sweeps) sweep(state);

    uint32_t count = atomic_exchange(&hierarchy->dirty_count, 0);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = hierarchy->dirty[i];
        if (!hierarchy->nodes[id].dirty) continue;
        if (stirred == 1 && !relinked)
            place_branch(state, id); /* Nothing above it can have changed, however deep it is. */
        else
            settle(state, id);
    }
    state->since = ll_world_mark(state->world); /* After its own writes, so as not to see them. */
}

static void *create_state(ll_world *world, ll_error *error) {
    ll_query *query = ll_query_create(world, &everything, error);
    if (!query) return NULL;
    transforms *state = ll_alloc(sizeof *state);
    state->world = world;
    state->query = query;
    state->parented = ll_query_create(world, &parented, error);
    state->wide = ll__wide_usable();
    for (int term = 0; term <= STATIC; term++)
        state->types[term] = ll_world_type(world, everything.optional[term]);
    ll__hierarchy_init(&state->hierarchy, world);
    state->observer = (ll_observer){.destroying = bury, .context = state};
    ll_world_observe(world, &state->observer);
    return state;
}

static void destroy_state(void *context) {
    transforms *state = context;
    ll_world_unobserve(state->world, &state->observer);
    ll_list_free(&state->graves);
    ll__hierarchy_free(&state->hierarchy);
    ll_query_destroy(state->query);
    ll_query_destroy(state->parented);
    ll_list_free(&state->path);
    ll_free(state);
}

void ll__local_to_world_module(ll_module *module) {
    ll_module_add_system(module, &(ll_system_desc){.name = "LocalToWorld",
                                                   .group = LL_GROUP_DERIVE,
                                                   .run = update_matrices,
                                                   .create = create_state,
                                                   .destroy = destroy_state});
}
