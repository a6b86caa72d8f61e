/* Patching a world that holds only some of what is authored.
 *
 * The sections that an edit touches first finish coming or going, so each is wholly in or wholly
 * out. The bake's changes are then kept for those that are in. A closed subscene is not in the
 * bake, so its side of a change comes from its images. */
#include "diff/subscenes/sections.h"
#include "diff/subscenes/swap.h"
#include "world/scene/edit.h"
#include "world/scene/subscenes.h"

typedef struct transition {
    ll_streamer *streamer;
    const ll_mounts *before, *after;
    const ll_change_set *changes;
    ll_swap swap;
    ll_home last_home; /* Entities mostly come a section at a time. */
    ll_entity last_section;
} transition;

static bool same_source(const ll_mount *a, const ll_mount *b) {
    return a && b && a->open == b->open && a->manifest == b->manifest && a->file == b->file;
}

static uint64_t file_of(const ll_mount *mount, uint32_t number) {
    const ll_outline *outline = ll_manifest_section(mount ? mount->manifest : NULL, number);
    return outline ? outline->file : 0;
}

static ll_entity section_of(transition *work, ll_home home) {
    if (home.subscene != work->last_home.subscene || home.number != work->last_home.number ||
        !work->last_section.generation) {
        ll_guid guid = ll_section_guid(ll_string_text(home.subscene), home.number);
        work->last_section = ll_world_find(work->streamer->world, guid);
        work->last_home = home;
    }
    return work->last_section;
}

static bool is_loaded(transition *work, ll_home home) {
    if (!home.subscene) return true;
    const ll_section_state *state =
        ll_entity_get(work->streamer->world, section_of(work, home), work->streamer->types.state);
    return state && state->state == LL_SECTION_LOADED;
}

/* A section that has only now come to be has nothing to read, so it is in if section 0 is. */
static ll_section_stage stage_of_new(transition *work, const ll_string *subscene) {
    return is_loaded(work, (ll_home){subscene, 0}) ? LL_SECTION_LOADED : LL_SECTION_UNLOADED;
}

/* --- What goes --- */

void ll_streamer_before_edit(ll_streamer *streamer) {
    if (ll_scene_open_count(streamer->catalog->scene) == 0) return;
    ll__sections sections = ll__sections_survey(streamer, &streamer->catalog->mounts);
    LL_VEC_EACH (const ll__section, section, &sections)
        if (section->mount->open && section->state.state == LL_SECTION_LOADING)
            ll__flight_image(streamer, section);
    ll_vec_free(&sections);
}

static void finish(ll_streamer *streamer, ll__section *section) {
    if (section->state.state == LL_SECTION_LOADING) ll__section_load(streamer, section, UINT32_MAX);
    if (section->state.state == LL_SECTION_UNLOADING)
        ll__section_unload(streamer, section, UINT32_MAX);
}

/* Without its image there is nothing to compare, so the section is loaded anew. */
static void add_image(transition *work, ll__section *section, bool comes) {
    ll_streamer *streamer = work->streamer;
    ll_image *image = ll__flight_image(streamer, section);
    ll_component marks[2];
    ll__section_marks(streamer, section, marks);
    if (image) {
        ll_swap_add_image(&work->swap, image, marks, comes);
    } else {
        ll__section_unload(streamer, section, UINT32_MAX);
        ll_map_insert(&streamer->hurried, ll_guid_key(section->mount->holder));
    }
    ll__flight_drop(streamer, section->guid);
}

static void take_old_sides(transition *work) {
    ll_streamer *streamer = work->streamer;
    ll__sections sections = ll__sections_survey(streamer, work->before);
    LL_VEC_EACH (ll__section, section, &sections) {
        const ll_mount *old = section->mount, *new = ll_mounts_find(work->after, old->holder);
        /* A file that is mended to what it was brings no new bake, but can be baked again. */
        bool mended =
            section->state.state == LL_SECTION_FAILED && old->faults && new && !new->faults;
        if (same_source(old, new) && !old->open && !mended) continue;
        if (!new && !old->open) ll__section_unload(streamer, section, UINT32_MAX);
        finish(streamer, section);
        ll__flight_drop(streamer, section->guid);
        if (section->state.state == LL_SECTION_FAILED)
            ll__section_set_state(streamer, section, LL_SECTION_UNLOADED);
        uint64_t file = file_of(old, section->number);
        if (file && file != file_of(new, section->number) &&
            section->state.state == LL_SECTION_LOADED)
            add_image(work, section, false);
    }
    ll_vec_free(&sections);
}

/* --- What comes --- */

static void define_sections(transition *work, const ll_mount *mount) {
    ll_streamer *streamer = work->streamer;
    bool known = section_of(work, (ll_home){mount->id, 0}).generation != 0;
    if (!known) ll_map_insert(&streamer->hurried, ll_guid_key(mount->holder));
    ll__sections_define(streamer, mount,
                        mount->open && !known ? LL_SECTION_LOADED : stage_of_new(work, mount->id));
}

static void take_new_sides(transition *work) {
    LL_VEC_EACH (const ll_mount, mount, &work->after->list)
        if (!same_source(mount, ll_mounts_find(work->before, mount->holder)))
            define_sections(work, mount);
    ll__sections sections = ll__sections_survey(work->streamer, work->after);
    LL_VEC_EACH (ll__section, section, &sections) {
        const ll_mount *old = ll_mounts_find(work->before, section->mount->holder);
        uint64_t file = file_of(section->mount, section->number);
        if (file && file != file_of(old, section->number) &&
            section->state.state == LL_SECTION_LOADED)
            add_image(work, section, true);
    }
    ll_vec_free(&sections);
}

/* --- The bounds of an open subscene, which only grow --- */

static void widen(transition *work, ll_home home, const ll_extent *extent, bool measured) {
    ll_streamer *streamer = work->streamer;
    const ll_section_info *info =
        ll_entity_get(streamer->world, section_of(work, home), streamer->types.info);
    ll_outline outline = {home.number,
                          .bounds = info ? (ll_extent){info->min, info->max} : *extent};
    if (info && !(measured && ll_extent_include(&outline.bounds, extent))) return;
    const ll_mount *mount =
        ll_mounts_find(work->after, ll_guid_parse(ll_string_text(home.subscene)));
    ll__section_define(streamer, mount, &outline, stage_of_new(work, home.subscene));
    if (home.number) widen(work, (ll_home){home.subscene, 0}, extent, measured);
}

static bool moves(const transition *work, const ll_entity_change *change) {
    static const char *const PLACING[] = {"Translation", "Rotation", "NonUniformScale", "Parent"};
    for (uint32_t i = 0; change->existed && i < change->count * LL_COUNT(PLACING); i++) {
        const ll_type *type =
            work->changes->components.items[change->first + i / LL_COUNT(PLACING)].type;
        if (strcmp(type->name, PLACING[i % LL_COUNT(PLACING)]) == 0) return true;
    }
    return false;
}

/* Descendants move with an object, and are in no change set for it. */
static void widen_for(transition *work, const ll_entity_change *change) {
    const ll_bake *bake = work->streamer->bake;
    const ll_scene *scene = work->streamer->catalog->scene;
    const ll_object *top = ll_scene_find(scene, ll_baked_guid(ll_bake_owner(bake, change->guid)));
    bool carries = moves(work, change);
    for (const ll_object *each = top; each; each = carries ? ll_object_walk(each, top) : NULL) {
        const ll_baked *baked = ll_bake_find(bake, ll_object_guid(each));
        if (!baked) continue;
        ll_extent extent;
        bool measured = ll_object_extent(bake, scene, each, &extent);
        widen(work, each == top ? change->home : ll_baked_home(bake, baked, ll_object_guid(each)),
              &extent, measured);
    }
}

/* --- The bake's changes --- */

static bool is_closing(const transition *work, ll_home home) {
    const ll_mount *mount =
        ll_mounts_find(work->after, ll_guid_parse(ll_string_text(home.subscene)));
    return mount && !mount->open;
}

static void take_change(transition *work, const ll_entity_change *change) {
    const ll_streamer *streamer = work->streamer;
    ll_entity live = ll_world_find(streamer->world, change->guid);
    bool was = change->existed && is_loaded(work, change->old_home);
    bool is = change->exists && is_loaded(work, change->home);
    /* The game has taken it out of its section, so that it stays. */
    bool freed = live.generation && change->old_home.subscene &&
                 !(ll_entity_has(streamer->world, live, streamer->types.section) &&
                   ll_entity_has(streamer->world, live, streamer->types.tag));
    if (!change->exists) {
        if (was || (live.generation && !is_closing(work, change->old_home)))
            ll_swap_add_change(&work->swap, work->changes, change);
    } else if (is && change->existed && !was && !live.generation) {
        ll_swap_add_baked(&work->swap, streamer->bake, change->guid);
    } else if (is || freed) {
        ll_swap_add_change(&work->swap, work->changes, change);
    } else if (was) {
        ll_swap_add_change(&work->swap, work->changes,
                           &(ll_entity_change){.guid = change->guid, .existed = true});
    }
}

/* --- The whole --- */

static void drop_lost_sections(transition *work) {
    ll_streamer *streamer = work->streamer;
    ll__sections sections = ll__sections_survey(streamer, work->before);
    LL_VEC_EACH (ll__section, section, &sections) {
        const ll_mount *new = ll_mounts_find(work->after, section->mount->holder);
        if (new && (new->open || file_of(new, section->number))) continue;
        ll__section_unload(streamer, section, UINT32_MAX);
        ll_entity_destroy_alone(streamer->world, section->entity);
    }
    ll_vec_free(&sections);
}

static void note_edited_holders(const transition *work) {
    LL_VEC_EACH (const ll_entity_change, change, &work->changes->entities)
        if (ll_mounts_find(work->after, change->guid))
            ll_map_insert(&work->streamer->hurried, ll_guid_key(change->guid));
}

void ll_streamer_patch(ll_streamer *streamer, const ll_change_set *changes,
                       const ll_patch_report *report) {
    const ll_catalog *catalog = streamer->catalog;
    if (!catalog->staged && ll_scene_open_count(catalog->scene) == 0) {
        ll_patch_apply(streamer->world, changes, report);
        return;
    }
    transition work = {streamer, catalog->staged ? &catalog->former : &catalog->mounts,
                       &catalog->mounts, changes, .swap.schema = ll_world_schema(streamer->world)};
    streamer->working = true;
    take_old_sides(&work);
    if (catalog->staged) take_new_sides(&work);
    LL_VEC_EACH (const ll_entity_change, change, &changes->entities)
        if (change->exists && change->home.subscene) widen_for(&work, change);
    LL_VEC_EACH (const ll_entity_change, change, &changes->entities)
        take_change(&work, change);

    ll_change_set loaded = {.bake = changes->bake, .flipped = changes->flipped};
    ll_swap_resolve(&work.swap, &loaded);
    ll_patch_apply(streamer->world, &loaded, report);
    ll_vec_free(&loaded.entities);
    ll_vec_free(&loaded.components);
    ll_swap_free(&work.swap);
    if (catalog->staged) drop_lost_sections(&work);
    note_edited_holders(&work);
    streamer->working = false;
}

void ll_streamer_after_edit(ll_streamer *streamer) {
    if (streamer->hurried.count) ll__streamer_catch_up(streamer, &streamer->hurried);
    ll_map_free(&streamer->hurried);
}
