#include "protocol/games/attached.h"

#include <string.h>

#include "protocol/games/declarations.h"
#include "protocol/games/onlookers.h"
#include "world/schema/value_json.h"

enum { BYTES_PER_WORK = 4 };

static ll_service *service_of(const ll_attached *game) {
    return game->base.session->service;
}

static bool wants_templates(const ll_attached *game) {
    return cJSON_IsTrue(ll_json_member(game->params, "includePrefab"));
}

/* --- Reading the bake --- */

typedef struct reading {
    ll_attached *game;
    const ll_link *link;
    ll_baked_parts parts;
    ll_text entity;
} reading;

static bool is_baked(const void *bake, ll_guid guid) {
    return ll_bake_owner(bake, guid) != NULL;
}

static bool is_component_of(const ll_baked_part *part, ll_guid guid) {
    return part->type && ll_guid_equal(part->entity, guid);
}

static bool is_wanted(const reading *work, const ll_baked *baked, ll_guid guid) {
    bool is_asset = !ll_scene_find(ll_link_scene(work->link), ll_baked_guid(baked));
    bool is_template = !ll_guid_is_null(ll_baked_template(baked));
    if (is_asset || (is_template && !wants_templates(work->game))) return false;
    const cJSON *any = ll_json_member(work->game->params, "any");
    if (!any || !any->child) return true;
    LL_VEC_EACH (const ll_baked_part, part, &work->parts)
        for (const cJSON *name = any->child; name && is_component_of(part, guid); name = name->next)
            if (strcmp(name->valuestring, part->type->name) == 0) return true;
    return false;
}

static const char *write_entity(reading *work, const ll_baked *baked, ll_guid guid) {
    const ll_pool *pool = ll_schema_pool(ll_link_schema(work->link));
    ll_value_writer writer = {pool, ll_link_bake(work->link), is_baked};
    char spelling[LL_GUID_BYTES_MAX];
    ll_text *out = &work->entity;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), ll_guid_spell(pool, guid, spelling));
    ll_write_string(ll_write_key(out, "name"), ll_string_text(ll_baked_name(baked)));
    ll_write_begin_object(ll_write_key(out, "components"));
    LL_VEC_EACH (const ll_baked_part, part, &work->parts) {
        const ll_type *type = part->type;
        if (is_component_of(part, guid) && !(type->flags & LL_TYPE_DERIVED))
            ll_value_write(&writer, &type->value, part->value, ll_write_key(out, type->name));
    }
    ll_write_end_object(out);
    ll_write_end_object(out);
    return out->data;
}

/* Returns the work done. */
static size_t offer_next(reading *work) {
    ll_attached *game = work->game;
    bool surveyed;
    ll_guid guid = ll__agenda_take(&game->agenda, &surveyed);
    const ll_baked *baked = ll_bake_owner(ll_link_bake(work->link), guid);
    ll_baked_list(ll_link_bake(work->link), baked, &work->parts);
    LL_VEC_EACH (const ll_baked_part, part, &work->parts)
        if (surveyed && !part->type && !ll_guid_equal(part->entity, guid))
            ll__agenda_add(&game->agenda, part->entity);

    ll_text_truncate(&work->entity, 0);
    bool wanted = baked && is_wanted(work, baked, guid);
    ll__ledger_offer(&game->ledger, ll_link_schema(work->link), guid,
                     wanted ? write_entity(work, baked, guid) : NULL);
    return 1 + work->parts.count + work->entity.size / BYTES_PER_WORK;
}

/* --- Batches --- */

static bool is_full(const ll_attached *game) {
    return game->ledger.offers.count >= game->batch_changes_max ||
           game->ledger.changes.size >= LL_GAME_BATCH_BYTES_MAX;
}

static void fill_batch(ll_attached *game, uint32_t budget) {
    reading work = {.game = game, .link = service_of(game)->link};
    if (game->agenda.survey_owed)
        ll__agenda_start_survey(&game->agenda, work.link, &game->ledger, wants_templates(game));
    for (size_t done = 0; done < budget && ll__agenda_count(&game->agenda) && !is_full(game);)
        done += offer_next(&work);
    ll_vec_free(&work.parts);
    ll_text_free(&work.entity);
}

static void send_batch(ll_attached *game, uint64_t now_ns, bool more) {
    ll_text *out = ll__notification_begin(&game->base, "game.batch");
    ll_write_uint(ll_write_key(out, "batch"), ++game->batch);
    ll_write_uint(ll_write_key(out, "revision"), ll_link_revision(service_of(game)->link));
    ll_write_begin_array(ll_write_key(out, "changes"));
    ll_text_append(out, ll_text_string(&game->ledger.changes), game->ledger.changes.size);
    ll_write_end_array(out);
    if (game->syncing && more) ll_write_bool(ll_write_key(out, "partial"), true);
    ll__subscription_send(&game->base, LL_MESSAGE_NOTIFICATION, ll__notification_end(&game->base));
    game->awaiting = true;
    game->sent_ns = now_ns;
}

static void feed(ll_attached *game, uint64_t now_ns, uint32_t budget) {
    fill_batch(game, budget);
    bool more = ll__agenda_count(&game->agenda) > 0;
    if (!more) game->leads_to = ll_link_revision(service_of(game)->link);
    if (game->ledger.offers.count || (game->syncing && !more))
        send_batch(game, now_ns, more);
    else
        game->revision = game->leads_to;
    game->syncing &= more;
}

void ll__attached_settle(ll_attached *game) {
    ll__ledger_settle(&game->ledger);
    game->awaiting = game->stalled = false;
    game->live = !game->syncing;
    game->revision = game->leads_to;
    ll__onlookers_stir(service_of(game));
}

/* --- The subscription --- */

static void note_edit(void *context, const ll_transaction *transaction) {
    ll_attached *game = context;
    ll__agenda_add_changes(&game->agenda, &transaction->result->changes);
    ll__onlookers_stir(service_of(game));
}

static void notice(ll_subscription *subscription, ll_event event) {
    ll_attached *game = (ll_attached *)subscription;
    ll_link *link = service_of(game)->link;
    if (event == LL_EVENT_SCENE_CLOSING) ll_link_unlisten(link, &game->listener);
    if (event != LL_EVENT_SCENE_OPENED) return;
    ll_link_listen(link, &game->listener);
    game->agenda.survey_owed = game->types_owed = true;
}

static bool has_news(const ll_attached *game) {
    return game->syncing || game->agenda.survey_owed || ll__agenda_count(&game->agenda) ||
           game->leads_to != ll_link_revision(service_of(game)->link);
}

/* Looking at the past must not cost a game its state, so it keeps the scene that it had. */
static bool is_held(const ll_attached *game) {
    return game->resuming || service_of(game)->playback.active;
}

static bool types_changed(const ll_attached *game) {
    uint64_t version = ll_schema_version(ll_link_schema(service_of(game)->link));
    return !is_held(game) && (game->types_owed || game->schema_version != version);
}

static uint64_t due(const ll_subscription *subscription) {
    const ll_attached *game = (const ll_attached *)subscription;
    if (game->watched_owed || types_changed(game)) return 0;
    if (game->awaiting) return game->stalled ? LL_NEVER : game->sent_ns + LL_GAME_STALL_NS;
    return !is_held(game) && has_news(game) ? 0 : LL_NEVER;
}

static void review_types(ll_attached *game) {
    ll_service *service = service_of(game);
    ll_text_truncate(&game->problem, 0);
    ll_error error;
    if ((game->types_owed && !ll__game_types_declare(service, game->params, NULL, &error)) ||
        !ll__game_types_agree(service, game->params, &error))
        ll_text_add(&game->problem, error.message);
    game->types_owed = false;
    game->schema_version = ll_schema_version(ll_link_schema(service->link));
    game->agenda.survey_owed = true; /* A change set does not tell of fields that came or went. */
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    ll_attached *game = (ll_attached *)subscription;
    if (types_changed(game)) review_types(game);
    if (game->watched_owed) ll__onlookers_tell_watched(game);
    if (game->awaiting)
        game->stalled = now_ns >= game->sent_ns + LL_GAME_STALL_NS;
    else if (!is_held(game))
        feed(game, now_ns, work);
    ll__onlookers_stir(service_of(game));
}

/* No reply waits for a game. */
static bool caught_up(const ll_subscription *subscription) {
    (void)subscription;
    return true;
}

static void destroy(ll_subscription *subscription) {
    ll_attached *game = (ll_attached *)subscription;
    ll_service *service = service_of(game);
    ll__games_unlist(&service->games.attached, game);
    ll__onlookers_stir(service);
    ll_link_unlisten(service->link, &game->listener);
    LL_MAP_EACH (entry, &game->values)
        cJSON_Delete(entry->pointer);
    ll_map_free(&game->values);
    ll__agenda_free(&game->agenda);
    ll__ledger_free(&game->ledger);
    ll_text_free(&game->problem);
    cJSON_Delete(game->params);
    ll_free(game);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

ll_attached *ll__attached_open(ll_session *session, cJSON *params) {
    ll_service *service = session->service;
    const cJSON *limit = ll_json_member(params, "limit");
    ll_attached *game = ll_alloc(sizeof *game);
    *game = (ll_attached){
        .params = params,
        .batch_changes_max = limit ? (uint32_t)limit->valuedouble : LL_GAME_BATCH_CHANGES_DEFAULT,
        .listener = {.context = game, .applied = note_edit},
        .agenda = {.survey_owed = true},
        .resuming = cJSON_IsTrue(ll_json_member(params, "resume")),
        .schema_version = ll_schema_version(ll_link_schema(service->link)),
        .types_owed = service->playback.active,
        .syncing = true,
        .watched_owed = service->games.onlookers.count > 0,
    };
    ll__subscription_add(session, &game->base, &KIND);
    ll_link_listen(service->link, &game->listener);
    ll_vec_push(&service->games.attached, game);
    ll__onlookers_stir(service);
    return game;
}
