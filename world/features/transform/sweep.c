/* Following links from entity to entity costs several times what the arithmetic does. A sweep goes
 * through the chunks instead, computing each row whose parent is final, and comes round again for
 * the rest. Parents mostly lie before their children, so one or two passes do. */
#include "world/features/transform/sweep.h"

enum { PASSES_MAX = 6, BATCH_ROWS = 64 };

typedef struct sweep {
    ll__hierarchy *hierarchy;
    bool wide;
    uint32_t waiting; /* Rows that this pass had to leave. */
} sweep;

/* One chunk, with its own matrices worked out a batch at a time. */
typedef struct rows {
    ll_view *view;
    const ll_translation *translations;
    const ll_mat4 *stored; /* NULL if it has no LocalToWorld. */
    ll_mat4 *written;      /* NULL until one differs. */
    uint32_t count, first, end;
    ll_mat4 locals[BATCH_ROWS];
} rows;

static const ll_mat4 *local_matrix(rows *chunk, uint32_t row, bool wide) {
    if (row >= chunk->end) {
        chunk->first = row;
        chunk->end = chunk->count - row < BATCH_ROWS ? chunk->count : row + BATCH_ROWS;
        ll__poses all = ll__poses_in(chunk->view);
        ll__poses batch = {all.translations ? all.translations + row : NULL,
                           all.rotations ? all.rotations + row : NULL,
                           all.scales ? all.scales + row : NULL};
        ll__matrices_from_poses(&batch, chunk->end - row, chunk->locals, wide);
    }
    return &chunk->locals[row - chunk->first];
}

static void place_row(const sweep *pass, rows *chunk, uint32_t row, ll__node *node) {
    ll__hierarchy *hierarchy = pass->hierarchy;
    node->dirty = false;
    if (!chunk->stored) {
        ll__hierarchy_pass_on(hierarchy, node, NULL);
        return;
    }
    const ll__family *family = &hierarchy->families[node->family];
    const ll_mat4 *local = local_matrix(chunk, row, pass->wide);
    ll_mat4 matrix = family->placed ? ll_mat4_multiply(&family->matrix, local) : *local;
    if (!chunk->written && !ll__same_matrix(&matrix, &chunk->stored[row]))
        chunk->written = ll_view_write(chunk->view, LL__MATRIX);
    if (chunk->written) chunk->written[row] = matrix;
    ll__hierarchy_pass_on(hierarchy, node, &matrix);
}

typedef float column __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));

/* For a row that has kept its pose under a parent that has not turned: the last column of
 * ll_mat4_multiply, in the same order of operations. */
static inline void shift_row(ll__hierarchy *hierarchy, rows *chunk, uint32_t row,
                             const ll__node *node) {
    const column *parent = (const column *)hierarchy->families[node->family].matrix.m;
    ll_vec3 own = chunk->translations[row].value;
    column position = parent[0] * own.x + parent[1] * own.y + parent[2] * own.z + parent[3];
    position[3] = 1;
    if (!chunk->written) chunk->written = ll_view_write(chunk->view, LL__MATRIX);
    ll__prefetch_later_matrix(&chunk->written[row]);
    memcpy(&chunk->written[row].m[12], &position, sizeof position);
    if (!node->headed) return;
    ll__family *children = &hierarchy->families[node->headed];
    memcpy(&children->matrix.m[12], &position, sizeof position);
    children->shifted = true;
    children->moved_in = hierarchy->run;
}

static void sweep_chunk(ll_view *view, void *context) {
    sweep *pass = context;
    ll__hierarchy *hierarchy = pass->hierarchy;
    const ll_entity *entities = ll_view_entities(view);
    rows chunk;
    chunk.view = view;
    chunk.stored = ll_view_read(view, LL__MATRIX);
    chunk.translations = chunk.stored ? ll_view_read(view, LL__TRANSLATION) : NULL;
    chunk.written = NULL;
    chunk.count = ll_view_count(view);
    chunk.first = chunk.end = 0;
    for (uint32_t row = 0; row < chunk.count; row++) {
        ll__node *node = &hierarchy->nodes[ll__node_id(entities[row])];
        const ll__family *family = &hierarchy->families[node->family];
        if (node->settled_in == hierarchy->run || node->in_cycle || !family->head) continue;
        const ll__node *parent = &hierarchy->nodes[family->head];
        bool moved = family->moved_in == hierarchy->run;
        if (!moved && parent->settled_in != hierarchy->run &&
            !ll__node_is_root(hierarchy, parent)) {
            pass->waiting++;
            continue;
        }
        node->settled_in = hierarchy->run;
        if (moved && family->shifted && !node->dirty && chunk.translations)
            shift_row(hierarchy, &chunk, row, node);
        else if (moved || node->dirty)
            place_row(pass, &chunk, row, node);
    }
}

static void mark_unswept(ll_view *view, void *context) {
    ll__hierarchy *hierarchy = context;
    const ll_entity *entities = ll_view_entities(view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        uint32_t id = ll__node_id(entities[row]);
        const ll__node *node = &hierarchy->nodes[id];
        if (node->settled_in != hierarchy->run && !node->in_cycle &&
            hierarchy->families[node->family].moved_in == hierarchy->run)
            ll__hierarchy_mark(hierarchy, id);
    }
}

void ll__sweep(ll__hierarchy *hierarchy, ll_query *parented, bool wide) {
    for (int passes = 0; passes < PASSES_MAX; passes++) {
        sweep pass = {hierarchy, wide, 0};
        ll_query_each(parented, sweep_chunk, &pass);
        if (pass.waiting == 0) return;
    }
    ll_query_each(parented, mark_unswept, hierarchy);
}
