/* Bounce sets y from a phase that it advances, not from the time, so that a change of speed makes
 * no jump. The baked phase is always 0, so no edit of the scene patches the live one. */
#include <math.h>

#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"

enum { BOUNCE, TRANSLATION, STATE };

static const ll_field_desc bounce_fields[] = {
    {LL_FIELD(ll_bounce, height, LL_F32), .initial = "1",
     .description = "Metres from where it rests to the top."},
    {LL_FIELD(ll_bounce, speed, LL_F32), .initial = "0.5", .min = "0",
     .description = "Bounces a second."},
    {LL_FIELD(ll_bounce, boost, LL_F32), .initial = "4", .min = "0",
     .description = "Times faster while Space is held."},
    {0},
};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(ll_bounce_state, rest, LL_F32), .description = "The y at the bottom of a bounce."},
    {LL_FIELD(ll_bounce_state, phase, LL_F32), .min = "0", .max = "1",
     .description = "How much of this bounce is done; 0.5 is the top."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "Bounce",
     .size = sizeof(ll_bounce),
     .fields = bounce_fields,
     .description = "Bobs up and down; faster with Space held."},
    {.name = "BounceState",
     .size = sizeof(ll_bounce_state),
     .fields = state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "Where a bounce starts, and how far along it is."},
};

static bool convert_bounce(ll_convert *context, const void *value) {
    ll_guid self = ll_convert_self(context);
    const ll_transform *transform = ll_convert_read(context, self, "Transform");
    ll_bounce_state state = {.rest = transform ? transform->position.y : 0};
    ll_convert_add(context, self, "Bounce", value);
    ll_convert_add(context, self, "BounceState", &state);
    return true;
}

static void start_bouncing(const ll_tick *tick, ll_view *view) {
    ll_type_id state_type = ll_world_type(tick->world, "BounceState");
    const ll_translation *translations = ll_view_read(view, TRANSLATION);
    const ll_guid *guids = ll_view_guids(view);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        ll_bounce_state state = {.rest = translations[row].value.y};
        ll_commands_set(ll_view_commands(view), guids[row], state_type, &state);
    }
}

/* A state left behind would pull the entity back to its old rest if it bounced again. */
static void stop_bouncing(const ll_tick *tick, ll_view *view) {
    ll_type_id state_type = ll_world_type(tick->world, "BounceState");
    const ll_guid *guids = ll_view_guids(view);
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        ll_commands_remove(ll_view_commands(view), guids[row], state_type);
}

static void bounce_chunk(const ll_tick *tick, ll_view *view) {
    const ll_bounce *bounces = ll_view_read(view, BOUNCE);
    const ll_translation *translations = ll_view_read(view, TRANSLATION);
    const ll_bounce_state *states = ll_view_read(view, STATE);
    ll_translation *moved = NULL;
    ll_bounce_state *advanced = NULL;
    bool boosted = ll_key_held(tick, "Space");
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        const ll_bounce *bounce = &bounces[row];
        double rate = (double)bounce->speed * (boosted ? bounce->boost : 1);
        double turns = states[row].phase + rate * tick->dt;
        float phase = (float)(turns - floor(turns));
        if (phase != states[row].phase) {
            if (!advanced) advanced = ll_view_write(view, STATE);
            advanced[row].phase = phase;
        }
        double sine;
        double cosine;
        ll_sincos_degrees(360.0 * phase, &sine, &cosine);
        float y = (float)(states[row].rest + bounce->height * (1 - cosine) / 2);
        if (y != translations[row].value.y) {
            if (!moved) moved = ll_view_write(view, TRANSLATION);
            moved[row].value.y = y;
        }
    }
}

static const ll_system_desc systems[] = {
    {.name = "BounceStart",
     .before = {"Bounce"},
     .query = {.all = {"Bounce", "Translation"}, .none = {"BounceState"}},
     .each = start_bouncing,
     .parallel = true},
    {.name = "BounceStop",
     .query = {.all = {"BounceState"}, .none = {"Bounce"}},
     .each = stop_bouncing,
     .parallel = true},
    {.name = "Bounce",
     .query = {.all = {"Bounce", "Translation", "BounceState"}},
     .each = bounce_chunk,
     .parallel = true},
};

void ll__bounce_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module,
                            &(ll_converter_desc){.type = "Bounce", .convert = convert_bounce});
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++)
        ll_module_add_system(module, &systems[i]);
}
