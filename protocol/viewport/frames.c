#include "protocol/viewport/frames.h"

#include "protocol/streams/worklist.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Frames are little-endian, and are copied from memory as it is."
#endif

enum {
    ID_BITS = 29, /* Above them, a position record has a bit for each axis that follows. */
    ALL_AXES = 7,
    BATCH_ROWS = 128,
    MATRIX_WORDS = 13,
    POSITION_WORDS_MAX = 4,
    DRESSED_WORDS = 2,
    SHOW_WORK = 3,
    BINDING_WORK = 24,
    BYTES_PER_WORK = 4,
};

typedef struct frame_header {
    char magic[4];
    uint32_t subscription;
    uint64_t tick, revision;
    uint32_t dropped, matrices, position_words, bound, dressed, defined;
} frame_header;

_Static_assert(sizeof(frame_header) == 48, "a frame has no padding");

#if defined(__SSE2__)
static inline __m128i equal_words(const void *first, const void *second) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(first), _mm_loadu_si128(second));
}

static inline uint32_t unequal_of_three(__m128i equal) {
    return ~(uint32_t)_mm_movemask_ps(_mm_castsi128_ps(equal)) & ALL_AXES;
}
#endif

/* A bit for each of three floats that differs. It goes by their bits, so that a NaN equals itself
 * and is sent once. A fourth word must be readable after both. */
static inline uint32_t differing(const void *first, const void *second) {
#if defined(__SSE2__)
    return unequal_of_three(equal_words(first, second));
#else
    uint32_t a[3], b[3];
    memcpy(a, first, sizeof a);
    memcpy(b, second, sizeof b);
    return (uint32_t)(a[0] != b[0]) | (uint32_t)(a[1] != b[1]) << 1 | (uint32_t)(a[2] != b[2]) << 2;
#endif
}

static inline bool has_turned(const ll_sent_entity *sent, const ll_mat4 *matrix) {
#if defined(__SSE2__)
    __m128i equal = _mm_and_si128(equal_words(sent->axes[0], &matrix->m[0]),
                                  equal_words(sent->axes[1], &matrix->m[4]));
    return unequal_of_three(_mm_and_si128(equal, equal_words(sent->axes[2], &matrix->m[8])));
#else
    return differing(sent->axes[0], &matrix->m[0]) | differing(sent->axes[1], &matrix->m[4]) |
           differing(sent->axes[2], &matrix->m[8]);
#endif
}

static void add_matrix(ll_frames *frames, uint32_t seat, const ll_mat4 *matrix) {
    ll_sent_entity *sent = &frames->sent.items[seat];
    for (size_t column = 0; column < 3; column++)
        memcpy(sent->axes[column], &matrix->m[column * 4], sizeof sent->axes[column]);
    memcpy(sent->position, &matrix->m[12], sizeof sent->position);

    ll_vec_reserve(&frames->matrices, (size_t)frames->matrices.count + MATRIX_WORDS);
    uint32_t *record = frames->matrices.items + frames->matrices.count;
    frames->matrices.count += MATRIX_WORDS;
    record[0] = seat;
    memcpy(record + 1, sent->axes, sizeof sent->axes);
    memcpy(record + 10, sent->position, sizeof sent->position);
}

/* Returns the axes that differ from those sent, and counts them as sent. */
static inline uint32_t take_position(ll_sent_entity *sent, const ll_mat4 *matrix) {
    uint32_t axes = differing(sent->position, &matrix->m[12]);
    memcpy(sent->position, &matrix->m[12], sizeof sent->position);
    return axes;
}

/* Returns the end of the record, if there is one. Every axis is written, and kept only if it
 * changed: a branch on which of a crowd are moving would often be mispredicted. */
static inline uint32_t *put_position(uint32_t *out, uint32_t seat, uint32_t axes,
                                     const ll_mat4 *matrix) {
    uint32_t x = axes & 1, y = axes >> 1 & 1, z = axes >> 2;
    out[0] = seat | axes << ID_BITS;
    memcpy(out + 1, &matrix->m[12], sizeof *out);
    memcpy(out + 1 + x, &matrix->m[13], sizeof *out);
    memcpy(out + 1 + x + y, &matrix->m[14], sizeof *out);
    return out + (axes != 0) + x + y + z;
}

static uint32_t *room_for_positions(ll_words *positions, uint32_t count) {
    ll_vec_reserve(positions, positions->count + (size_t)count * POSITION_WORDS_MAX);
    return positions->items + positions->count;
}

/* In three passes, since in one the place of each store would wait for the loads before it, and the
 * processor could not work on several entities at a time. */
static bool move_batch(ll_frames *frames, const ll_roster *roster, const ll_entity *entities,
                       const ll_mat4 *matrices, uint32_t count) {
    uint32_t seats[BATCH_ROWS], axes[BATCH_ROWS];
    for (uint32_t row = 0; row < count; row++)
        seats[row] = ll__roster_at(roster, entities[row].index);

    ll_sent_entity *sent = frames->sent.items;
    bool all_seated = true;
    uint32_t in_any = 0, in_all = ALL_AXES;
    for (uint32_t row = 0; row < count; row++) {
        uint32_t moved = 0;
        if (seats[row] == LL_NO_SEAT) {
            all_seated = false;
        } else if (has_turned(&sent[seats[row]], &matrices[row])) {
            add_matrix(frames, seats[row], &matrices[row]);
        } else {
            moved = take_position(&sent[seats[row]], &matrices[row]);
        }
        axes[row] = moved;
        in_any |= moved;
        in_all &= moved;
    }

    uint32_t *out = room_for_positions(&frames->positions, count);
    if (in_any != in_all) {
        for (uint32_t row = 0; row < count; row++)
            out = put_position(out, seats[row], axes[row], &matrices[row]);
    } else if (in_all && !(in_all & (in_all - 1))) { /* All along one axis. */
        uint32_t column = 12 + in_all / 2;
        for (uint32_t row = 0; row < count; row++, out += 2) {
            out[0] = seats[row] | in_all << ID_BITS;
            memcpy(out + 1, &matrices[row].m[column], sizeof *out);
        }
    } else if (in_all) { /* A crowd mostly moves alike, and its records are then of one size. */
        for (uint32_t row = 0; row < count; row++)
            out = put_position(out, seats[row], in_all, &matrices[row]);
    }
    frames->positions.count = (uint32_t)(out - frames->positions.items);
    return all_seated;
}

bool ll__frames_move(ll_frames *frames, const ll_roster *roster, const ll_entity *entities,
                     const ll_mat4 *matrices, uint32_t count) {
    bool all_seated = true;
    for (uint32_t first = 0; first < count; first += BATCH_ROWS)
        all_seated &= move_batch(frames, roster, entities + first, matrices + first,
                                 count - first < BATCH_ROWS ? count - first : BATCH_ROWS);
    return all_seated;
}

static void add_binding(ll_frames *frames, uint32_t seat, const ll_pool *pool, ll_guid guid) {
    char text[LL_GUID_BYTES_MAX];
    uint16_t length = (uint16_t)strlen(ll_guid_spell(pool, guid, text));
    ll_text_append(&frames->bindings, &seat, sizeof seat);
    ll_text_append(&frames->bindings, &length, sizeof length);
    ll_text_append(&frames->bindings, text, length);
    frames->bound++;
}

/* Returns the work of defining the look, if it is new. */
static uint32_t dress(ll_frames *frames, uint32_t seat, const ll_pool *pool,
                      const ll_drawn_entity *entity) {
    size_t before = frames->looks.definitions.size;
    uint32_t look = ll__looks_take(&frames->looks, pool, &entity->look);
    uint32_t *worn = &frames->sent.items[seat].look;
    ll__looks_release(&frames->looks, *worn);
    if (look == *worn) return 0;
    *worn = look;
    ll_vec_push(&frames->dressed, seat);
    ll_vec_push(&frames->dressed, look);
    return (uint32_t)((frames->looks.definitions.size - before) / BYTES_PER_WORK);
}

uint32_t ll__frames_show(ll_frames *frames, const ll_pool *pool, uint32_t seat, bool fresh,
                         const ll_drawn_entity *entity) {
    ll__vec_cover(&frames->sent, seat);
    ll_sent_entity *sent = &frames->sent.items[seat];
    if (fresh) add_binding(frames, seat, pool, entity->guid);
    if (fresh || has_turned(sent, entity->matrix)) {
        add_matrix(frames, seat, entity->matrix);
    } else {
        uint32_t *end = put_position(room_for_positions(&frames->positions, 1), seat,
                                     take_position(sent, entity->matrix), entity->matrix);
        frames->positions.count = (uint32_t)(end - frames->positions.items);
    }
    return (fresh ? BINDING_WORK : SHOW_WORK) + dress(frames, seat, pool, entity);
}

void ll__frames_drop(ll_frames *frames, uint32_t seat) {
    ll__looks_release(&frames->looks, frames->sent.items[seat].look);
    frames->sent.items[seat].look = LL_NO_LOOK;
    ll_vec_push(&frames->dropped, seat);
}

static void move_words(ll_words *words, ll_text *frame) {
    if (words->count) ll_text_append(frame, words->items, words->count * sizeof *words->items);
    words->count = 0;
}

static void move_text(ll_text *text, ll_text *frame) {
    if (text->size) ll_text_append(frame, text->data, text->size);
    ll_text_free(text);
}

void ll__frames_send(ll_frames *frames, const ll_subscription *subscription, bool always) {
    if (!always && !frames->dropped.count && !frames->matrices.count && !frames->positions.count &&
        !frames->dressed.count)
        return;
    const ll_link *link = subscription->session->service->link;
    frame_header header = {
        .magic = {'L', 'L', 'V', '1'},
        .subscription = subscription->id,
        .tick = ll_world_tick_count(ll_link_world(link)),
        .revision = ll_link_revision(link),
        .dropped = frames->dropped.count,
        .matrices = frames->matrices.count / MATRIX_WORDS,
        .position_words = frames->positions.count,
        .bound = frames->bound,
        .dressed = frames->dressed.count / DRESSED_WORDS,
        .defined = frames->looks.defined,
    };
    ll_text *frame = &frames->frame;
    ll_text_append(frame, &header, sizeof header);
    move_words(&frames->dropped, frame);
    move_words(&frames->matrices, frame);
    move_words(&frames->positions, frame);
    move_text(&frames->bindings, frame);
    move_words(&frames->dressed, frame);
    move_text(&frames->looks.definitions, frame);
    frames->bound = frames->looks.defined = 0;
    ll__subscription_send(subscription, LL_MESSAGE_BINARY, frame);
    ll_text_truncate(frame, 0);
}

void ll__frames_free(ll_frames *frames) {
    ll_vec_free(&frames->sent);
    ll__looks_free(&frames->looks);
    ll_vec_free(&frames->dropped);
    ll_vec_free(&frames->matrices);
    ll_vec_free(&frames->positions);
    ll_vec_free(&frames->dressed);
    ll_text_free(&frames->bindings);
    ll_text_free(&frames->frame);
}
