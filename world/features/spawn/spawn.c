/* The spawner's components, and their conversion. */
#include "world/features/spawn/spawn.h"

#include <string.h>

static const ll_field_desc spawner_fields[] = {
    {LL_FIELD(ll_spawner, prefab, LL_PREFAB), .description = "What to make copies of."},
    {LL_FIELD(ll_spawner, count, LL_U32), .initial = "1", .max = "1000000",
     .description = "Copies to make when play starts. Raising it makes the difference."},
    {LL_FIELD(ll_spawner, radius, LL_F32), .min = "0", .max = "1000000",
     .description = "Metres; of the horizontal disc over which they are scattered."},
    {LL_FIELD(ll_spawner, interval, LL_F32), .min = "0", .max = "3600",
     .description = "Seconds by which each copy with Gravity falls later than the one before."},
    {LL_FIELD(ll_spawner, key, LL_STRING), .initial = "\"KeyB\"",
     .description = "The key that makes more, such as KeyB, Digit1 or Enter; empty for none."},
    {LL_FIELD(ll_spawner, burst, LL_U32), .initial = "10", .max = "1000000",
     .description = "Copies to make on each press of the key."},
    {0},
};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(ll_spawner_state, spawned, LL_U32),
     .description = "Copies made towards the count; bursts are extra."},
    {LL_FIELD(ll_spawner_state, queued, LL_U32), .description = "Copies still owed to bursts."},
    {LL_FIELD(ll_spawner_state, index, LL_U32),
     .description = "The next copy's place in a batch that takes more than one tick."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "Spawner",
     .size = sizeof(ll_spawner),
     .fields = spawner_fields,
     .description =
         "Scatters copies of a prefab when play starts, and more when a key is pressed."},
    {.name = "SpawnerState",
     .size = sizeof(ll_spawner_state),
     .fields = state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "How far a spawner has got."},
};

/* Catches the likely slips, "B" and "space": every key's name is a capital and more. */
static bool may_name_a_key(const char *key) {
    return key[0] >= 'A' && key[0] <= 'Z' && key[1] && !strchr(key, ' ');
}

static bool convert_spawner(ll_convert *context, const void *value) {
    const ll_spawner *spawner = value;
    const char *key = ll_string_text(spawner->key);
    if (key[0] && !may_name_a_key(key))
        ll_convert_warn(context, "no key is named \"%s\"; names are like KeyB, Digit1 and Space",
                        key);
    ll_convert_add(context, ll_convert_self(context), "Spawner", spawner);
    return true;
}

void ll_spawn_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "Spawner", .convert = convert_spawner});
    ll__spawner_system_module(module);
}
