/* Systems as data: following the world's `Systems` and settings, and telling what comes of them. */
#include <assert.h>
#include <string.h>

#include "world/base/error.h"
#include "world/ecs/systems.h"

/* --- Holders --- */

static bool spelled_before(const ll_pool *pool, ll_guid first, ll_guid second) {
    char a[LL_GUID_BYTES_MAX], b[LL_GUID_BYTES_MAX];
    return strcmp(ll_guid_spell(pool, first, a), ll_guid_spell(pool, second, b)) < 0;
}

ll_holder ll__holder_find(const ll_query *query) {
    if (!query) return (ll_holder){0};
    const ll_type *type = ll_schema_type(query->world->schema, query->terms[0]);
    ll_holder holder = {.type = type, .value = type->value.initial};
    ll_guid best = {0};
    LL_VEC_EACH (ll__archetype *const, archetype, &query->archetypes) {
        uint32_t member = ll__archetype_member(*archetype, type->id);
        LL_VEC_EACH (ll__chunk *const, chunk, &(*archetype)->chunks) {
            for (uint32_t row = 0; row < (*chunk)->count; row++) {
                ll_guid guid = (*chunk)->guids[row];
                if (holder.candidates++ && !spelled_before(query->world->pool, guid, best))
                    continue;
                best = guid;
                holder.entity = (*chunk)->entities[row];
                holder.value = ll__chunk_value(*chunk, member, row);
            }
        }
    }
    return holder;
}

ll_holder ll_world_schedule(const ll_world *world) {
    return ll__holder_find(world->schedule->holders);
}

/* --- The order and the switches --- */

static ll__system *system_at(const ll__schedule *schedule, const ll_list *names, uint32_t index) {
    return ll__system_find(schedule, ll_string_text(((const ll_string **)names->items)[index]));
}

static bool check_disabled(const ll__schedule *schedule, const ll_list *names, ll_error *error) {
    for (uint32_t i = 0; i < names->count; i++) {
        const ll__system *system = system_at(schedule, names, i);
        if (system && system->desc->group == LL_GROUP_DERIVE)
            return ll_fail(error, LL_ERROR_INVALID,
                           "system \"%s\" cannot be switched off: it keeps derived components up "
                           "to date",
                           system->desc->name);
    }
    return true;
}

bool ll_world_check_schedule(const ll_world *world, const ll_systems *wanted, ll_error *error) {
    const ll__schedule *schedule = world->schedule;
    uint32_t order[LL_SYSTEMS_MAX];
    if (!ll__systems_order(schedule->descs, schedule->count, &wanted->order, order, error))
        return ll_error_at(error, "/order");
    return check_disabled(schedule, &wanted->disabled, error) || ll_error_at(error, "/disabled");
}

/* A bad list gives way to the code's own, not to the last good one: a keyframe knows no past. */
static void follow(ll__schedule *schedule, const ll_systems *wanted) {
    assert(wanted && "without a holder, it is the default");
    ll_error reported_elsewhere;
    if (!ll__systems_order(schedule->descs, schedule->count, &wanted->order, schedule->order,
                           &reported_elsewhere))
        ll__systems_order(schedule->descs, schedule->count, NULL, schedule->order,
                          &reported_elsewhere);
    for (uint32_t i = 0; i < schedule->count; i++)
        schedule->systems[i].disabled = false;
    for (uint32_t i = 0; i < wanted->disabled.count; i++) {
        ll__system *system = system_at(schedule, &wanted->disabled, i);
        if (system && system->desc->group != LL_GROUP_DERIVE) system->disabled = true;
    }
}

void ll__schedule_follow(ll_world *world) {
    ll_holder holder = ll_world_schedule(world);
    uint64_t hash = holder.candidates ? ll_value_hash(&holder.type->value, holder.value, 0) : 0;
    if (hash == world->schedule->followed) return;
    world->schedule->followed = hash;
    follow(world->schedule, holder.value);
}

/* --- Listing --- */

void ll_world_set_clock(ll_world *world, ll_clock clock) {
    world->clock = clock;
}

uint32_t ll_world_system_count(const ll_world *world) {
    return world->schedule->count;
}

static ll_system_info describe(const ll__schedule *schedule, const ll__system *system) {
    ll_system_info info = {.desc = system->desc,
                           .query = system->query,
                           .enabled = !system->disabled,
                           .settings = ll__holder_find(system->settings)};
    uint64_t ticks = schedule->timed_ticks;
    if (ticks == 0) return info;
    info.last_ns = system->times_ns[(ticks - 1) % LL_TIMED_TICKS];
    for (uint32_t i = 0; i < LL_TIMED_TICKS; i++) {
        info.mean_ns += system->times_ns[i];
        if (system->times_ns[i] > info.max_ns) info.max_ns = system->times_ns[i];
    }
    info.mean_ns /= ticks < LL_TIMED_TICKS ? ticks : LL_TIMED_TICKS;
    return info;
}

ll_system_info ll_world_get_system(ll_world *world, uint32_t place) {
    ll__schedule_follow(world);
    return describe(world->schedule, &world->schedule->systems[world->schedule->order[place]]);
}

bool ll_world_find_system(ll_world *world, const char *name, ll_system_info *info,
                          ll_error *error) {
    ll__schedule_follow(world);
    const ll__system *system = ll__system_find(world->schedule, name);
    if (system) {
        *info = describe(world->schedule, system);
        return true;
    }
    ll_suggestion suggestion = {.given = name};
    for (uint32_t i = 0; i < world->schedule->count; i++)
        ll_suggestion_offer(&suggestion, world->schedule->descs[i].name);
    ll_fail(error, LL_ERROR_INVALID, "unknown system \"%s\"", name);
    return ll_error_suggest(error, &suggestion);
}
