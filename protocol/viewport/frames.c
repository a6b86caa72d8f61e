#include "protocol/viewport/frames.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Frames are little-endian, and are copied from memory as it is."
#endif

enum {
    ID_BITS = 29, /* Above them, a position record has a bit for each axis that follows. */
    ALL_AXES = 7,
    POSITION = 12,       /* Where a matrix has it. */
    BASIS_BITS = 0x0777, /* Its last row is never sent. */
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

/* A bit for each of a matrix's numbers that differs from what was sent. */
static inline uint32_t differing(const ll_sent_matrix *sent, const ll_mat4 *matrix) {
#if defined(__SSE2__)
    const __m128i *old = (const __m128i *)sent;
    __m128i equal[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        equal[i] = _mm_cmpeq_epi32(_mm_loadu_si128((const void *)&matrix->m[4 * i]), old[i]);
    __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(equal[0], equal[1]), _mm_packs_epi32(equal[2], equal[3]));
    return (uint32_t)_mm_movemask_epi8(bytes) ^ UINT16_MAX;
#else
    uint32_t words[16], bits = 0;
    memcpy(words, matrix, sizeof words);
    for (uint32_t i = 0; i < 16; i++)
        bits |= (uint32_t)(words[i] != sent->words[i]) << i;
    return bits;
#endif
}

static void add_matrix(ll_frames *frames, uint32_t seat, const ll_mat4 *matrix) {
    memcpy(&frames->sent.items[seat], matrix, sizeof *matrix);
    ll_vec_reserve(&frames->matrices, (size_t)frames->matrices.count + MATRIX_WORDS);
    uint32_t *record = frames->matrices.items + frames->matrices.count;
    frames->matrices.count += MATRIX_WORDS;
    record[0] = seat;
    for (size_t column = 0; column < 4; column++)
        memcpy(record + 1 + 3 * column, &matrix->m[4 * column], 3 * sizeof *record);
}

/* Sends the whole matrix if it has turned. Otherwise returns the axes along which it has moved,
 * and counts them as sent. */
static inline uint32_t take_changes(ll_frames *frames, uint32_t seat, const ll_mat4 *matrix) {
    ll_sent_matrix *sent = &frames->sent.items[seat];
    uint32_t changes = differing(sent, matrix);
    if (changes & BASIS_BITS) {
        add_matrix(frames, seat, matrix);
        return 0;
    }
    memcpy(&sent->words[POSITION], &matrix->m[POSITION], 4 * sizeof(float));
    return changes >> POSITION & ALL_AXES;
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

/* A crowd mostly moves alike, and often along one axis. Takes rows for as long as they do, and
 * returns how many that is. */
static uint32_t move_along_axis(ll_frames *frames, ll_roster roster, const ll_entity *entities,
                                const ll_mat4 *matrices, uint32_t count) {
    ll_sent_matrix *sent = frames->sent.items;
    uint32_t first = count ? ll__roster_at(&roster, entities[0].index) : LL_NO_SEAT;
    uint32_t change = first == LL_NO_SEAT ? 0 : differing(&sent[first], &matrices[0]);
    if (!(change >> POSITION & ALL_AXES) || (change & (change - 1))) return 0;
    size_t word = (size_t)__builtin_ctz(change), row = 0;
    uint32_t *out = room_for_positions(&frames->positions, count);
    for (; row < count; row++) {
        uint32_t seat = ll__roster_at(&roster, entities[row].index), value;
        if (seat == LL_NO_SEAT || differing(&sent[seat], &matrices[row]) != change) break;
        memcpy(&value, &matrices[row].m[word], sizeof value);
        out[2 * row + 1] = value;
        out[2 * row] = seat | change >> POSITION << ID_BITS;
    }
    /* Apart, since the loads of the next row would wait to know where this store goes. */
    for (size_t i = 0; i < row; i++)
        sent[out[2 * i] & ((1U << ID_BITS) - 1)].words[word] = out[2 * i + 1];
    frames->positions.count += 2 * (uint32_t)row;
    return (uint32_t)row;
}

/* In passes, since in one the place of each store would wait for the loads before it, and the
 * processor could not work on several entities at a time. */
static bool move_batch(ll_frames *frames, const ll_roster *roster, const ll_entity *entities,
                       const ll_mat4 *matrices, uint32_t count) {
    uint32_t seats[BATCH_ROWS], axes[BATCH_ROWS];
    for (uint32_t row = 0; row < count; row++)
        seats[row] = ll__roster_at(roster, entities[row].index);

    bool all_seated = true;
    for (uint32_t row = 0; row < count; row++) {
        all_seated &= seats[row] != LL_NO_SEAT;
        axes[row] = seats[row] == LL_NO_SEAT ? 0 : take_changes(frames, seats[row], &matrices[row]);
    }
    uint32_t *out = room_for_positions(&frames->positions, count);
    for (uint32_t row = 0; row < count; row++)
        out = put_position(out, seats[row], axes[row], &matrices[row]);
    frames->positions.count = (uint32_t)(out - frames->positions.items);
    return all_seated;
}

bool ll__frames_move(ll_frames *frames, const ll_roster *roster, const ll_entity *entities,
                     const ll_mat4 *matrices, uint32_t count) {
    bool all_seated = true;
    for (uint32_t first = move_along_axis(frames, *roster, entities, matrices, count);
         first < count; first += BATCH_ROWS)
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
    uint32_t *worn = &frames->worn.items[seat];
    ll__looks_release(&frames->looks, *worn);
    if (look == *worn) return 0;
    *worn = look;
    ll_vec_push(&frames->dressed, seat);
    ll_vec_push(&frames->dressed, look);
    return (uint32_t)((frames->looks.definitions.size - before) / BYTES_PER_WORK);
}

uint32_t ll__frames_show(ll_frames *frames, const ll_pool *pool, uint32_t seat, bool fresh,
                         const ll_drawn_entity *entity) {
    ll_vec_cover(&frames->sent, seat);
    ll_vec_cover(&frames->worn, seat);
    if (fresh) {
        add_binding(frames, seat, pool, entity->guid);
        add_matrix(frames, seat, entity->matrix);
    } else {
        uint32_t axes = take_changes(frames, seat, entity->matrix);
        uint32_t *end =
            put_position(room_for_positions(&frames->positions, 1), seat, axes, entity->matrix);
        frames->positions.count = (uint32_t)(end - frames->positions.items);
    }
    return (fresh ? BINDING_WORK : SHOW_WORK) + dress(frames, seat, pool, entity);
}

void ll__frames_drop(ll_frames *frames, uint32_t seat) {
    ll__looks_release(&frames->looks, frames->worn.items[seat]);
    frames->worn.items[seat] = LL_NO_LOOK;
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
    ll_vec_free(&frames->worn);
    ll__looks_free(&frames->looks);
    ll_vec_free(&frames->dropped);
    ll_vec_free(&frames->matrices);
    ll_vec_free(&frames->positions);
    ll_vec_free(&frames->dressed);
    ll_text_free(&frames->bindings);
    ll_text_free(&frames->frame);
}
