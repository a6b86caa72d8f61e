/* Playing command buffers into the world, on the main thread. */
#include "world/ecs/commands.h"

/* The place of the command that a stand-in came from; past the end for any other GUID. */
static uint64_t maker_of(const ll_commands *commands, ll_guid guid) {
    return guid.owner - commands->first_stand_in;
}

static ll_guid resolve(const ll_commands *commands, ll_guid guid) {
    if ((guid.owner & LL__STAND_IN) != LL__STAND_IN) return guid;
    uint64_t maker = maker_of(commands, guid);
    uint64_t owner = maker < commands->list.count ? commands->list.items[maker].made : 0;
    return owner ? (ll_guid){owner, guid.member} : (ll_guid){0};
}

static void resolve_part(void *commands, const ll_field *field, void *part) {
    (void)field;
    *(ll_guid *)part = resolve(commands, *(ll_guid *)part);
}

static const void *resolve_value(ll_commands *commands, const ll__command *command) {
    const ll_field *field = &ll_schema_type(commands->schema, command->type)->value;
    if (command->data && field->refers)
        ll_value_visit(field, command->data, LL_REFERENCE_KINDS, resolve_part, commands);
    return command->data;
}

static void play_one(ll_world *world, ll_commands *commands, ll__command *command) {
    ll_entity target = ll_world_find(world, resolve(commands, command->target));
    uint64_t next_owner = LL_GUID_SPAWNED | world->next_serial;
    switch (command->verb) {
    case LL__SPAWN:
        if (ll_world_spawn(world, &(ll_spawn_desc){.name = command->data}, NULL))
            command->made = next_owner;
        break;
    case LL__INSTANTIATE:
        if (!command->made && ll_world_instantiate(world, target, 1, NULL))
            command->made = next_owner;
        break;
    case LL__DESTROY: ll_entity_destroy(world, target); break;
    case LL__ENABLE: ll_entity_enable(world, target, true); break;
    case LL__DISABLE: ll_entity_enable(world, target, false); break;
    case LL__SET:
        ll_entity_set(world, target, command->type, resolve_value(commands, command));
        break;
    case LL__REMOVE: ll_entity_remove(world, target, command->type); break;
    case LL__RAISE: ll__event_raise(world, command->type, resolve_value(commands, command)); break;
    }
}

/* A run instantiates one source again and again, and in between does nothing but alter those new
 * copies. Making them all at its start then gives each the same serial, indexes and values. */
static bool continues_run(const ll_commands *commands, uint32_t first, uint32_t at) {
    const ll__command *command = &commands->list.items[at];
    if (command->verb == LL__INSTANTIATE)
        return ll_guid_equal(command->target, commands->list.items[first].target);
    uint64_t maker = maker_of(commands, command->target);
    return (command->verb == LL__SET || command->verb == LL__REMOVE) && maker >= first &&
           maker < at;
}

/* Makes the copies of the run that starts at `first`, if all fit. Returns where the run ends. */
static uint32_t instantiate_run(ll_world *world, ll_commands *commands, uint32_t first) {
    ll__command *list = commands->list.items;
    uint32_t end = first + 1, copies = 1;
    for (; end < commands->list.count && continues_run(commands, first, end); end++)
        copies += list[end].verb == LL__INSTANTIATE;

    uint64_t owner = LL_GUID_SPAWNED | world->next_serial;
    ll_entity source = ll_world_find(world, resolve(commands, list[first].target));
    if (!ll_world_instantiate(world, source, copies, NULL)) return end;
    for (uint32_t i = first; i < end; i++)
        if (list[i].verb == LL__INSTANTIATE) list[i].made = owner++;
    return end;
}

static void play(ll_world *world, ll_commands *commands) {
    for (uint32_t i = 0, run_end = 0; i < commands->list.count; i++) {
        ll__command *command = &commands->list.items[i];
        if (command->verb == LL__INSTANTIATE && i >= run_end)
            run_end = instantiate_run(world, commands, i);
        play_one(world, commands, command);
    }
    ll__commands_destroy(commands);
}

void ll__commands_flush(ll_world *world) {
    if (world->tick_commands) ll_vec_push(&world->pending, world->tick_commands);
    world->tick_commands = NULL;
    for (uint32_t i = 0; i < world->pending.count; i++)
        play(world, world->pending.items[i]);
    world->pending.count = 0;
}

void ll__commands_drop(ll_world *world) {
    if (world->tick_commands) ll__commands_destroy(world->tick_commands);
    world->tick_commands = NULL;
    for (uint32_t i = 0; i < world->pending.count; i++)
        ll__commands_destroy(world->pending.items[i]);
    ll_vec_free(&world->pending);
}
