/* Binary frames of world matrices; docs/protocol.md has the layout. An entity's id on the wire is
 * its seat. The matrices that were last sent are kept, to send only what differs. */
#include "livelink/math.h"
#include "protocol/streams/follower.h"
#include "protocol/streams/streams.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Frames are little-endian, and are copied from memory as it is."
#endif

#define MATRIX_TYPE "LocalToWorld"

enum {
    SWEPT_ROWS_MAX = 1 << 16, /* For one frame; the rest of a round is queued for later ones. */
    MATRIX_WORK = 2,
    BINDING_WORK = 8,
};

typedef struct affine {
    float columns[4][3];
} affine;

typedef struct matrix_record {
    uint32_t id;
    affine matrix;
} matrix_record;

typedef struct position_record {
    uint32_t id;
    float position[3];
} position_record;

typedef struct frame_header {
    char magic[4];
    uint32_t subscription;
    uint64_t tick, revision;
    uint32_t dropped, matrices, positions, bound;
} frame_header;

_Static_assert(sizeof(frame_header) == 40 && sizeof(matrix_record) == 52 &&
                   sizeof(position_record) == 16,
               "a frame has no padding");

typedef struct viewport {
    ll_follower follower;
    LL_VEC(affine) sent; /* By seat. */
    /* The next frame. */
    LL_VEC(uint32_t) dropped;
    LL_VEC(matrix_record) matrices;
    LL_VEC(position_record) positions;
    ll_text bindings;
    uint32_t bound, swept_rows;
    ll_text frame;
} viewport;

/* By bits, so that a NaN equals itself and is sent once. */
static inline bool same_column(const affine *sent, const ll_mat4 *matrix, size_t column) {
    const void *bits = &matrix->m[column * 4];
    return memcmp(bits, (const void *)sent->columns[column], sizeof sent->columns[column]) == 0;
}

static void add_matrix(viewport *view, uint32_t seat, const ll_mat4 *matrix) {
    affine *sent = &view->sent.items[seat];
    for (size_t column = 0; column < 4; column++)
        memcpy(sent->columns[column], &matrix->m[column * 4], sizeof sent->columns[column]);
    ll_vec_push(&view->matrices, (matrix_record){seat, *sent});
}

static inline void add_difference(viewport *view, uint32_t seat, const ll_mat4 *matrix) {
    affine *sent = &view->sent.items[seat];
    if (!same_column(sent, matrix, 0) || !same_column(sent, matrix, 1) ||
        !same_column(sent, matrix, 2)) {
        add_matrix(view, seat, matrix);
    } else if (!same_column(sent, matrix, 3)) {
        const float *position = &matrix->m[12];
        memcpy(sent->columns[3], position, sizeof sent->columns[3]);
        ll_vec_push(&view->positions,
                    (position_record){seat, {position[0], position[1], position[2]}});
    }
}

static bool sweep(ll_follower *follower, const ll_view *chunk, uint64_t since) {
    viewport *view = (viewport *)follower;
    if (!ll_view_changed(chunk, 0, since)) return true;
    if (view->swept_rows >= SWEPT_ROWS_MAX) return false;
    uint32_t count = ll_view_count(chunk);
    const ll_entity *entities = ll_view_entities(chunk);
    const ll_mat4 *matrices = ll_view_read(chunk, 0);
    for (uint32_t row = 0; row < count; row++) {
        uint32_t seat = ll__roster_at(&follower->roster, entities[row].index);
        if (seat == LL_NO_SEAT) {
            ll__follower_queue_entity(follower, entities[row]);
        } else {
            add_difference(view, seat, &matrices[row]);
        }
    }
    view->swept_rows += count;
    return true;
}

static void add_binding(viewport *view, uint32_t seat, ll_entity entity) {
    const ll_world *world = view->follower.world;
    char guid[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_world_pool(world), ll_entity_guid(world, entity), guid);
    uint16_t length = (uint16_t)strlen(guid);
    ll_text_append(&view->bindings, &seat, sizeof seat);
    ll_text_append(&view->bindings, &length, sizeof length);
    ll_text_append(&view->bindings, guid, length);
    view->bound++;
}

static uint32_t show(ll_follower *follower, uint32_t seat, ll_entity entity, bool fresh) {
    viewport *view = (viewport *)follower;
    const ll_mat4 *matrix =
        ll_entity_get(follower->world, entity, follower->filter.all.items[0].type);
    if (!fresh) {
        add_difference(view, seat, matrix);
        return MATRIX_WORK;
    }
    ll__vec_cover(&view->sent, seat);
    add_binding(view, seat, entity);
    add_matrix(view, seat, matrix);
    return BINDING_WORK;
}

static uint32_t hide(ll_follower *follower, uint32_t seat) {
    ll_vec_push(&((viewport *)follower)->dropped, seat);
    return 1;
}

static void add_section(ll_text *frame, const void *items, size_t count, size_t item_size) {
    if (count) ll_text_append(frame, items, count * item_size);
}

static void flush(ll_follower *follower, bool always) {
    viewport *view = (viewport *)follower;
    view->swept_rows = 0;
    if (!always && !view->dropped.count && !view->matrices.count && !view->positions.count) return;
    frame_header header = {
        .magic = {'L', 'L', 'V', '1'},
        .subscription = follower->base.id,
        .tick = ll_world_tick_count(follower->world),
        .revision = ll_link_revision(follower->base.session->service->link),
        .dropped = view->dropped.count,
        .matrices = view->matrices.count,
        .positions = view->positions.count,
        .bound = view->bound,
    };
    ll_text *frame = &view->frame;
    ll_text_append(frame, &header, sizeof header);
    add_section(frame, view->dropped.items, header.dropped, sizeof(uint32_t));
    add_section(frame, view->matrices.items, header.matrices, sizeof(matrix_record));
    add_section(frame, view->positions.items, header.positions, sizeof(position_record));
    add_section(frame, view->bindings.data, view->bindings.size, 1);
    ll__subscription_send(&follower->base, LL_MESSAGE_BINARY, frame);

    view->dropped.count = view->matrices.count = view->positions.count = view->bound = 0;
    ll_text_free(&view->bindings);
    ll_text_truncate(frame, 0);
}

static void destroy(ll_follower *follower) {
    viewport *view = (viewport *)follower;
    ll_vec_free(&view->sent);
    ll_vec_free(&view->dropped);
    ll_vec_free(&view->matrices);
    ll_vec_free(&view->positions);
    ll_text_free(&view->frame);
    ll_free(view);
}

static const ll_mirror_kind MIRROR = {
    .show = show,
    .hide = hide,
    .flush = flush,
    .destroy = destroy,
    .sweep = sweep,
    .swept_type = MATRIX_TYPE,
};

ll_subscription *ll__viewport_open(ll_session *session, uint64_t period_ns) {
    viewport *view = ll_alloc(sizeof *view);
    ll_filter filter;
    ll__filter_for_type(&filter, MATRIX_TYPE, ll_link_schema(session->service->link));
    ll__follower_open(&view->follower, session, &MIRROR, &filter, period_ns);
    return &view->follower.base;
}
