/* Each record opens with its kind:
 *
 *   system   its name and what it saved; then the entities that it has yet to see leave, and enter,
 *            each list after its length
 *   event    for the next tick: its type's name and signature, and its value
 *
 * Those of systems and types that the reader lacks are passed over. */
#include "world/ecs/snapshot_systems.h"

#include "world/ecs/systems.h"

enum { SYSTEM_RECORD = 1, EVENT_RECORD };

/* --- Writing --- */

static void put_head(ll__word_writer *writer, const ll_world *world, uint32_t kind,
                     const char *text) {
    const ll_string *name = ll_string_make(world->pool, text);
    ll__put_word(writer, kind);
    ll__put_blob(writer, name);
    ll_blob_release(name);
}

static void put_known(ll__word_writer *writer, const ll_world *world, const ll__known_list *list) {
    ll__put_word(writer, list->count);
    LL_VEC_EACH (const ll__known, it, list) {
        ll__put_wide(writer, it->guid.owner);
        ll__put_wide(writer, it->guid.member);
        ll__put_word(writer, ll_entity_alive(world, it->entity));
    }
}

static void put_system(ll__word_writer *writer, const ll_world *world, const ll__system *system) {
    const ll_blob *saved = system->desc->save ? system->desc->save(system->state) : NULL;
    if (!saved && !ll__system_reacts(system)) return;
    ll__turnover turnover = {0};
    if (ll__system_reacts(system)) turnover = ll__membership_compare(&system->known, system->query);
    put_head(writer, world, SYSTEM_RECORD, system->desc->name);
    ll__put_blob(writer, saved);
    put_known(writer, world, &turnover.left);
    put_known(writer, world, &turnover.entered);
    ll__end_record(writer);
    ll__turnover_free(&turnover);
    ll_blob_release(saved);
}

void ll__put_systems(ll__word_writer *writer, const ll_world *world) {
    for (uint32_t i = 0; i < world->schedule->count; i++)
        put_system(writer, world, &world->schedule->systems[i]);
    LL_VEC_EACH (const ll_event_queue, queue, &world->next_events.queues) {
        for (uint32_t i = 0; i < queue->values.count; i++) {
            put_head(writer, world, EVENT_RECORD, queue->type->name);
            ll__put_wide(writer, ll__field_signature(&queue->type->value));
            ll__put_value(writer, &queue->type->value, ll_event_at(queue, i));
            ll__end_record(writer);
        }
    }
}

/* --- Reading --- */

static void take_known(ll__word_reader *reader, const ll_world *world, ll__known_list *list) {
    for (uint32_t left = ll__take_word(reader); left > 0 && !reader->fault; left--) {
        ll__known known = {0};
        known.guid.owner = ll__take_wide(reader);
        known.guid.member = ll__take_wide(reader);
        if (ll__take_word(reader)) known.entity = ll_world_find(world, known.guid);
        ll_vec_push(list, known);
    }
}

/* Returns what it saved. */
static const ll_blob *take_system(ll__word_reader *reader, ll_world *world, ll__system *system) {
    const ll_blob *saved = ll__take_blob(reader);
    ll__turnover turnover = {0};
    take_known(reader, world, &turnover.left);
    take_known(reader, world, &turnover.entered);
    if (!reader->fault && ll__system_reacts(system)) {
        ll__membership_free(&system->known);
        ll__membership_rebuild(&system->known, system->query, &turnover);
    }
    ll__turnover_free(&turnover);
    return saved;
}

static void take_event(ll__word_reader *reader, ll_world *world, const ll_type *type) {
    ll_value_buffer value;
    ll__take_value(reader, &type->value, value.bytes);
    if (!reader->fault) ll__event_raise(world, type->id, value.bytes);
    ll_value_free(&type->value, value.bytes);
}

/* `saved` has a place for each system. */
static void take_record(ll__word_reader *reader, ll_world *world, const ll_blob **saved) {
    uint32_t kind = ll__take_word(reader);
    const char *name = ll_string_text(ll__take_blob(reader));
    ll__words_expect(reader, kind == SYSTEM_RECORD || kind == EVENT_RECORD,
                     "something follows its end");
    ll__system *system = kind == SYSTEM_RECORD ? ll__system_find(world->schedule, name) : NULL;
    const ll_type *type = kind == EVENT_RECORD ? ll_schema_find(world->schema, name) : NULL;
    if (system)
        saved[system - world->schedule->systems] = take_system(reader, world, system);
    else if (type && ll__take_wide(reader) == ll__field_signature(&type->value))
        take_event(reader, world, type);
    else
        reader->taken = reader->words.count;
}

void ll__take_systems(ll__word_reader *reader, ll_world *world) {
    const ll__schedule *schedule = world->schedule;
    const ll_blob **saved = (const ll_blob **)ll_alloc(schedule->count * sizeof *saved);
    while (!reader->fault && reader->at != reader->end && ll__next_record(reader))
        take_record(reader, world, saved);
    for (uint32_t i = 0; i < schedule->count && !reader->fault; i++)
        if (schedule->descs[i].restore)
            schedule->descs[i].restore(schedule->systems[i].state, saved[i]);
    ll_free((void *)saved);
}
