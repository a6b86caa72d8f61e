/* Following the world's changes. An item of work is an entity's index (even) or a seat (odd): the
 * first finds newcomers, and the second those who have gone. */
#include "protocol/streams/follower.h"

#include <assert.h>

#include "world/base/sort.h"

#define NEXT_ROUND UINT64_MAX

enum { REFUSAL_WORK = 4 };
enum { CANDIDATES_MAX = 1 << 12 }; /* Listing and sorting more at one go would hold up a tick. */

static ll_service *service_of(const ll_follower *follower) {
    return follower->base.session->service;
}

static bool has_ticked(const ll_follower *follower) {
    return follower->round_ticks != service_of(follower)->ticks;
}

/* Only sweeps need seats by index, and the table is as long as the world. */
static void place(ll_follower *follower, uint32_t index, uint32_t seat) {
    if (follower->mirror->sweep) ll__roster_place(&follower->roster, index, seat);
}

/* --- Noting what may have changed --- */

static void queue(ll_follower *follower, uint32_t item) {
    ll__worklist_push(follower->editing ? &follower->edited : &follower->played, item);
}

void ll__follower_queue_entity(ll_follower *follower, ll_entity entity) {
    queue(follower, entity.index * 2);
}

void ll__follower_queue_seat(ll_follower *follower, uint32_t seat) {
    queue(follower, seat * 2 + 1);
}

static void on_created(void *context, ll_entity entity, ll_guid guid) {
    (void)entity; /* Its row's version gives it away. */
    ll_follower *follower = context;
    if (follower->mirror->presence) follower->mirror->presence(follower, guid);
}

static void on_destroying(void *context, ll_entity entity, ll_guid guid) {
    ll_follower *follower = context;
    if (follower->mirror->presence) follower->mirror->presence(follower, guid);
    uint32_t seat = ll__roster_find(&follower->roster, guid);
    if (seat == LL_NO_SEAT) return;
    ll__roster_spell(&follower->roster, seat, ll_world_pool(follower->world));
    place(follower, entity.index, LL_NO_SEAT);
    ll__follower_queue_seat(follower, seat);
}

static bool shows_rewritten_column(const ll_follower *follower, const ll_view *view,
                                   uint64_t since) {
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    uint32_t count =
        ll__filter_select(&follower->filter, follower->world, ll_view_entities(view)[0], types);
    for (uint32_t i = 0; i < count; i++)
        if (ll_view_type_rewritten(view, types[i], since)) return true;
    return false;
}

static void gather_chunk(ll_view *view, void *context) {
    ll_follower *follower = context;
    uint32_t count = ll_view_count(view);
    uint64_t since = follower->editing ? follower->edit_version : follower->round_version;
    const ll_entity *entities = ll_view_entities(view);
    bool matches = ll__filter_matches_types(&follower->filter, follower->world, entities[0]);
    const ll_mirror_kind *mirror = follower->mirror;
    if (matches && !follower->editing && mirror->sweep && mirror->sweep(follower, view, since))
        return;

    bool every_row = matches && shows_rewritten_column(follower, view, since);
    const uint64_t *versions = ll_view_row_versions(view);
    const ll_guid *guids = ll_view_guids(view);
    for (uint32_t row = 0; row < count; row++) {
        if (!every_row && versions[row] <= since) continue;
        if (matches ? ll__filter_lists(&follower->filter, guids[row])
                    : ll__roster_find(&follower->roster, guids[row]) != LL_NO_SEAT)
            ll__follower_queue_entity(follower, entities[row]);
    }
}

static void gather_edit(ll_follower *follower) {
    const ll_schema *schema = ll_world_schema(follower->world);
    if (follower->schema_version != ll_schema_version(schema))
        ll__filter_bind(&follower->filter, schema);
    follower->schema_version = ll_schema_version(schema);
    ll_query_each_changed(follower->everything, follower->edit_version, gather_chunk, follower);
    if (follower->mirror->gathered) follower->mirror->gathered(follower);
    follower->editing = false;
    /* Unless something else has changed too, the next round need not go over this again. */
    if (!has_ticked(follower) && !follower->hurried)
        follower->round_version = ll_world_mark(follower->world);
}

static void queue_listed(ll_follower *follower) {
    LL_VEC_EACH (ll_guid, guid, &follower->filter.entities) {
        ll_entity entity = ll_world_find(follower->world, *guid);
        if (entity.generation) ll__follower_queue_entity(follower, entity);
    }
}

static void close_round(ll_follower *follower) {
    follower->round_end = follower->played.pushed;
    if (follower->awaited_played == NEXT_ROUND && !follower->surveying && !follower->hurried)
        follower->awaited_played = follower->round_end;
}

static void begin_round(ll_follower *follower) {
    /* An inspector that watches a few entities should not pay for all that move. */
    enum { SHORT_LIST_MAX = 64 };
    if (follower->filter.lists && follower->filter.entities.count <= SHORT_LIST_MAX) {
        queue_listed(follower);
    } else {
        ll_query_each_changed(follower->everything, follower->round_version, gather_chunk,
                              follower);
    }
    if (follower->mirror->gathered) follower->mirror->gathered(follower);
    follower->round_version = ll_world_mark(follower->world);
    follower->round_ticks = service_of(follower)->ticks;
    follower->hurried = false;
    close_round(follower);
}

/* --- Bringing the mirror up to date. Each returns the work done. --- */

static uint32_t unseat(ll_follower *follower, uint32_t seat) {
    uint32_t work = follower->mirror->hide(follower, seat);
    ll__roster_remove(&follower->roster, seat);
    return work;
}

static uint32_t reconcile(ll_follower *follower, ll_entity entity) {
    if (!entity.generation) return 0;
    ll_roster *roster = &follower->roster;
    ll_guid guid = ll_entity_guid(follower->world, entity);
    uint32_t seat = ll__roster_at(roster, entity.index);
    if (seat == LL_NO_SEAT) seat = ll__roster_find(roster, guid);
    bool fresh = seat == LL_NO_SEAT;
    bool matches = ll__filter_matches(&follower->filter, follower->world, entity);
    bool refused =
        matches && follower->mirror->admits && !follower->mirror->admits(follower, entity, !fresh);
    if (!matches || refused) {
        place(follower, entity.index, LL_NO_SEAT);
        return (refused ? REFUSAL_WORK : 0) + (fresh ? 0 : unseat(follower, seat));
    }
    if (fresh) seat = ll__roster_add(roster, guid);
    place(follower, entity.index, seat);
    return follower->mirror->show(follower, seat, entity, fresh);
}

static uint32_t reconcile_item(ll_follower *follower, uint32_t item) {
    uint32_t number = item / 2;
    if (item % 2 == 0) return reconcile(follower, ll_world_entity_at(follower->world, number));
    ll_guid guid = follower->roster.seats.items[number].guid;
    if (ll_guid_is_null(guid)) return 0;
    ll_entity entity = ll_world_find(follower->world, guid);
    return entity.generation ? reconcile(follower, entity) : unseat(follower, number);
}

static uint32_t scan_next(ll_follower *follower) {
    uint32_t at = follower->scanned++;
    const ll_filter *filter = &follower->filter;
    if (filter->lists)
        return reconcile(follower, ll_world_find(follower->world, filter->entities.items[at]));
    if (follower->candidates.count) at = follower->candidates.items[at];
    return reconcile(follower, ll_world_entity_at(follower->world, at));
}

/* In messages of their own, since the new scene may use the same GUIDs. */
static void clear_leftovers(ll_follower *follower, uint32_t work) {
    for (uint32_t done = 0; follower->leftovers && done < work; done++) {
        uint32_t seat = --follower->leftovers;
        if (!ll_guid_is_null(follower->roster.seats.items[seat].guid))
            done += unseat(follower, seat);
    }
    follower->mirror->flush(follower, false);
}

static bool in_round(const ll_follower *follower) {
    return follower->surveying || follower->played.popped < follower->round_end;
}

static bool has_edits(const ll_follower *follower) {
    return follower->edited.popped < follower->edited.pushed;
}

static void pump(ll_subscription *subscription, uint64_t now_ns, uint32_t work) {
    ll_follower *follower = (ll_follower *)subscription;
    if (follower->leftovers) {
        clear_leftovers(follower, work);
        return;
    }
    if (follower->hurried ||
        (has_ticked(follower) && !follower->starting && !in_round(follower) &&
         ll__period_elapsed(&follower->next_round_ns, follower->period_ns, now_ns)))
        begin_round(follower);
    if (follower->surveying) {
        follower->mirror->survey(follower, work);
        close_round(follower);
    }

    for (uint32_t done = 0; done < work; done++) {
        if (has_edits(follower)) {
            done += reconcile_item(follower, ll__worklist_pop(&follower->edited));
        } else if (follower->scanned < follower->scan_end) {
            done += scan_next(follower);
        } else if (in_round(follower) && !follower->surveying) {
            done += reconcile_item(follower, ll__worklist_pop(&follower->played));
        } else {
            break;
        }
    }
    bool started =
        follower->starting && follower->scanned == follower->scan_end && !in_round(follower);
    if (started) {
        follower->starting = false;
        follower->next_round_ns = now_ns + follower->period_ns;
    }
    follower->mirror->flush(follower, started);
}

static uint64_t due(const ll_subscription *subscription) {
    const ll_follower *follower = (const ll_follower *)subscription;
    if (follower->starting || follower->hurried || has_edits(follower) || in_round(follower))
        return 0;
    return has_ticked(follower) ? follower->next_round_ns : LL_NEVER;
}

static void await(ll_follower *follower) {
    follower->awaited_edited = follower->edited.pushed;
    /* While time passes there is no catching up with the systems. */
    bool playing = ll_link_state(service_of(follower)->link) == LL_PLAYING;
    follower->awaited_played = playing ? 0 : follower->round_end;
    if (follower->hurried || (follower->surveying && !playing))
        follower->awaited_played = NEXT_ROUND;
}

static bool caught_up(const ll_subscription *subscription) {
    const ll_follower *follower = (const ll_follower *)subscription;
    return !follower->starting && follower->edited.popped >= follower->awaited_edited &&
           follower->played.popped >= follower->awaited_played;
}

/* --- Coming and going --- */

static void note_candidates(ll_view *view, void *context) {
    ll_follower *follower = context;
    if (follower->candidates.count > CANDIDATES_MAX) return;
    const ll_entity *entities = ll_view_entities(view);
    if (!ll__filter_matches_types(&follower->filter, follower->world, entities[0])) return;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++)
        ll_vec_push(&follower->candidates, entities[row].index);
}

/* Returns how long the scan is. A few entities of a large world are found by their chunks. */
static uint32_t plan_scan(ll_follower *follower) {
    if (follower->filter.lists) return follower->filter.entities.count;
    ll_query_each(follower->everything, note_candidates, follower);
    if (follower->candidates.count > CANDIDATES_MAX) {
        ll_vec_free(&follower->candidates);
        return ll_world_index_limit(follower->world);
    }
    ll_sort_indexes(follower->candidates.items, follower->candidates.count);
    return follower->candidates.count;
}

static void attach(ll_follower *follower) {
    ll_world *world = ll_link_world(service_of(follower)->link);
    const ll_schema *schema = ll_world_schema(world);
    ll_query_desc desc = {.optional = {follower->mirror->swept_type},
                          .include_disabled = true,
                          .include_prefab = true};
    ll_error error;
    follower->world = world;
    follower->everything = ll_query_create(world, &desc, &error);
    assert(follower->everything);
    follower->observer =
        (ll_observer){.created = on_created, .destroying = on_destroying, .context = follower};
    ll_world_observe(world, &follower->observer);
    ll__filter_bind(&follower->filter, schema);
    follower->schema_version = ll_schema_version(schema);

    follower->starting = true;
    follower->scanned = 0;
    follower->scan_end = plan_scan(follower);
    follower->round_version = ll_world_mark(world);
    follower->round_ticks = service_of(follower)->ticks;
    follower->round_end = follower->awaited_edited = follower->awaited_played = 0;
    follower->hurried = false;
    if (follower->mirror->attached) follower->mirror->attached(follower);
}

static void detach(ll_follower *follower) {
    ll_world_unobserve(follower->world, &follower->observer);
    ll_query_destroy(follower->everything);
    ll_vec_free(&follower->candidates);
    ll__worklist_free(&follower->edited);
    ll__worklist_free(&follower->played);
}

static void leave_scene(ll_follower *follower) {
    ll_roster *roster = &follower->roster;
    for (uint32_t seat = 0; seat < roster->seats.count; seat++)
        if (!ll_guid_is_null(roster->seats.items[seat].guid))
            ll__roster_spell(roster, seat, ll_world_pool(follower->world));
    roster->by_index.count = 0;
    follower->leftovers = roster->seats.count;
    detach(follower);
}

static void notice(ll_subscription *subscription, ll_event event) {
    ll_follower *follower = (ll_follower *)subscription;
    switch (event) {
    case LL_EVENT_EDITING:
        follower->editing = true;
        follower->edit_version = ll_world_mark(follower->world);
        break;
    case LL_EVENT_EDITED: gather_edit(follower); break;
    case LL_EVENT_HALTED: follower->hurried = true; break;
    case LL_EVENT_SCENE_CLOSING: leave_scene(follower); break;
    case LL_EVENT_SCENE_OPENED: attach(follower); break;
    case LL_EVENT_AWAITED: await(follower); break;
    case LL_EVENT_FILES_CHECKED: break;
    }
}

static void destroy(ll_subscription *subscription) {
    ll_follower *follower = (ll_follower *)subscription;
    detach(follower);
    ll__filter_free(&follower->filter);
    ll__roster_free(&follower->roster);
    follower->mirror->destroy(follower);
}

static const ll_stream_kind KIND = {notice, due, pump, caught_up, destroy};

bool ll__follower_has_mirror(const ll_subscription *subscription, const ll_mirror_kind *mirror) {
    return subscription->kind == &KIND && ((const ll_follower *)subscription)->mirror == mirror;
}

void ll__follower_open(ll_follower *follower, ll_session *session, const ll_mirror_kind *mirror,
                       const ll_filter *filter, uint64_t period_ns) {
    *follower = (ll_follower){.mirror = mirror, .filter = *filter, .period_ns = period_ns};
    ll__subscription_add(session, &follower->base, &KIND);
    attach(follower);
}
