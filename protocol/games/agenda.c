#include "protocol/games/agenda.h"

#include <string.h>

#include "world/scene/subscenes.h"

static uint32_t count_of(const ll_guid_queue *queue) {
    return queue->guids.count - queue->head;
}

static ll_guid take_from(ll_guid_queue *queue) {
    ll_guid guid = queue->guids.items[queue->head++];
    uint32_t left = count_of(queue);
    if (queue->head < left) return guid;
    memmove(queue->guids.items, queue->guids.items + queue->head, left * sizeof guid);
    queue->guids.count = left;
    queue->head = 0;
    if (left == 0) ll_vec_free(&queue->guids);
    return guid;
}

void ll__agenda_add(ll_agenda *agenda, ll_guid guid) {
    if (ll_map_insert(&agenda->queued, ll_guid_key(guid))->number++ == 0)
        ll_vec_push(&agenda->edited.guids, guid);
}

/* An entry is a GUID, or an object that opens with one. */
static ll_guid guid_of_entry(ll_span entry) {
    if (entry.data[0] == '{') {
        ll_json_cursor member = ll_json_enter(entry);
        ll_json_next(&member);
        entry = member.value;
    }
    cJSON *spelling = ll_json_parse_valid(entry, LL_JSON_LONG_LITERALS);
    ll_guid guid = ll_guid_parse(spelling->valuestring);
    cJSON_Delete(spelling);
    return guid;
}

void ll__agenda_add_changes(ll_agenda *agenda, const ll_text *change_set) {
    ll_json_cursor list = ll_json_enter((ll_span){change_set->data, change_set->size});
    while (!agenda->survey_owed && ll_json_next(&list)) {
        for (ll_json_cursor entry = ll_json_enter(list.value); ll_json_next(&entry);) {
            ll__agenda_add(agenda, guid_of_entry(entry.value));
            if (agenda->queued.count <= LL_AGENDA_EDITED_MAX) continue;
            ll__agenda_free(agenda);
            agenda->survey_owed = true;
            break;
        }
    }
}

static void survey_if_template(void *context, const ll_baked *baked) {
    ll_agenda *agenda = context;
    if (!ll_guid_is_null(ll_baked_template(baked)))
        ll_vec_push(&agenda->survey.guids, ll_baked_guid(baked));
}

void ll__agenda_start_survey(ll_agenda *agenda, const ll_link *link, const ll_ledger *ledger,
                             bool with_templates) {
    ll__agenda_free(agenda);
    const ll_bake *bake = ll_link_bake(link);
    /* The others are reached through their objects. */
    LL_MAP_EACH (entry, &ledger->holdings) {
        ll_guid guid = ((const ll_holding *)entry->pointer)->guid;
        const ll_baked *baked = ll_bake_owner(bake, guid);
        if (!baked || !ll_guid_is_null(ll_baked_template(baked)) ||
            !ll_scene_find(ll_link_scene(link), ll_baked_guid(baked)))
            ll_vec_push(&agenda->survey.guids, guid);
    }
    if (with_templates) ll_bake_each(bake, survey_if_template, agenda);
    const ll_object *object = ll_scene_first_child(ll_link_scene(link), NULL);
    for (; object; object = ll_outline_walk(object, NULL))
        ll_vec_push(&agenda->survey.guids, ll_object_guid(object));
}

uint32_t ll__agenda_count(const ll_agenda *agenda) {
    return count_of(&agenda->edited) + count_of(&agenda->survey);
}

ll_guid ll__agenda_take(ll_agenda *agenda, bool *surveyed) {
    *surveyed = count_of(&agenda->edited) == 0;
    if (*surveyed) return take_from(&agenda->survey);
    ll_guid guid = take_from(&agenda->edited);
    ll_map_remove(&agenda->queued, ll_guid_key(guid));
    return guid;
}

void ll__agenda_free(ll_agenda *agenda) {
    ll_vec_free(&agenda->edited.guids);
    ll_vec_free(&agenda->survey.guids);
    ll_map_free(&agenda->queued);
    *agenda = (ll_agenda){0};
}
