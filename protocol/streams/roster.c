/* Seats by GUID and by entity index. */
#include "protocol/streams/roster.h"

uint32_t ll__roster_find(const ll_roster *roster, ll_guid guid) {
    const ll_map_entry *entry = ll_map_find(&roster->by_guid, ll_guid_key(guid));
    return entry ? (uint32_t)entry->number : LL_NO_SEAT;
}

uint32_t ll__roster_add(ll_roster *roster, ll_guid guid) {
    uint32_t seat = roster->free_seats.count ? roster->free_seats.items[--roster->free_seats.count]
                                             : roster->seats.count;
    ll_vec_cover(&roster->seats, seat);
    roster->seats.items[seat].guid = guid;
    ll_map_insert(&roster->by_guid, ll_guid_key(guid))->number = seat;
    return seat;
}

void ll__roster_remove(ll_roster *roster, uint32_t seat) {
    ll_seat *leaving = &roster->seats.items[seat];
    ll_map_remove(&roster->by_guid, ll_guid_key(leaving->guid));
    ll_free(leaving->spelling);
    *leaving = (ll_seat){0};
    ll_vec_push(&roster->free_seats, seat);
}

void ll__roster_place(ll_roster *roster, uint32_t index, uint32_t seat) {
    if (ll__roster_at(roster, index) == seat) return;
    ll_vec_cover(&roster->by_index, index);
    roster->by_index.items[index] = seat + 1;
}

const char *ll__roster_spell(ll_roster *roster, uint32_t seat, const ll_pool *pool) {
    ll_seat *taken = &roster->seats.items[seat];
    if (!taken->spelling) {
        char text[LL_GUID_BYTES_MAX];
        size_t size = strlen(ll_guid_spell(pool, taken->guid, text)) + 1;
        taken->spelling = memcpy(ll_alloc(size), text, size);
    }
    return taken->spelling;
}

void ll__roster_free(ll_roster *roster) {
    LL_VEC_EACH (ll_seat, seat, &roster->seats)
        ll_free(seat->spelling);
    ll_vec_free(&roster->seats);
    ll_vec_free(&roster->free_seats);
    ll_vec_free(&roster->by_index);
    ll_map_free(&roster->by_guid);
}
