#include "world/ecs/slab.h"

#include "world/base/pages.h"
#include "world/ecs/world.h"

#define ALL_TAKEN UINT32_MAX

enum {
    SLAB_BYTES = LL__SLAB_CHUNKS * LL_CHUNK_BYTES,
    PAGE_SLABS = LL_HUGE_PAGE_BYTES / SLAB_BYTES
};

/* What one section leaves, the next will want; a new page has to be zeroed first. */
enum { SPARE_SLABS_MAX = (16 << 20) / SLAB_BYTES };

typedef struct ll__page {
    ll__slab slabs[PAGE_SLABS];
    uint32_t used;
} page;

static void add_page(ll__quarry *quarry) {
    page *fresh = ll_alloc(sizeof *fresh);
    unsigned char *bytes = ll_pages_take(LL_HUGE_PAGE_BYTES);
    for (size_t i = PAGE_SLABS; i-- > 0;) {
        fresh->slabs[i] = (ll__slab){.page = fresh, .bytes = bytes + i * SLAB_BYTES};
        LIST_INSERT_HEAD(&quarry->unused, &fresh->slabs[i], link);
    }
    quarry->count += PAGE_SLABS;
}

static void free_page(ll__quarry *quarry, page *unused) {
    for (size_t i = 0; i < PAGE_SLABS; i++)
        LIST_REMOVE(&unused->slabs[i], link);
    quarry->count -= PAGE_SLABS;
    ll_pages_give_back(unused->slabs[0].bytes, LL_HUGE_PAGE_BYTES);
    ll_free(unused);
}

static void move_slab(ll__slab *slab, struct ll__slabs *list) {
    LIST_REMOVE(slab, link);
    LIST_INSERT_HEAD(list, slab, link);
}

ll__slab_place ll__slab_take(ll__quarry *quarry, struct ll__slabs *with_room) {
    if (LIST_EMPTY(with_room)) {
        if (!quarry->count) add_page(quarry);
        move_slab(LIST_FIRST(&quarry->unused), with_room);
        LIST_FIRST(with_room)->page->used++;
        quarry->count--;
    }
    ll__slab *slab = LIST_FIRST(with_room);
    uint32_t index = (uint32_t)__builtin_ctz(~slab->taken);
    slab->taken |= 1U << index;
    if (slab->taken == ALL_TAKEN) LIST_REMOVE(slab, link);
    return (ll__slab_place){slab, index};
}

void ll__slab_give_back(ll__quarry *quarry, struct ll__slabs *with_room, ll__slab_place place) {
    ll__slab *slab = place.slab;
    if (slab->taken == ALL_TAKEN) LIST_INSERT_HEAD(with_room, slab, link);
    slab->taken &= ~(1U << place.index);
    if (slab->taken) return;
    move_slab(slab, &quarry->unused);
    quarry->count++;
    if (--slab->page->used == 0 && quarry->count > SPARE_SLABS_MAX) free_page(quarry, slab->page);
}

void ll__quarry_free(ll__quarry *quarry) {
    while (quarry->count)
        free_page(quarry, LIST_FIRST(&quarry->unused)->page);
}
