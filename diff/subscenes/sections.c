#include "diff/subscenes/sections.h"

#include <math.h>

#include "world/base/guid.h"

/* --- Surveying --- */

typedef struct survey {
    const ll_mounts *mounts;
    ll__sections sections;
} survey;

static void survey_chunk(ll_view *view, void *context) {
    survey *work = context;
    const ll_section_info *infos = ll_view_read(view, 0);
    const ll_section_demand *demands = ll_view_read(view, 1);
    const ll_section_state *states = ll_view_read(view, 2);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll__section section = {ll_view_entities(view)[row],
                               ll_view_guids(view)[row],
                               ll_mounts_find(work->mounts, infos[row].subscene),
                               infos[row].number,
                               demands[row],
                               .state = states[row]};
        if (isnan(section.demand.distance)) section.demand.distance = 0;
        if (section.mount && !ll_guid_is_spawned(section.guid))
            ll_vec_push(&work->sections, section);
    }
}

static void lean_on(ll__section *base, ll__section *section) {
    section->base = base;
    if (!base || base == section) return;
    ll_section_demand *demand = &section->demand;
    if (demand->wanted && (!base->demand.wanted || demand->distance < base->demand.distance))
        base->demand = *demand;
    if (base->state.state == LL_SECTION_FAILED) demand->wanted = false;
    base->supports |=
        section->state.state != LL_SECTION_UNLOADED && section->state.state != LL_SECTION_FAILED;
}

ll__sections ll__sections_survey(ll_streamer *streamer, const ll_mounts *mounts) {
    survey work = {.mounts = mounts};
    if (mounts->list.count == 0) return work.sections;
    ll_query_each(streamer->query, survey_chunk, &work);
    ll__section **bases = (ll__section **)ll_alloc(mounts->list.count * sizeof *bases);
    LL_VEC_EACH (ll__section, section, &work.sections)
        if (section->number == 0) bases[section->mount - mounts->list.items] = section;
    LL_VEC_EACH (ll__section, section, &work.sections)
        lean_on(bases[section->mount - mounts->list.items], section);
    ll_free((void *)bases);
    return work.sections;
}

/* --- Their entities --- */

static void write_state(ll_streamer *streamer, ll__section *section, ll_section_state state) {
    if (state.state == section->state.state && state.progress == section->state.progress) return;
    section->state = state;
    ll_entity_set(streamer->world, section->entity, streamer->types.state, &state);
}

void ll__section_set_state(ll_streamer *streamer, ll__section *section, ll_section_stage stage) {
    write_state(streamer, section, (ll_section_state){(int32_t)stage, 0});
    if (stage != LL_SECTION_LOADING) ll__flight_drop(streamer, section->guid);
    if (stage != LL_SECTION_FAILED) ll__failure_forget(streamer, section->guid);
}

void ll__section_define(ll_streamer *streamer, const ll_mount *mount, const ll_outline *outline,
                        ll_section_stage stage) {
    ll_world *world = streamer->world;
    ll_pool *pool = ll_world_pool(world);
    ll_section_info info = {mount->holder, outline->number, outline->bounds.min,
                            outline->bounds.max};
    ll_text text = {0};
    ll_text_printf(&text, "%s#section-%u", ll_string_text(mount->id), outline->number);
    ll_guid guid = ll_guid_intern(pool, text.data);
    if (!ll_entity_set(world, ll_world_find(world, guid), streamer->types.info, &info)) {
        ll_component components[] = {
            {streamer->types.info, &info},
            {streamer->types.demand, &(ll_section_demand){.wanted = stage == LL_SECTION_LOADED}},
            {streamer->types.state, &(ll_section_state){.state = (int32_t)stage}}};
        const ll_string *name = ll_string_make(pool, text.data);
        ll_entity_create(world, &(ll_entity_desc){guid, name, .components = components,
                                                  .component_count = LL_COUNT(components)});
        ll_blob_release(name);
    }
    ll_guid_release(pool, guid);
    ll_text_free(&text);
}

void ll__sections_define(ll_streamer *streamer, const ll_mount *mount, ll_section_stage stage) {
    ll_section_layout layout = {streamer->catalog->scene, streamer->bake, .holder = mount->holder,
                                .open = true};
    if (mount->open) ll_section_layout_make(&layout);
    const ll_outlines *outlines = mount->manifest ? &mount->manifest->sections : &layout.sections;
    LL_VEC_EACH (const ll_outline, outline, outlines)
        ll__section_define(streamer, mount, outline, stage);
    ll_section_layout_free(&layout);
}

/* --- Coming and going --- */

void ll__section_marks(const ll_streamer *streamer, const ll__section *section,
                       ll_component marks[2]) {
    marks[0] = (ll_component){streamer->types.tag, (const void *)&section->mount->id};
    marks[1] = (ll_component){streamer->types.section, &section->number};
}

typedef struct loading {
    ll_world *world;
    uint64_t spent;
} loading;

static void insert(void *context, const ll_batch *batch) {
    loading *work = context;
    work->spent += ll_batch_cost(ll_world_schema(work->world), batch);
    ll_world_insert(work->world, batch);
}

uint32_t ll__section_load(ll_streamer *streamer, ll__section *section, uint32_t budget) {
    ll_image *image = ll__flight_image(streamer, section);
    if (!image) {
        ll_component marks[2];
        ll__section_marks(streamer, section, marks);
        uint32_t gone = ll_world_evict(streamer->world, marks, streamer->types.parent, UINT32_MAX);
        ll__section_set_state(streamer, section, LL_SECTION_FAILED);
        return gone;
    }
    ll_image_seek(image, section->state.progress);
    uint32_t total = ll_image_entities(image);
    loading work = {.world = streamer->world};
    ll_component marks[2];
    ll__section_marks(streamer, section, marks);
    while (ll_image_progress(image) < total && work.spent < budget)
        ll_image_next(image, marks, LL_COUNT(marks), insert, &work);
    uint32_t progress = ll_image_progress(image);
    if (progress == total)
        ll__section_set_state(streamer, section, LL_SECTION_LOADED);
    else
        write_state(streamer, section, (ll_section_state){LL_SECTION_LOADING, progress});
    return work.spent < budget ? (uint32_t)work.spent : budget;
}

uint32_t ll__section_unload(ll_streamer *streamer, ll__section *section, uint32_t budget) {
    ll_component marks[2];
    ll__section_marks(streamer, section, marks);
    uint32_t gone = ll_world_evict(streamer->world, marks, streamer->types.parent, budget);
    ll__section_set_state(streamer, section,
                          gone < budget ? LL_SECTION_UNLOADED : LL_SECTION_UNLOADING);
    return gone;
}
