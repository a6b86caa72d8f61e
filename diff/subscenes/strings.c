#include "diff/subscenes/strings.h"

#include <string.h>

#include "world/base/guid.h"
#include "world/base/pool.h"

enum { LOOK_AHEAD = 16 }; /* Enough for a load from memory to arrive. */

void ll__strings_init(ll__strings *strings) {
    strings->items = ll_alloc(((size_t)strings->count + 1) * sizeof *strings->items);
}

void ll__strings_free(ll__strings *strings) {
    ll_free(strings->items);
}

ll_span ll__strings_text(const ll__strings *strings, uint32_t number) {
    if (number == 0) return (ll_span){"", 0};
    uint32_t start = number > 1 ? strings->ends[number - 2] : 0;
    return (ll_span){strings->bytes + start, strings->ends[number - 1] - start};
}

static uint32_t all_uses(const ll__table_string *string) {
    return string->uses[LL__OWNER] + string->uses[LL__MEMBER] + string->uses[LL__ROW_NAME];
}

const ll_blob *ll__strings_blob(ll__strings *strings, uint32_t number) {
    if (number == 0 || number > strings->count) return NULL;
    ll__table_string *string = &strings->items[number];
    if (string->blob) return string->blob;
    ll_span text = ll__strings_text(strings, number);
    if (!string->hash) string->hash = ll_hash_bytes(text.data, text.size);
    string->blob = ll__blob_make_hashed(strings->pool, text.data, text.size, string->hash,
                                        all_uses(string) + 1);
    return string->blob;
}

/* Strings are numbered as the blocks first need them, so this takes no more than are due. */
static void join_up_to(ll__strings *strings, uint32_t highest) {
    while (strings->joined < highest) {
        while (strings->hashed < highest && strings->hashed < strings->joined + LOOK_AHEAD) {
            ll_span text = ll__strings_text(strings, ++strings->hashed);
            strings->items[strings->hashed].hash = ll_hash_bytes(text.data, text.size);
            ll_pool_prefetch(strings->pool, strings->items[strings->hashed].hash);
        }
        ll__strings_blob(strings, ++strings->joined);
    }
}

uint32_t ll__strings_count(ll__strings *strings, const uint32_t *numbers, uint32_t rows) {
    ll__table_string *items = strings->items;
    const uint32_t *members = numbers + rows, *names = members + rows;
    uint32_t highest = 0;
    for (size_t row = 0; row < rows; row++) {
        uint32_t owner = numbers[row], member = members[row], name = names[row];
        if (owner > highest) highest = owner;
        if (member > highest) highest = member;
        if (name > highest) highest = name;
        if (highest > strings->count) break;
        items[owner].uses[LL__OWNER]++;
        items[member].uses[LL__MEMBER]++;
        items[name].uses[LL__ROW_NAME]++;
    }
    return highest;
}

void ll__strings_uncount(ll__strings *strings) {
    for (uint32_t i = 0; i <= strings->count; i++)
        memset(strings->items[i].uses, 0, sizeof strings->items[i].uses);
}

void ll__strings_release(ll__strings *strings) {
    for (uint32_t i = 1; i <= strings->count; i++) {
        ll_blob_release_many(strings->items[i].blob, all_uses(&strings->items[i]) + 1);
        strings->items[i].blob = NULL;
    }
    strings->hashed = strings->joined = 0;
}

bool ll__strings_check(const ll__strings *strings, size_t *longest) {
    static const ll_guid_half HALVES[] = {
        [LL__OWNER] = LL_GUID_OWNER, [LL__MEMBER] = LL_GUID_MEMBER};
    size_t most[2] = {0};
    for (uint32_t i = 0; i <= strings->count; i++) {
        ll_span text = ll__strings_text(strings, i);
        for (ll__role role = LL__OWNER; role <= LL__MEMBER; role++) {
            if (!strings->items[i].uses[role]) continue;
            if (!ll_guid_half_valid(HALVES[role], text.data, text.size)) return false;
            if (text.size > most[role]) most[role] = text.size;
        }
    }
    *longest = most[LL__OWNER] + most[LL__MEMBER];
    return true;
}

void ll__strings_name_rows(ll__strings *strings, const uint32_t *numbers, uint32_t rows,
                           uint32_t highest, ll_guid *guids, const ll_string **names) {
    join_up_to(strings, highest);
    const ll__table_string *items = strings->items;
    const uint32_t *members = numbers + rows, *named = members + rows;
    for (size_t row = 0; row < rows; row++) {
        guids[row] = (ll_guid){items[numbers[row]].hash, items[members[row]].hash};
        names[row] = items[named[row]].blob;
    }
}
