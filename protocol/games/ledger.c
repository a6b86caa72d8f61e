#include "protocol/games/ledger.h"

#include <string.h>

#include "protocol/games/compare.h"
#include "world/base/json_write.h"
#include "world/base/pointer.h"

static char *copy_of(const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    return text ? memcpy(ll_alloc(size), text, size) : NULL;
}

static ll_holding *add_holding(ll_ledger *ledger, ll_guid guid, const char *spelling) {
    size_t size = strlen(spelling) + 1;
    ll_holding *holding = ll_alloc(sizeof *holding + size);
    holding->guid = guid;
    memcpy(holding->spelling, spelling, size);
    ll_map_put(&ledger->holdings, ll_guid_key(guid), holding);
    return holding;
}

static void free_holding(ll_holding *holding) {
    ll_free(holding->held);
    ll_free(holding->offered);
    ll_text_free(&holding->rejections);
    ll_free(holding);
}

static void drop_if_idle(ll_ledger *ledger, ll_holding *holding) {
    if (holding->present || holding->rejection_count) return;
    ll_map_remove(&ledger->holdings, ll_guid_key(holding->guid));
    free_holding(holding);
}

static void set_held(ll_ledger *ledger, ll_holding *holding, bool present, const char *entity) {
    ledger->present = ledger->present - holding->present + present;
    holding->present = present;
    ll_free(holding->held);
    holding->held = copy_of(entity);
}

static void clear_rejections(ll_ledger *ledger, ll_holding *holding) {
    ll_map_remove(&ledger->disputed, ll_guid_key(holding->guid));
    ledger->rejected -= holding->rejection_count;
    holding->rejection_count = 0;
    ll_text_free(&holding->rejections);
}

void ll__ledger_hold(ll_ledger *ledger, const char *spelling, const char *entity) {
    ll_guid guid = ll_guid_parse(spelling);
    ll_holding *holding = ll_map_get(&ledger->holdings, ll_guid_key(guid));
    set_held(ledger, holding ? holding : add_holding(ledger, guid, spelling), true, entity);
}

/* --- Offering --- */

typedef struct offering {
    ll_ledger *ledger;
    ll_holding *holding;
} offering;

/* Leaves the object open. */
static void write_change(const ll_offer *offer, ll_text *out) {
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "op"), offer->op);
    ll_write_string(ll_write_key(out, "guid"), offer->holding->spelling);
    if (offer->path) ll_write_string(ll_write_key(out, "path"), offer->path);
}

static void add_offer(const offering *to, const char *op, const char *path) {
    ll_offer offer = {.holding = to->holding, .op = op, .path = copy_of(path)};
    ll_vec_push(&to->ledger->offers, offer);
    write_change(&offer, &to->ledger->changes);
}

static void offer_leaf(void *context, const char *path, const cJSON *value) {
    const offering *to = context;
    add_offer(to, value ? "set" : "unset", path);
    if (value) ll_write_json(ll_write_key(&to->ledger->changes, "value"), value);
    ll_write_end_object(&to->ledger->changes);
}

static void offer_whole(const offering *to, const char *entity) {
    ll_text *out = &to->ledger->changes;
    add_offer(to, entity ? "create" : "delete", NULL);
    if (entity) ll_write_raw(ll_write_key(out, "value"), entity, strlen(entity));
    ll_write_end_object(out);
}

static void offer_leaves(offering *to, const ll_schema *schema, const char *entity) {
    cJSON *before = ll_json_parse_exact(to->holding->held);
    cJSON *after = ll_json_parse_exact(entity);
    ll__entities_compare(schema, before, after, offer_leaf, to);
    cJSON_Delete(before);
    cJSON_Delete(after);
}

void ll__ledger_offer(ll_ledger *ledger, const ll_schema *schema, ll_guid guid,
                      const char *entity) {
    ll_holding *holding = ll_map_get(&ledger->holdings, ll_guid_key(guid));
    if (holding ? holding->in_batch : !entity) return;
    char spelling[LL_GUID_BYTES_MAX];
    if (!holding)
        holding = add_holding(ledger, guid, ll_guid_spell(ll_schema_pool(schema), guid, spelling));

    offering to = {ledger, holding};
    uint32_t earlier = ledger->offers.count;
    if (entity && holding->held) {
        if (strcmp(holding->held, entity) != 0) offer_leaves(&to, schema, entity);
    } else if (entity || holding->present) {
        offer_whole(&to, entity);
    }
    holding->in_batch = ledger->offers.count > earlier;
    if (holding->in_batch) {
        holding->offered = copy_of(entity);
        return;
    }
    /* The scene has come round to what the game holds. */
    clear_rejections(ledger, holding);
    drop_if_idle(ledger, holding);
}

/* --- Settling --- */

static void add_rejection(ll_ledger *ledger, const ll_offer *offer) {
    ll_holding *holding = offer->holding;
    char reason[LL_GAME_REASON_BYTES_MAX];
    ll_copy_text(reason, sizeof reason, offer->reason);
    write_change(offer, &holding->rejections);
    ll_write_string(ll_write_key(&holding->rejections, "reason"), reason);
    ll_write_end_object(&holding->rejections);
    holding->rejection_count++;
    ledger->rejected++;
    ll_map_put(&ledger->disputed, ll_guid_key(holding->guid), holding);
}

/* The path came from comparing the two, so both have all of it but the last step. */
static void take_back(cJSON *entity, const cJSON *before, const char *path) {
    ll_pointer pointer;
    if (!ll_pointer_parse(&pointer, path, &(ll_error){0})) return;
    for (uint32_t i = 0; i + 1 < pointer.count; i++) {
        entity = ll_json_step(entity, pointer.steps[i]);
        before = ll_json_step(before, pointer.steps[i]);
    }
    const char *last = pointer.steps[pointer.count - 1];
    cJSON *old = cJSON_Duplicate(ll_json_step(before, last), true);
    if (!old)
        cJSON_DeleteItemFromObjectCaseSensitive(entity, last);
    else if (cJSON_IsArray(entity))
        cJSON_ReplaceItemViaPointer(entity, ll_json_step(entity, last), old);
    else
        ll_json_put(entity, last, old);
}

static void hold_accepted_leaves(ll_ledger *ledger, const ll_offer *first, const ll_offer *end) {
    ll_holding *holding = first->holding;
    cJSON *before = ll_json_parse_exact(holding->held);
    cJSON *entity = ll_json_parse_exact(holding->offered);
    for (const ll_offer *offer = first; offer < end; offer++)
        if (offer->reason) take_back(entity, before, offer->path);
    ll_text text = {0};
    ll_write_json(&text, entity);
    set_held(ledger, holding, true, text.data);
    ll_text_free(&text);
    cJSON_Delete(before);
    cJSON_Delete(entity);
}

/* Settles the offers of one entity. */
static void settle_holding(ll_ledger *ledger, const ll_offer *first, const ll_offer *end) {
    ll_holding *holding = first->holding;
    clear_rejections(ledger, holding);
    for (const ll_offer *offer = first; offer < end; offer++) {
        if (offer->reason) add_rejection(ledger, offer);
        ledger->accepted += !offer->reason;
    }
    if (holding->rejection_count == 0)
        set_held(ledger, holding, holding->offered != NULL, holding->offered);
    else if (first->path)
        hold_accepted_leaves(ledger, first, end);
    ll_free(holding->offered);
    holding->offered = NULL;
    holding->in_batch = false;
    drop_if_idle(ledger, holding);
}

static void drop_offers(ll_ledger *ledger) {
    LL_VEC_EACH (ll_offer, offer, &ledger->offers)
        ll_free(offer->path);
    ll_vec_free(&ledger->offers);
    ll_text_free(&ledger->changes);
}

void ll__ledger_settle(ll_ledger *ledger) {
    const ll_offer *offers = ledger->offers.items;
    for (uint32_t first = 0, end = 0; first < ledger->offers.count; first = end) {
        while (end < ledger->offers.count && offers[end].holding == offers[first].holding)
            end++;
        settle_holding(ledger, &offers[first], &offers[end]);
    }
    drop_offers(ledger);
}

void ll__ledger_free(ll_ledger *ledger) {
    drop_offers(ledger);
    LL_MAP_EACH (entry, &ledger->holdings)
        free_holding(entry->pointer);
    ll_map_free(&ledger->holdings);
    ll_map_free(&ledger->disputed);
}
