/* Writing a viewport's binary frames; docs/frames.md has the layout. An entity's id on the wire
 * is its seat. What was last sent of each is kept, to send only what differs. */
#ifndef LL_PROTOCOL_FRAMES_H
#define LL_PROTOCOL_FRAMES_H

#include "livelink/math.h"
#include "protocol/streams/roster.h"
#include "protocol/streams/subscription.h"
#include "protocol/viewport/looks.h"

#define LL_MATRIX_TYPE "LocalToWorld"

typedef struct ll_sent_matrix {
    _Alignas(16) uint32_t words[16]; /* Compared as bits, so that a NaN equals itself. */
} ll_sent_matrix;

typedef LL_VEC(uint32_t) ll_words;

/* Zeroed is empty. */
typedef struct ll_frames {
    LL_VEC(ll_sent_matrix) sent; /* By seat... */
    ll_words worn;               /* ...as are the looks that they have. */
    ll_looks looks;
    /* The sections of the next frame. */
    ll_words dropped, matrices, positions, dressed;
    ll_text bindings;
    uint32_t bound;
    ll_text frame;
} ll_frames;

typedef struct ll_drawn_entity {
    ll_guid guid;
    const ll_mat4 *matrix;
    ll_look_desc look;
} ll_drawn_entity;

/* Each seat is shown or dropped at most once a frame, though a dropped one may be shown as another
 * entity. Returns the work done. */
uint32_t ll__frames_show(ll_frames *frames, const ll_pool *pool, uint32_t seat, bool fresh,
                         const ll_drawn_entity *entity);
void ll__frames_drop(ll_frames *frames, uint32_t seat);
/* Updates the matrices of a chunk's entities. False if some have no seat, and were left out. */
bool ll__frames_move(ll_frames *frames, const ll_roster *roster, const ll_entity *entities,
                     const ll_mat4 *matrices, uint32_t count);
/* With nothing to say, it sends a frame only if `always`. */
void ll__frames_send(ll_frames *frames, const ll_subscription *subscription, bool always);
void ll__frames_free(ll_frames *frames);

#endif
