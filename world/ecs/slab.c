#include "world/ecs/slab.h"

#define ALL_TAKEN UINT32_MAX

ll__slab_place ll__slab_take(struct ll__slabs *slabs, size_t chunk_bytes) {
    ll__slab *slab = LIST_FIRST(slabs);
    if (!slab) {
        slab = ll_realloc(NULL, sizeof *slab + LL__SLAB_CHUNKS * chunk_bytes);
        slab->taken = 0;
        LIST_INSERT_HEAD(slabs, slab, with_room);
    }
    uint32_t index = (uint32_t)__builtin_ctz(~slab->taken);
    slab->taken |= 1U << index;
    if (slab->taken == ALL_TAKEN) LIST_REMOVE(slab, with_room);
    return (ll__slab_place){slab, index};
}

void ll__slab_give_back(struct ll__slabs *slabs, ll__slab_place place) {
    ll__slab *slab = place.slab;
    if (slab->taken == ALL_TAKEN) LIST_INSERT_HEAD(slabs, slab, with_room);
    slab->taken &= ~(1U << place.index);
    if (slab->taken) return;
    LIST_REMOVE(slab, with_room);
    ll_free(slab);
}
