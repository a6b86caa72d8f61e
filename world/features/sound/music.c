/* The system "Music". All layers loop together from tick 0, so that a crossfade keeps the beat. A
 * request waits for the fade that is running, and of several the latest counts. */
#include "world/features/sound/clips.h"
#include "world/features/sound/desk.h"
#include "world/features/triggers/triggers.h"

/* A layer that the settings do not have is silence. */
typedef struct music_state {
    int32_t layer, previous, wanted, authored;
    float progress;
} music_state;

typedef struct music {
    ll__desk desk;
    ll_type_id trigger_type, enter_type;
} music;

static void take_requests(const ll_tick *tick, music_state *state) {
    const music *self = tick->state;
    const ll_music_settings *settings = tick->settings;
    if (state->authored != settings->layer) state->wanted = state->authored = settings->layer;
    uint32_t count;
    const ll_trigger_event *entries = ll_world_events(tick->world, self->enter_type, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!entries[i].viewer) continue;
        ll_entity box = ll_world_find(tick->world, entries[i].trigger);
        const ll_music_trigger *trigger = ll_entity_get(tick->world, box, self->trigger_type);
        if (trigger) state->wanted = trigger->layer;
    }
}

static void advance_fade(const ll_tick *tick, music_state *state) {
    const ll_music_settings *settings = tick->settings;
    if (state->progress >= 1 && state->wanted != state->layer) {
        state->previous = state->layer;
        state->layer = state->wanted;
        state->progress = 0;
    }
    /* Less than half a step is nothing, so that rounding never adds a tick to the fade. */
    float step = settings->fade > tick->dt ? tick->dt / settings->fade : 1;
    state->progress = state->progress + 1.5F * step > 1 ? 1 : state->progress + step;
}

static void mix_music(const ll_tick *tick) {
    music *self = tick->state;
    const ll_music_settings *settings = tick->settings;
    if (!settings->layers.count || !ll__desk_open(&self->desk, tick)) return;
    music_state *state = self->desk.state;
    take_requests(tick, state);
    advance_fade(tick, state);

    double rising, falling; /* Their powers add up to 1, so the music does not dip. */
    ll_sincos_degrees(90.0 * state->progress, &rising, &falling);
    const ll_music_layer *layers = settings->layers.items;
    for (int32_t i = 0; i < (int32_t)ll__clip_count(&settings->layers); i++) {
        double share = i == state->layer ? rising : i == state->previous ? falling : 0;
        float gain = share > 0 ? (float)share * settings->volume * layers[i].volume : 0;
        ll_voice voice = ll__desk_loop(&self->desk, LL_VOICE_MUSIC, (uint32_t)i, layers[i].clip);
        voice.gain = (ll_vec2){gain, gain};
        ll__desk_add(&self->desk, voice);
    }
}

static bool play(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)result;
    const ll__desk *desk = &((const music *)tick->state)->desk;
    music_state *state =
        ll_entity_write(tick->world, ll__first_entity(desk->mixes), desk->state_type);
    if (!state)
        return ll_fail(error, LL_ERROR_INVALID,
                       "no music has started: it needs MusicSettings with layers, and a tick");
    state->wanted = ((const ll_music_trigger *)params)->layer;
    return true;
}

static void *create(ll_world *world, ll_error *error) {
    music *self = ll_alloc(sizeof *self);
    ll__desk_init(&self->desk, world, "MusicState", error);
    self->trigger_type = ll_world_type(world, "MusicTrigger");
    self->enter_type = ll_world_type(world, "TriggerEnter");
    return self;
}

static void destroy(void *state) {
    ll__desk_free(&((music *)state)->desk);
    ll_free(state);
}

/* --- Declarations --- */

static bool declare_layers(ll_convert *context, const void *value) {
    const ll_music_settings *settings = value;
    return ll__declare_clips(context, &settings->layers, sizeof(ll_music_layer));
}

static bool check_trigger(ll_convert *context, const void *value) {
    (void)value;
    const void *const *boxes;
    if (!ll_convert_read_all(context, ll_convert_self(context), "BoxTrigger", &boxes))
        ll_convert_warn(context, "a MusicTrigger does nothing without a BoxTrigger beside it");
    return true;
}

static const ll_field_desc layer_fields[] = {
    {LL_FIELD(ll_music_layer, clip, LL_ASSET), .description = "A WAV file, which loops."},
    {LL_FIELD(ll_music_layer, volume, LL_F32), .initial = "1", .min = "0", .max = "10",
     .description = "Its gain, once it has faded in."},
    {0},
};

static const ll_field_desc layer = {
    .kind = LL_STRUCT, .size = sizeof(ll_music_layer), .fields = layer_fields};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_music_settings, layers, LL_LIST), .of = &layer,
     .description = "They run together, and one is heard."},
    {LL_FIELD(ll_music_settings, layer, LL_I32), .min = "-1",
     .description = "The one to start with, from 0; -1 for silence. Changing it fades over."},
    {LL_FIELD(ll_music_settings, volume, LL_F32), .initial = "0.5", .min = "0", .max = "10",
     .description = "Multiplies every layer."},
    {LL_FIELD(ll_music_settings, fade, LL_F32), .initial = "3", .min = "0", .max = "600",
     .description = "Seconds that a crossfade takes."},
    {0},
};

static const ll_field_desc request_fields[] = {
    {LL_FIELD(ll_music_trigger, layer, LL_I32), .min = "-1",
     .description = "The layer to fade to, from 0. One that there is not, such as -1, is silence."},
    {0},
};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(music_state, layer, LL_I32), .initial = "-1", .description = "Heard, or fading in."},
    {LL_FIELD(music_state, previous, LL_I32), .initial = "-1", .description = "Fading out."},
    {LL_FIELD(music_state, progress, LL_F32), .initial = "1", .description = "From 0 to 1."},
    {LL_FIELD(music_state, wanted, LL_I32), .initial = "-1", .description = "The latest request."},
    {LL_FIELD(music_state, authored, LL_I32), .initial = "-1",
     .description = "The layer that the settings last named."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "MusicSettings",
     .size = sizeof(ll_music_settings),
     .fields = settings_fields,
     .description = "The layers of the music."},
    {.name = "MusicTrigger",
     .size = sizeof(ll_music_trigger),
     .fields = request_fields,
     .description = "Crossfades the music when the viewer enters the object's BoxTrigger."},
    {.name = "MusicRequest",
     .size = sizeof(ll_music_trigger),
     .fields = request_fields,
     .flags = LL_TYPE_MESSAGE,
     .description = "What Music.play takes."},
    {.name = "MusicState",
     .size = sizeof(music_state),
     .fields = state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
     .description = "Where the crossfade is."},
};

static const ll_converter_desc converters[] = {
    {.type = "MusicSettings", .phase = LL_PHASE_DECLARE, .convert = declare_layers},
    {.type = "MusicTrigger", .phase = LL_PHASE_BEFORE, .convert = check_trigger},
};

void ll__music_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    for (size_t i = 0; i < sizeof converters / sizeof *converters; i++)
        ll_module_add_converter(module, &converters[i]);
    ll_module_add_system(module, &(ll_system_desc){.name = "Music",
                                                   .description = "Crossfades the music's layers.",
                                                   .group = LL_GROUP_END,
                                                   .after = {"Sound", "Triggers"},
                                                   .settings = "MusicSettings",
                                                   .run = mix_music,
                                                   .create = create,
                                                   .destroy = destroy});
    ll_module_add_method(module, &(ll_method_desc){.name = "Music.play",
                                                   .description = "Crossfades to a layer.",
                                                   .system = "Music",
                                                   .params = "MusicRequest",
                                                   .run = play});
}
