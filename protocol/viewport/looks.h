/* A look is the values of the components that a viewport draws by, and what overlays draw.
 * Entities that are alike share one, so it is written as JSON once, and from then on is a number.
 */
#ifndef LL_PROTOCOL_LOOKS_H
#define LL_PROTOCOL_LOOKS_H

#include "world/base/map.h"
#include "world/base/text.h"
#include "world/base/vec.h"
#include "world/module/pen.h"

/* The look of an entity that has none of the components, and no drawing. */
enum { LL_NO_LOOK = 0 };

typedef struct ll_look_desc {
    const ll_typed_value *parts;
    uint32_t part_count;
    const ll_pen *drawing;
} ll_look_desc;

typedef struct ll_look {
    uint64_t hash;
    uint32_t wearers;
} ll_look;

/* Zeroed is empty. */
typedef struct ll_looks {
    LL_VEC(ll_look) known; /* By number less one. */
    LL_VEC(uint32_t) free_numbers;
    ll_map by_hash;
    /* Those that the subscriber has yet to be told of, as a frame holds them. */
    ll_text definitions;
    uint32_t defined;
} ll_looks;

/* Returns the look's number, and counts one more wearer. */
uint32_t ll__looks_take(ll_looks *looks, const ll_pool *pool, const ll_look_desc *desc);
/* After its last wearer, a number is used again. */
void ll__looks_release(ll_looks *looks, uint32_t number);
void ll__looks_free(ll_looks *looks);

#endif
