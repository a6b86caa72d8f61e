#include "protocol/viewport/sight.h"

#include <assert.h>
#include <math.h>

#include "protocol/viewport/frames.h"

enum { VISIT_WORK = 40 };

static bool is_kept(const ll_sight *sight, ll_guid guid) {
    return sight->kept.count && ll_map_find(&sight->kept, ll_guid_key(guid));
}

bool ll__sight_admits(const ll_sight *sight, ll_entity entity, const ll_mat4 *matrix, bool seated) {
    const ll_follower *follower = sight->follower;
    const ll_world *world = follower->world;
    ll_footprint footprint = ll__footprint_of(&sight->rules, world, entity);
    if (!matrix || footprint.everywhere || is_kept(sight, ll_entity_guid(world, entity)))
        return true;
    if (!ll__footprint_has_size(&footprint)) return false;
    if (!sight->has_lens)
        return seated || follower->roster.by_guid.count < LL_OVERVIEW_ENTITIES_MAX;
    ll_ball ball = ll__footprint_ball(&sight->rules, &footprint, world, entity, matrix);
    return ll__lens_sees(&sight->lens, &ball);
}

/* --- The rows of a chunk --- */

static ll_footprint footprint_in(const ll_sight *sight, const ll_view *chunk) {
    return ll__footprint_of(&sight->rules, sight->follower->world, ll_view_entities(chunk)[0]);
}

static void measure_rows(ll_sight *sight, const ll_view *chunk, const ll_footprint *footprint) {
    const ll_entity *entities = ll_view_entities(chunk);
    const ll_mat4 *matrices = ll_view_read(chunk, 0);
    uint32_t count = ll_view_count(chunk);
    ll_vec_reserve(&sight->balls, count);
    for (uint32_t row = 0; row < count; row++)
        sight->balls.items[row] = ll__footprint_ball(
            &sight->rules, footprint, sight->follower->world, entities[row], &matrices[row]);
}

static bool has_room_in_overview(ll_sight *sight) {
    if (sight->follower->roster.by_guid.count + sight->offered >= LL_OVERVIEW_ENTITIES_MAX)
        return false;
    sight->offered++;
    return true;
}

/* Kept entities are queued when they are named, so here only those that arrived after `since` can
 * be missing. With `stays` NULL, those that stay are queued too if `redress` is set. */
static void judge_rows(ll_sight *sight, const ll_view *chunk, const ll_footprint *footprint,
                       uint64_t since, bool redress, bool *stays) {
    ll_follower *follower = sight->follower;
    bool sized = !footprint->everywhere && ll__footprint_has_size(footprint);
    if (sized && sight->has_lens) measure_rows(sight, chunk, footprint);
    const ll_entity *entities = ll_view_entities(chunk);
    const ll_guid *guids = ll_view_guids(chunk);
    const uint64_t *versions = ll_view_row_versions(chunk);
    for (uint32_t row = 0, count = ll_view_count(chunk); row < count; row++) {
        bool seated = ll__roster_at(&follower->roster, entities[row].index) != LL_NO_SEAT;
        bool wanted = !sized            ? footprint->everywhere
                      : sight->has_lens ? ll__lens_sees(&sight->lens, &sight->balls.items[row])
                                        : seated || has_room_in_overview(sight);
        if (!wanted && sight->kept.count && (seated || versions[row] > since))
            wanted = is_kept(sight, guids[row]);
        if (wanted != seated || (seated && redress))
            ll__follower_queue_entity(follower, entities[row]);
        if (stays) stays[row] = wanted && seated;
    }
}

void ll__sight_review(ll_sight *sight, const ll_view *chunk, uint64_t since, bool *stays) {
    ll_footprint footprint = footprint_in(sight, chunk);
    judge_rows(sight, chunk, &footprint, since, false, stays);
}

/* --- Surveys --- */

static void note_changed(ll_view *chunk, void *context) {
    ll_sight *sight = context;
    ll_bookmark *bookmark = ll_view_bookmark(chunk);
    ll_map_entry *entry = ll_map_insert(&sight->chunk_numbers, (uintptr_t)bookmark);
    if (!entry->number) {
        ll_vec_push(&sight->chunks, (ll_surveyed_chunk){.bookmark = bookmark});
        entry->number = sight->chunks.count;
    }
    sight->chunks.items[entry->number - 1].stale = true;
}

static void begin_survey(ll_sight *sight) {
    ll_query_each_changed(sight->placed, sight->placed_version, note_changed, sight);
    sight->placed_version = ll_world_mark(sight->follower->world);
    sight->unseen = sight->chunks.count;
    sight->follower->surveying = true;
}

static ll_share share_in_sight(const ll_sight *sight, const ll_surveyed_chunk *chunk) {
    if (chunk->blank) return LL_SEES_NONE;
    return sight->has_lens ? ll__lens_judge(&sight->lens, &chunk->cluster) : LL_SEES_SOME;
}

/* The bounds are those of its meshes shown, since an HLOD shows them without changing the chunk. */
static void measure_chunk(ll_sight *sight, ll_surveyed_chunk *chunk, const ll_view *rows,
                          ll_footprint footprint) {
    chunk->in_hlod = footprint.in_hlod;
    footprint.mesh_hidden &= !footprint.in_hlod;
    chunk->blank = !footprint.everywhere && !ll__footprint_has_size(&footprint);
    if (footprint.everywhere) {
        chunk->cluster = (ll_cluster){.bounds = {.radius = INFINITY, .size = INFINITY}};
    } else if (!chunk->blank) {
        measure_rows(sight, rows, &footprint);
        chunk->cluster = ll__cluster_around(sight->balls.items, ll_view_count(rows));
    }
}

typedef struct visit {
    ll_sight *sight;
    ll_surveyed_chunk *chunk;
    uint32_t work;
} visit;

static void survey_rows(ll_view *rows, void *context) {
    visit *visit = context;
    ll_sight *sight = visit->sight;
    ll_surveyed_chunk *chunk = visit->chunk, before = *chunk;
    ll_footprint footprint = footprint_in(sight, rows);
    if (chunk->stale) measure_chunk(sight, chunk, rows, footprint);
    chunk->stale = false;
    chunk->mesh_hidden = footprint.mesh_hidden;
    chunk->seen = (uint8_t)share_in_sight(sight, chunk);
    /* The bounds say nothing of what is left when the meshes are hidden. */
    if (chunk->seen != LL_SEES_NONE && chunk->in_hlod && chunk->mesh_hidden)
        chunk->seen = footprint.everywhere || ll__footprint_has_size(&footprint) ? LL_SEES_SOME
                                                                                 : LL_SEES_NONE;
    bool redress = chunk->in_hlod && (before.stale || before.mesh_hidden != chunk->mesh_hidden);
    bool doubted = before.stale || redress || (chunk->in_hlod && sight->thorough);
    if (!doubted && chunk->seen == before.seen && chunk->seen != LL_SEES_SOME) return;
    judge_rows(sight, rows, &footprint, UINT64_MAX, redress, NULL);
    visit->work += ll_view_count(rows) * (before.stale ? 2 : 1);
}

/* Returns the work done. */
static uint32_t survey_chunk(ll_sight *sight, ll_surveyed_chunk *chunk) {
    if (!chunk->stale) {
        ll_share seen = share_in_sight(sight, chunk);
        bool settled = seen == LL_SEES_NONE || (seen == LL_SEES_ALL && !chunk->in_hlod);
        if (settled && seen == chunk->seen) return 1;
    }
    visit visit = {sight, chunk, VISIT_WORK};
    if (!ll_query_revisit(sight->placed, chunk->bookmark, survey_rows, &visit))
        *chunk = (ll_surveyed_chunk){.blank = true, .bookmark = chunk->bookmark};
    return visit.work;
}

void ll__sight_survey(ll_sight *sight, uint32_t work) {
    for (uint32_t done = 0; sight->unseen && done < work; sight->unseen--) {
        if (sight->next >= sight->chunks.count) sight->next = 0;
        done += survey_chunk(sight, &sight->chunks.items[sight->next++]);
    }
    sight->follower->surveying = sight->unseen > 0;
    if (sight->unseen) return;
    sight->offered = 0;
    sight->thorough = false;
}

/* --- What the subscriber asks for --- */

void ll__sight_aim(ll_sight *sight, const ll_lens *lens) {
    sight->has_lens = lens != NULL;
    if (lens) sight->lens = *lens;
    sight->offered = 0;
    begin_survey(sight);
}

static void queue_kept(ll_sight *sight) {
    LL_VEC_EACH (const ll_guid, guid, &sight->kept_guids) {
        ll_entity entity = ll_world_find(sight->follower->world, *guid);
        if (entity.generation) ll__follower_queue_entity(sight->follower, entity);
    }
}

void ll__sight_keep(ll_sight *sight, const cJSON *guids) {
    queue_kept(sight);
    ll_map_free(&sight->kept);
    sight->kept_guids.count = 0;
    for (const cJSON *text = guids->child; text; text = text->next) {
        ll_guid guid = ll_guid_parse(text->valuestring);
        if (ll_guid_is_null(guid)) continue;
        ll_map_insert(&sight->kept, ll_guid_key(guid));
        ll_vec_push(&sight->kept_guids, guid);
    }
    queue_kept(sight);
}

void ll__sight_remeasure(ll_sight *sight) {
    sight->placed_version = 0;
    begin_survey(sight);
}

static void note_hlod(ll_view *chunk, void *context) {
    ll_sight *sight = context;
    if (!ll_view_changed(chunk, 1, sight->hlods_version)) return;
    sight->follower->surveying = true;
    sight->thorough |= sight->lagged;
    sight->lagged = false;
}

void ll__sight_check_hlods(ll_sight *sight) {
    ll_follower *follower = sight->follower;
    sight->offered = follower->surveying ? sight->offered : 0;
    ll_query_each_changed(sight->hlods, sight->hlods_version, note_hlod, sight);
    sight->hlods_version = ll_world_mark(follower->world);
    if (follower->surveying) begin_survey(sight);
}

/* --- Coming and going --- */

static void forget_scene(ll_sight *sight) {
    if (sight->placed) ll_query_destroy(sight->placed);
    if (sight->hlods) ll_query_destroy(sight->hlods);
    ll_vec_free(&sight->chunks);
    ll_map_free(&sight->chunk_numbers);
}

void ll__sight_attach(ll_sight *sight, ll_follower *follower) {
    ll_error error;
    forget_scene(sight);
    sight->follower = follower;
    sight->placed =
        ll_query_create(follower->world, &(ll_query_desc){.all = {LL_MATRIX_TYPE}}, &error);
    sight->hlods = ll_query_create(
        follower->world, &(ll_query_desc){.all = {"HlodSections"}, .optional = {"LodLevel"}},
        &error);
    assert(sight->placed && sight->hlods);
    sight->hlods_version = ll_world_mark(follower->world);
    queue_kept(sight);
    ll__sight_remeasure(sight);
}

void ll__sight_free(ll_sight *sight) {
    forget_scene(sight);
    ll__footprint_free(&sight->rules);
    ll_map_free(&sight->kept);
    ll_vec_free(&sight->kept_guids);
    ll_vec_free(&sight->balls);
}
