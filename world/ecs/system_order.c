/* The order of systems: by group, then by `before`, `after` and the scene's own order, then as they
 * were declared. */
#include <string.h>

#include "world/base/error.h"
#include "world/ecs/systems.h"

typedef struct graph {
    const ll_system_desc *systems;
    uint32_t count;
    bool *precedes; /* [first * count + second] */
    bool *placed;
} graph;

static const struct {
    int rank;
    const char *name;
} groups[] = {
    [LL_GROUP_BEGIN] = {0, "begin"},
    [LL_GROUP_SIMULATION] = {1, "simulation"},
    [LL_GROUP_DERIVE] = {2, "derive"},
    [LL_GROUP_END] = {3, "end"},
};

const char *ll_group_name(ll_group group) {
    return groups[group].name;
}

static int rank_of(const graph *graph, uint32_t system) {
    return groups[graph->systems[system].group].rank;
}

static bool check_system(const ll_system_desc *systems, uint32_t index, ll_error *error) {
    const ll_system_desc *system = &systems[index];
    if (!system->name || !system->name[0])
        return ll_fail(error, LL_ERROR_INVALID, "system %u has no name", index + 1);
    if ((unsigned)system->group > LL_GROUP_END)
        return ll_fail(error, LL_ERROR_INVALID, "system \"%s\" has an unknown group", system->name);
    if (!system->each && !system->run && !system->entered && !system->left)
        return ll_fail(error, LL_ERROR_INVALID, "system \"%s\" has neither `each` nor `run`",
                       system->name);
    if (system->save && !system->restore)
        return ll_fail(error, LL_ERROR_INVALID, "system \"%s\" has `save` but no `restore`",
                       system->name);
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(systems[i].name, system->name) == 0)
            return ll_fail(error, LL_ERROR_INVALID, "two systems are named \"%s\"", system->name);
    return true;
}

static bool add_edge(graph *graph, uint32_t first, uint32_t second, ll_error *error) {
    const ll_system_desc *a = &graph->systems[first], *b = &graph->systems[second];
    if (rank_of(graph, first) > rank_of(graph, second))
        return ll_fail(
            error, LL_ERROR_INVALID,
            "system \"%s\" cannot run before \"%s\": the %s group runs after the %s group", a->name,
            b->name, groups[a->group].name, groups[b->group].name);
    graph->precedes[(size_t)first * graph->count + second] = true;
    return true;
}

static bool add_ordering(graph *graph, uint32_t system, const char *name, bool before,
                         ll_error *error) {
    ll_suggestion suggestion = {.given = name};
    for (uint32_t other = 0; other < graph->count; other++) {
        if (strcmp(graph->systems[other].name, name) == 0)
            return add_edge(graph, before ? system : other, before ? other : system, error);
        ll_suggestion_offer(&suggestion, graph->systems[other].name);
    }
    ll_fail(error, LL_ERROR_INVALID, "system \"%s\" runs %s \"%s\", but there is no such system",
            graph->systems[system].name, before ? "before" : "after", name);
    return ll_error_suggest(error, &suggestion);
}

static bool add_orderings(graph *graph, ll_error *error) {
    for (uint32_t s = 0; s < graph->count; s++) {
        const ll_system_desc *system = &graph->systems[s];
        for (uint32_t i = 0; i < LL_SYSTEM_ORDERINGS_MAX && system->before[i]; i++)
            if (!add_ordering(graph, s, system->before[i], true, error)) return false;
        for (uint32_t i = 0; i < LL_SYSTEM_ORDERINGS_MAX && system->after[i]; i++)
            if (!add_ordering(graph, s, system->after[i], false, error)) return false;
    }
    return true;
}

/* Names of no system are passed over: their module may only be missing for now. */
static bool add_sequence(graph *graph, const ll_list *names, ll_error *error) {
    uint32_t previous = graph->count;
    for (uint32_t i = 0; names && i < names->count; i++) {
        const char *name = ll_string_text(((const ll_string *const *)names->items)[i]);
        uint32_t system = 0;
        while (system < graph->count && strcmp(graph->systems[system].name, name) != 0)
            system++;
        if (system == graph->count) continue;
        if (previous < graph->count && !add_edge(graph, previous, system, error)) return false;
        previous = system;
    }
    return true;
}

/* A system that must come before this one and has no place yet; `count` if there is none. */
static uint32_t awaited_by(const graph *graph, uint32_t system) {
    for (uint32_t other = 0; other < graph->count; other++)
        if (!graph->placed[other] && graph->precedes[(size_t)other * graph->count + system])
            return other;
    return graph->count;
}

/* Every system that is left awaits another, so following that from any of them ends in a cycle. */
static bool fail_with_cycle(const graph *graph, ll_error *error) {
    uint32_t start = 0;
    while (graph->placed[start])
        start++;
    for (uint32_t i = 0; i < graph->count; i++)
        start = awaited_by(graph, start);
    /* From its first member, so that the message does not depend on what other systems there are.
     */
    for (uint32_t i = 0, member = start; i < graph->count; i++) {
        member = awaited_by(graph, member);
        if (member < start) start = member;
    }
    ll_fail(error, LL_ERROR_INVALID, "systems are ordered in a cycle: \"%s\"",
            graph->systems[start].name);
    uint32_t at = start;
    do {
        const char *link = at == start ? " runs after" : ", which runs after";
        at = awaited_by(graph, at);
        ll_error_append(error, "%s \"%s\"", link, graph->systems[at].name);
    } while (at != start);
    return false;
}

static bool place_all(graph *graph, uint32_t *order, ll_error *error) {
    for (uint32_t place = 0; place < graph->count; place++) {
        uint32_t best = graph->count;
        for (uint32_t s = 0; s < graph->count; s++) {
            if (graph->placed[s]) continue;
            bool earlier = best == graph->count || rank_of(graph, s) < rank_of(graph, best);
            if (earlier && awaited_by(graph, s) == graph->count) best = s;
        }
        if (best == graph->count) return fail_with_cycle(graph, error);
        graph->placed[best] = true;
        order[place] = best;
    }
    return true;
}

bool ll__systems_order(const ll_system_desc *systems, uint32_t count, const ll_list *sequence,
                       uint32_t *order, ll_error *error) {
    for (uint32_t i = 0; i < count; i++)
        if (!check_system(systems, i, error)) return false;
    graph graph = {systems, count, ll_alloc((size_t)count * count), ll_alloc(count)};
    bool ordered = add_orderings(&graph, error) && add_sequence(&graph, sequence, error) &&
                   place_all(&graph, order, error);
    ll_free(graph.precedes);
    ll_free(graph.placed);
    return ordered;
}
