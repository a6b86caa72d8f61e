#include "protocol/games/onlookers.h"

#define PERIOD_NS (LL_SECOND_NS / 10)

struct ll_onlooker {
    ll_subscription base;
    cJSON *entities;
    ll_map watched; /* The members of `entities`, by ll_guid_key. */
    bool owed;
    uint64_t next_ns;
};

/* --- What is watched --- */

/* Fills `watched` with the spellings of what `only` watches; if NULL, anyone. */
static void gather_watched(const ll_service *service, const ll_onlooker *only, ll_map *watched) {
    *watched = (ll_map){0};
    LL_VEC_EACH (ll_onlooker *const, onlooker, &service->games.onlookers) {
        if (only && *onlooker != only) continue;
        LL_MAP_EACH (entry, &(*onlooker)->watched)
            ll_map_put(watched, entry->key, ((const cJSON *)entry->pointer)->valuestring);
    }
}

uint32_t ll__onlookers_watched_count(const ll_service *service) {
    ll_map watched;
    gather_watched(service, NULL, &watched);
    uint32_t count = watched.count;
    ll_map_free(&watched);
    return count;
}

bool ll__onlookers_watch(const ll_service *service, ll_guid guid) {
    LL_VEC_EACH (ll_onlooker *const, onlooker, &service->games.onlookers)
        if (ll_map_find(&(*onlooker)->watched, ll_guid_key(guid))) return true;
    return false;
}

static void drop_unwatched_values(ll_attached *game, const ll_map *watched) {
    ll_map kept = {0};
    LL_MAP_EACH (entry, &game->values) {
        if (ll_map_find(watched, entry->key))
            ll_map_put(&kept, entry->key, entry->pointer);
        else
            cJSON_Delete(entry->pointer);
    }
    ll_map_free(&game->values);
    game->values = kept;
}

void ll__onlookers_tell_watched(ll_attached *game) {
    ll_map watched;
    gather_watched(game->base.session->service, NULL, &watched);
    drop_unwatched_values(game, &watched);
    ll_text *out = ll__notification_begin(&game->base, "game.watched");
    ll_write_begin_array(ll_write_key(out, "entities"));
    LL_MAP_EACH (entry, &watched)
        ll_write_string(out, entry->pointer);
    ll_write_end_array(out);
    ll__subscription_send(&game->base, LL_MESSAGE_NOTIFICATION, ll__notification_end(&game->base));
    ll_map_free(&watched);
    game->watched_owed = false;
}

static void watched_changed(const ll_onlooker *onlooker) {
    if (onlooker->watched.count == 0) return;
    LL_VEC_EACH (ll_attached *, game, &onlooker->base.session->service->games.attached)
        (*game)->watched_owed = true;
}

/* --- Describing games --- */

static const char *state_of(const ll_attached *game) {
    if (game->stalled) return "stalled";
    return game->live ? "live" : "syncing";
}

static uint32_t write_rejections_of(const ll_holding *holding, ll_text *out) {
    if (!holding) return 0;
    ll_write_raw(out, holding->rejections.data, holding->rejections.size);
    return holding->rejection_count;
}

/* Those of watched entities come first, and are never left out. */
static void write_rejections(const ll_ledger *ledger, const ll_map *watched, ll_text *out) {
    uint32_t listed = 0;
    ll_write_begin_array(out);
    LL_MAP_EACH (entry, watched)
        listed += write_rejections_of(ll_map_get(&ledger->disputed, entry->key), out);
    LL_MAP_EACH (entry, &ledger->disputed) {
        if (listed >= LL_GAME_REJECTIONS_LISTED_MAX) break;
        if (!ll_map_find(watched, entry->key)) listed += write_rejections_of(entry->pointer, out);
    }
    ll_write_end_array(out);
}

static void write_game(const ll_attached *game, const ll_map *watched, ll_text *out) {
    const ll_ledger *ledger = &game->ledger;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "game"), game->base.id);
    ll_write_string(ll_write_key(out, "name"), ll_json_text(game->params, "name"));
    ll_write_string(ll_write_key(out, "state"), state_of(game));
    ll_write_uint(ll_write_key(out, "revision"), game->revision);
    ll_write_uint(ll_write_key(out, "entities"), ledger->present);
    ll_write_uint(ll_write_key(out, "pending"),
                  ledger->offers.count + ll__agenda_count(&game->agenda));
    ll_write_uint(ll_write_key(out, "accepted"), ledger->accepted);
    ll_write_uint(ll_write_key(out, "rejected"), ledger->rejected);
    write_rejections(ledger, watched, ll_write_key(out, "rejections"));
    if (game->problem.size) ll_write_string(ll_write_key(out, "problem"), game->problem.data);
    ll_write_begin_object(ll_write_key(out, "values"));
    LL_MAP_EACH (entry, watched) {
        const cJSON *values = ll_map_get(&game->values, entry->key);
        if (values) ll_write_json(ll_write_key(out, entry->pointer), values);
    }
    ll_write_end_object(out);
    ll_write_end_object(out);
}

void ll__games_write(const ll_service *service, const ll_onlooker *onlooker, ll_text *out) {
    ll_map watched;
    gather_watched(service, onlooker, &watched);
    ll_write_begin_array(out);
    LL_VEC_EACH (ll_attached *const, game, &service->games.attached)
        write_game(*game, &watched, out);
    ll_write_end_array(out);
    ll_map_free(&watched);
}

/* --- The subscription --- */

void ll__onlookers_stir(ll_service *service) {
    LL_VEC_EACH (ll_onlooker *, onlooker, &service->games.onlookers)
        (*onlooker)->owed = true;
}

static void notice(ll_subscription *subscription, ll_event event) {
    (void)subscription, (void)event;
}

static uint64_t due(const ll_subscription *subscription) {
    const ll_onlooker *onlooker = (const ll_onlooker *)subscription;
    return onlooker->owed ? onlooker->next_ns : LL_NEVER;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    (void)work;
    ll_onlooker *onlooker = (ll_onlooker *)subscription;
    onlooker->owed = false;
    onlooker->next_ns = now_ns + PERIOD_NS;
    ll_text *out = ll__notification_begin(subscription, "game.changed");
    ll__games_write(subscription->session->service, onlooker, ll_write_key(out, "games"));
    ll__subscription_send(subscription, LL_MESSAGE_NOTIFICATION,
                          ll__notification_end(subscription));
}

static bool caught_up(const ll_subscription *subscription) {
    (void)subscription;
    return true;
}

static void destroy(ll_subscription *subscription) {
    ll_onlooker *onlooker = (ll_onlooker *)subscription;
    ll__games_unlist(&subscription->session->service->games.onlookers, onlooker);
    watched_changed(onlooker);
    ll_map_free(&onlooker->watched);
    cJSON_Delete(onlooker->entities);
    ll_free(onlooker);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_subscription *ll__onlooker_open(ll_session *session, const cJSON *entities) {
    ll_onlooker *onlooker = ll_alloc(sizeof *onlooker);
    ll__subscription_add(session, &onlooker->base, &KIND);
    onlooker->owed = true;
    onlooker->entities = cJSON_Duplicate(entities, true);
    cJSON *guid;
    cJSON_ArrayForEach (guid, onlooker->entities)
        ll_map_put(&onlooker->watched, ll_guid_key(ll_guid_parse(guid->valuestring)), guid);
    ll_vec_push(&session->service->games.onlookers, onlooker);
    watched_changed(onlooker);
    return &onlooker->base;
}
