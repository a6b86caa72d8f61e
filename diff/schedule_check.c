#include "diff/schedule_check.h"

#include "world/base/error.h"
#include "world/ecs/schedule.h"

bool ll_schedule_check_changes(const ll_world *world, const ll_change_set *changes,
                               ll_error *error) {
    const ll_type *type = ll_world_schedule(world).type;
    LL_VEC_EACH (const ll_component_change, change, &changes->components) {
        if (change->type != type || !change->after) continue;
        /* One that came in bad from a file may take several edits to mend. */
        ll_error earlier;
        if (change->before && !ll_world_check_schedule(world, change->before, &earlier)) continue;
        if (!ll_world_check_schedule(world, change->after, error)) return ll_error_at(error, "");
    }
    return true;
}

typedef struct report {
    ll_world *world;
    const ll_scene *scene;
    ll_diagnostics *problems;
} report;

/* error->path leads from the holder's component. */
static void pin(const report *report, const ll_holder *holder, ll_severity severity,
                ll_error *error) {
    ll_guid guid = ll_entity_guid(report->world, holder->entity);
    ll_error_in_key(error, holder->type->name);
    ll_error_in_key(error, "components");
    const ll_object *object = ll_scene_find(report->scene, guid);
    if (object) ll_scene_locate(report->scene, object, error);
    char id[LL_GUID_BYTES_MAX];
    ll_diagnostics_add(report->problems, severity,
                       ll_guid_spell(ll_world_pool(report->world), guid, id), error);
}

static void report_rivals(const report *report, const ll_holder *holder) {
    if (holder->candidates < 2) return;
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID, "%u entities have %s; only this one's counts",
            holder->candidates, holder->type->name);
    pin(report, holder, LL_WARNING, &error);
}

static void report_unknown(const report *report, const ll_holder *holder, const char *key,
                           const ll_list *names) {
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = ll_string_text(((const ll_string **)names->items)[i]);
        ll_system_info system;
        ll_error error;
        if (ll_world_find_system(report->world, name, &system, &error)) continue;
        ll_error_in_index(&error, i);
        ll_error_in_key(&error, key);
        pin(report, holder, LL_WARNING, &error);
    }
}

static bool settings_came_before(ll_world *world, uint32_t place, const ll_type *type) {
    while (place-- > 0)
        if (ll_world_get_system(world, place).settings.type == type) return true;
    return false;
}

void ll_schedule_problems(ll_world *world, const ll_scene *scene, ll_diagnostics *problems) {
    report report = {world, scene, problems};
    for (uint32_t place = 0; place < ll_world_system_count(world); place++) {
        ll_holder settings = ll_world_get_system(world, place).settings;
        if (settings.candidates > 1 && !settings_came_before(world, place, settings.type))
            report_rivals(&report, &settings);
    }
    ll_holder holder = ll_world_schedule(world);
    if (!holder.candidates) return;
    const ll_systems *schedule = holder.value;
    report_rivals(&report, &holder);
    report_unknown(&report, &holder, "disabled", &schedule->disabled);
    report_unknown(&report, &holder, "order", &schedule->order);
    ll_error error;
    if (!ll_world_check_schedule(world, schedule, &error)) pin(&report, &holder, LL_ERROR, &error);
}
