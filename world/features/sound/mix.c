/* The system "Sound", which starts each tick's mix, and the desk at which others add to it. */
#include "world/features/sound/desk.h"

/* --- The desk --- */

static void note_first(ll_view *view, void *context) {
    ll_entity *first = context;
    if (!first->generation) *first = ll_view_entities(view)[0];
}

ll_entity ll__first_entity(ll_query *query) {
    ll_entity first = {0};
    ll_query_each(query, note_first, &first);
    return first;
}

void ll__desk_init(ll__desk *desk, ll_world *world, const char *state_type, ll_error *error) {
    *desk = (ll__desk){
        .mixes = ll_query_create(world, &(ll_query_desc){.all = {"SoundMix"}}, error),
        .viewers = ll_viewers_query(world, error),
        .mix_type = ll_world_type(world, "SoundMix"),
        .state_type = state_type ? ll_world_type(world, state_type) : 0,
    };
}

void ll__desk_free(ll__desk *desk) {
    ll_query_destroy(desk->mixes);
    ll_query_destroy(desk->viewers);
}

static void silence(ll_sound_mix *mix) {
    const ll_voice *voices = mix->voices.items;
    while (mix->voices.count)
        ll_blob_release(voices[--mix->voices.count].clip);
    mix->dropped = 0;
}

bool ll__desk_open(ll__desk *desk, const ll_tick *tick) {
    ll_world *world = tick->world;
    ll_entity entity = ll__first_entity(desk->mixes);
    const ll_sound_mix *mix = ll_entity_get(world, entity, desk->mix_type);
    if (!mix) return false;
    if (mix->tick != tick->number) { /* "Sound" has been switched off. */
        if (mix->voices.count) silence(ll_entity_write(world, entity, desk->mix_type));
        return false;
    }
    if (desk->state_type) {
        if (!ll_entity_has(world, entity, desk->state_type) &&
            !ll_entity_set(world, entity, desk->state_type, NULL))
            return false;
        desk->state = ll_entity_write(world, entity, desk->state_type);
    }
    desk->mix = ll_entity_write(world, entity, desk->mix_type);
    return true;
}

void ll__desk_add(ll__desk *desk, ll_voice voice) {
    ll_sound_mix *mix = desk->mix;
    if (!voice.clip) return;
    if (mix->voices.count >= LL_SOUND_VOICES_MAX) {
        mix->dropped++;
        return;
    }
    float left = voice.gain.x + voice.muffled.x, right = voice.gain.y + voice.muffled.y;
    float loudest = left > right ? left : right, scale = mix->settings.volume;
    if (loudest > mix->settings.max_gain) scale *= mix->settings.max_gain / loudest;
    voice.gain = (ll_vec2){voice.gain.x * scale, voice.gain.y * scale};
    voice.muffled = (ll_vec2){voice.muffled.x * scale, voice.muffled.y * scale};
    ll_blob_retain(voice.clip);
    *(ll_voice *)ll_list_push(&mix->voices, sizeof voice) = voice;
}

ll_voice ll__desk_loop(const ll__desk *desk, int32_t kind, uint32_t key, const ll_string *clip) {
    double time = (double)desk->mix->tick / LL_TICKS_PER_SECOND;
    return (ll_voice){.kind = kind, .key = key, .clip = clip, .time = time, .pitch = 1};
}

/* --- The system --- */

typedef struct mixing {
    ll__desk desk;
    ll_query *causes;
} mixing;

static void start_mix(const ll_tick *tick) {
    mixing *self = tick->state;
    ll__desk *desk = &self->desk;
    ll_entity entity = ll__first_entity(desk->mixes);
    if (!entity.generation && ll_query_count(self->causes)) {
        ll_component empty = {.type = desk->mix_type};
        ll_spawn_desc spawn = {.name = "Sound mix", .components = &empty, .component_count = 1};
        ll_world_spawn(tick->world, &spawn, &entity);
    }
    ll_sound_mix *mix = ll_entity_write(tick->world, entity, desk->mix_type);
    if (!mix) return;
    ll_viewpoint listener;
    silence(mix);
    mix->tick = tick->number;
    mix->listener = ll_viewpoint_find(desk->viewers, &listener) ? listener.guid : (ll_guid){0};
    mix->settings = *(const ll_sound_settings *)tick->settings;
}

static void *create(ll_world *world, ll_error *error) {
    static const ll_query_desc causes = {
        .any = {"SoundEmitter", "TrafficSoundSettings", "MusicSettings"}};
    mixing *self = ll_alloc(sizeof *self);
    ll__desk_init(&self->desk, world, NULL, error);
    self->causes = ll_query_create(world, &causes, error);
    return self;
}

static void destroy(void *state) {
    mixing *self = state;
    ll__desk_free(&self->desk);
    ll_query_destroy(self->causes);
    ll_free(self);
}

/* --- Declarations --- */

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_sound_settings, volume, LL_F32), .initial = "1", .min = "0", .max = "10",
     .description = "Multiplies every voice."},
    {LL_NAMED_FIELD("maxGain", ll_sound_settings, max_gain, LL_F32), .initial = "1", .min = "0",
     .max = "10", .description = "The most that a voice's sources add up to, before `volume`."},
    {LL_FIELD(ll_sound_settings, muffle, LL_F32), .initial = "900", .min = "20", .max = "20000",
     .description = "Hertz. What is behind the listener, or turned away, loses all above this."},
    {0},
};

static const char *const kinds[] = {"field", "traffic", "flyBy", "music", NULL};

static const ll_field_desc voice_fields[] = {
    {LL_FIELD(ll_voice, kind, LL_ENUM), .values = kinds,
     .description = "A fly-by plays once; the others loop."},
    {LL_FIELD(ll_voice, key, LL_U32), .description = "Tells apart voices of one kind and clip."},
    {LL_FIELD(ll_voice, clip, LL_ASSET), .description = "A WAV file."},
    {LL_FIELD(ll_voice, sources, LL_U32), .description = "How many entities add into it."},
    {LL_FIELD(ll_voice, gain, LL_VEC2), .description = "Straight to the left and the right ear."},
    {LL_FIELD(ll_voice, muffled, LL_VEC2), .description = "To each through the low-pass filter."},
    {LL_FIELD(ll_voice, time, LL_F64),
     .description = "Seconds into the clip as the tick ends, counting every loop."},
    {LL_FIELD(ll_voice, pitch, LL_F32), .initial = "1",
     .description = "How fast `time` ran during the tick, Doppler shift included."},
    {LL_FIELD(ll_voice, delay, LL_F32),
     .description = "Seconds by which the right ear is behind the left; negative if ahead."},
    {0},
};

static const ll_field_desc voice = {
    .kind = LL_STRUCT, .size = sizeof(ll_voice), .fields = voice_fields};

static const ll_field_desc mix_fields[] = {
    {LL_FIELD(ll_sound_mix, tick, LL_U64), .description = "The tick that this is the sound of."},
    {LL_FIELD(ll_sound_mix, listener, LL_ENTITY),
     .description = "The viewer. With none, only music is heard."},
    {LL_FIELD(ll_sound_mix, settings, LL_STRUCT), .fields = settings_fields,
     .description = "As they were. The voices' gains have the volume in them already."},
    {LL_FIELD(ll_sound_mix, voices, LL_LIST), .of = &voice, .description = "All that is heard."},
    {LL_FIELD(ll_sound_mix, dropped, LL_U32), .description = "Voices that there was no room for."},
    {0},
};

void ll__mix_module(ll_module *module) {
    ll_module_add_type(module, &(ll_type_desc){.name = "SoundSettings",
                                               .size = sizeof(ll_sound_settings),
                                               .fields = settings_fields,
                                               .description = "How all sound is mixed."});
    ll_module_add_type(module,
                       &(ll_type_desc){.name = "SoundMix",
                                       .size = sizeof(ll_sound_mix),
                                       .fields = mix_fields,
                                       .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
                                       .description = "What the viewer hears in one tick."});
    ll_module_add_system(module, &(ll_system_desc){.name = "Sound",
                                                   .description = "Starts each tick's SoundMix.",
                                                   .group = LL_GROUP_END,
                                                   .after = {"Viewer"},
                                                   .settings = "SoundSettings",
                                                   .run = start_mix,
                                                   .create = create,
                                                   .destroy = destroy});
}
