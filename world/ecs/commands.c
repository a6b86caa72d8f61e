/* Recording commands. A buffer owns copies of its values until it has been played. */
#include "world/ecs/commands.h"

ll_commands *ll__commands_create(const ll_schema *schema, uint32_t mark) {
    ll_commands *commands = ll_alloc(sizeof *commands);
    commands->schema = schema;
    commands->first_stand_in = LL__STAND_IN | (uint64_t)mark << 32;
    return commands;
}

void ll__commands_destroy(ll_commands *commands) {
    LL_VEC_EACH (ll__command, command, &commands->list) {
        if (command->type && command->data)
            ll_value_free(&ll_schema_type(commands->schema, command->type)->value, command->data);
    }
    ll_vec_free(&commands->list);
    ll_arena_free(&commands->data);
    ll_free(commands);
}

ll_commands *ll_tick_commands(const ll_tick *tick) {
    ll_world *world = tick->world;
    if (world->parallel) return NULL;
    if (!world->tick_commands) world->tick_commands = ll__commands_create(world->schema, 0);
    return world->tick_commands;
}

/* NULL if there is no buffer, or no room in it. */
static ll__command *record(ll_commands *commands, ll__verb verb, ll_guid target, ll_type_id type) {
    if (!commands || commands->list.count == LL_COMMANDS_MAX) return NULL;
    ll_vec_push(&commands->list, (ll__command){.verb = verb, .target = target, .type = type});
    return &commands->list.items[commands->list.count - 1];
}

static ll_guid stand_in_for_last(const ll_commands *commands) {
    return (ll_guid){.owner = commands->first_stand_in + commands->list.count - 1};
}

ll_guid ll_commands_spawn(ll_commands *commands, const char *name) {
    ll__command *command = record(commands, LL__SPAWN, (ll_guid){0}, 0);
    if (!command) return (ll_guid){0};
    command->data = (void *)ll_arena_text(&commands->data, name);
    return stand_in_for_last(commands);
}

ll_guid ll_commands_instantiate(ll_commands *commands, ll_guid source) {
    if (!record(commands, LL__INSTANTIATE, source, 0)) return (ll_guid){0};
    return stand_in_for_last(commands);
}

void ll_commands_destroy(ll_commands *commands, ll_guid target) {
    record(commands, LL__DESTROY, target, 0);
}

void ll_commands_enable(ll_commands *commands, ll_guid target, bool enabled) {
    record(commands, enabled ? LL__ENABLE : LL__DISABLE, target, 0);
}

static void record_value(ll_commands *commands, ll__verb verb, ll_guid target, ll_type_id type,
                         const void *value) {
    if (!commands || type == 0 || type > ll_schema_count(commands->schema)) return;
    ll__command *command = record(commands, verb, target, type);
    const ll_field *field = &ll_schema_type(commands->schema, type)->value;
    if (!command || !value || field->size == 0) return;
    command->data = ll_arena_alloc(&commands->data, field->size);
    ll_value_copy(field, command->data, value);
}

void ll_commands_set(ll_commands *commands, ll_guid target, ll_type_id type, const void *value) {
    record_value(commands, LL__SET, target, type, value);
}

void ll_commands_raise(ll_commands *commands, ll_type_id type, const void *value) {
    record_value(commands, LL__RAISE, (ll_guid){0}, type, value);
}

void ll_commands_remove(ll_commands *commands, ll_guid target, ll_type_id type) {
    record(commands, LL__REMOVE, target, type);
}
