/* Sound fields. An emitter owns no voice: all those within earshot add their gains into one looping
 * voice for each clip, so any number of them is as cheap to play as one. */
#include "world/features/sound/acoustics.h"
#include "world/features/sound/clips.h"
#include "world/features/sound/desk.h"
#include "world/features/sound/extents.h"

enum { EMITTER, MATRIX };
enum { CLIP_SALT = 0x736E6400 };

typedef struct fields {
    ll__desk desk;
    ll_query *emitters;
    ll__extents extents;
    /* During a tick. */
    ll_world *world;
    ll_viewpoint listener;
    ll_list voices; /* Of ll_voice, in the order of their clips' paths. */
} fields;

/* --- One emitter --- */

/* Between `far` and twice that it fades to nothing, so that it does not end with a step. */
static float distance_gain(const ll_sound_emitter *emitter, float distance) {
    float beyond = distance - emitter->near, gain = 1;
    if (beyond > 0) {
        const float decibels_60 = 9.96578428F; /* As a power of two. */
        float span = emitter->far - emitter->near;
        float inverse = emitter->far / (emitter->far + emitter->near * beyond * beyond);
        float exponential = span > 0 ? ll__exp2(-decibels_60 * beyond / span) : 0;
        gain = inverse + (exponential - inverse) * emitter->falloff;
    }
    return gain * ll__within(2 - distance / emitter->far, 0, 1);
}

/* The emitter faces its -Z, and `offset` leads from the listener to it. */
static float cone_gain(const ll_sound_emitter *emitter, const ll_mat4 *matrix, ll_vec3 offset,
                       float distance) {
    if (emitter->cone >= 360) return 1;
    ll_vec3 back = {matrix->m[8], matrix->m[9], matrix->m[10]};
    float lengths = sqrtf(ll__inner(back, back)) * distance;
    if (!(lengths > 0)) return 1;
    float inside = emitter->cone - 2 * ll__acos_degrees(ll__inner(back, offset) / lengths);
    if (emitter->cone_fade <= 0) return inside >= 0 ? 1 : 0;
    return ll__within(inside / emitter->cone_fade, 0, 1);
}

/* Made if need be. */
static ll_voice *voice_of(fields *self, const ll_string *clip) {
    ll_voice *voices = self->voices.items;
    uint32_t low = 0, high = self->voices.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (voices[middle].clip == clip) return &voices[middle];
        if (strcmp(ll_string_text(voices[middle].clip), ll_string_text(clip)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    ll_list_push(&self->voices, sizeof *voices);
    voices = self->voices.items;
    memmove(voices + low + 1, voices + low, (self->voices.count - 1 - low) * sizeof *voices);
    voices[low] = ll__desk_loop(&self->desk, LL_VOICE_FIELD, 0, clip);
    return &voices[low];
}

static void hear(fields *self, const ll_sound_emitter *emitter, const ll_mat4 *matrix,
                 ll_guid guid) {
    if (emitter->probability < 1 &&
        ll__lot(self->world, guid, CLIP_SALT + 1) >= emitter->probability)
        return;
    ll_vec3 offset = ll__offset_from(&self->listener, matrix);
    ll__bearing bearing = ll__bearing_of(&self->listener, offset);
    float cone = cone_gain(emitter, matrix, offset, bearing.distance);
    float gain = emitter->volume * distance_gain(emitter, bearing.distance) * cone;
    if (!(gain > 0)) return;

    uint32_t pick = ll__pick(ll__lot(self->world, guid, CLIP_SALT), emitter->clips.count);
    ll_voice *voice = voice_of(self, ll__clip_at(&emitter->clips, pick));
    ll_vec2 ears = ll__pan_ears(bearing, LL__PAN_WIDTH);
    float clear = gain * ll__within(ll__pan(bearing.ahead, LL__PAN_WIDTH) * cone, 0, 1);
    voice->sources++;
    voice->gain.x += ears.x * clear;
    voice->gain.y += ears.y * clear;
    voice->muffled.x += ears.x * (gain - clear);
    voice->muffled.y += ears.y * (gain - clear);
}

/* --- The system --- */

static void hear_chunk(ll_view *view, void *context) {
    fields *self = context;
    const ll_sound_emitter *emitter = ll_view_read(view, EMITTER);
    const ll_mat4 *matrices = ll_view_read(view, MATRIX);
    if (!matrices || !emitter->clips.count) return;
    float reach_squared = 4 * emitter->far * emitter->far;
    ll_vec3 ears = self->listener.position;
    if (ll__extents_gap_squared(&self->extents, view, MATRIX, ears) >= reach_squared) return;
    const ll_guid *guids = ll_view_guids(view);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        ll_vec3 offset = ll__offset_from(&self->listener, &matrices[row]);
        if (ll__inner(offset, offset) < reach_squared)
            hear(self, emitter, &matrices[row], guids[row]);
    }
}

static void mix_fields(const ll_tick *tick) {
    fields *self = tick->state;
    if (!ll_query_count(self->emitters) || !ll__desk_open(&self->desk, tick) ||
        !ll_viewpoint_find(self->desk.viewers, &self->listener))
        return;
    self->world = tick->world;
    self->voices.count = 0;
    ll_query_each(self->emitters, hear_chunk, self);

    float volume = ((const ll_sound_field_settings *)tick->settings)->volume;
    for (uint32_t i = 0; i < self->voices.count; i++) {
        ll_voice voice = ((ll_voice *)self->voices.items)[i];
        voice.gain = (ll_vec2){voice.gain.x * volume, voice.gain.y * volume};
        voice.muffled = (ll_vec2){voice.muffled.x * volume, voice.muffled.y * volume};
        ll__desk_add(&self->desk, voice);
    }
    ll__extents_finish(&self->extents, tick->world);
}

/* A walk fetches the columns of `all` ahead, and most chunks' matrices are never looked at. */
static const ll_query_desc emitters = {.all = {"SoundEmitter"}, .optional = {"LocalToWorld"}};

static void *create(ll_world *world, ll_error *error) {
    fields *self = ll_alloc(sizeof *self);
    ll__desk_init(&self->desk, world, NULL, error);
    self->emitters = ll_query_create(world, &emitters, error);
    return self;
}

static void forget(void *state, const ll_blob *saved) {
    (void)saved;
    ll__extents_free(&((fields *)state)->extents);
}

static void destroy(void *state) {
    fields *self = state;
    ll__desk_free(&self->desk);
    ll_query_destroy(self->emitters);
    ll__extents_free(&self->extents);
    ll_list_free(&self->voices);
    ll_free(self);
}

/* --- Declarations --- */

static bool declare_emitter(ll_convert *context, const void *value) {
    const ll_sound_emitter *emitter = value;
    if (emitter->far <= emitter->near)
        ll_convert_warn(context, "far (%g) should be more than near (%g)", (double)emitter->far,
                        (double)emitter->near);
    return ll__declare_clips(context, &emitter->clips, sizeof(const ll_string *));
}

/* As far out as `near`. */
static void draw_emitter(ll_pen *pen, const void *value) {
    const ll_sound_emitter *emitter = value;
    ll_pen_space(pen, LL_PEN_UNSCALED);
    ll_pen_color(pen, (ll_color){0.3F, 0.8F, 1, 1});
    ll_pen_dot(pen, (ll_vec3){0});
    if (emitter->cone >= 360) {
        ll_pen_sphere(pen, (ll_vec3){0}, emitter->near);
        return;
    }
    double sine, cosine;
    ll_sincos_degrees(emitter->cone / 2, &sine, &cosine);
    float rim = emitter->near * (float)sine, z = -emitter->near * (float)cosine;
    ll_pen_arc(pen, (ll_vec3){0, 0, z}, (ll_vec3){rim, 0, 0}, (ll_vec3){0, rim, 0}, 0, 360);
    const ll_vec3 edges[] = {{rim, 0, z}, {-rim, 0, z}, {0, rim, z}, {0, -rim, z}};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        ll_pen_line(pen, (ll_vec3){0}, edges[i]);
}

static const ll_field_desc clip = {.kind = LL_ASSET};

static const ll_field_desc emitter_fields[] = {
    {LL_FIELD(ll_sound_emitter, clips, LL_LIST), .of = &clip,
     .description = "WAV files. Each emitter keeps to one of them, by chance."},
    {LL_FIELD(ll_sound_emitter, probability, LL_F32), .initial = "1", .min = "0", .max = "1",
     .description = "The chance that it sounds at all."},
    {LL_FIELD(ll_sound_emitter, volume, LL_F32), .initial = "0.5", .min = "0", .max = "10",
     .description = "Its gain within `near`."},
    {LL_FIELD(ll_sound_emitter, near, LL_F32), .initial = "5", .min = "0", .max = "100000",
     .description = "Metres, beyond which it gets quieter."},
    {LL_FIELD(ll_sound_emitter, far, LL_F32), .initial = "100", .min = "0.01", .max = "100000",
     .description = "Metres at which it is all but gone. At twice that it is silent."},
    {LL_FIELD(ll_sound_emitter, falloff, LL_F32), .initial = "0.5", .min = "0", .max = "1",
     .description = "From 0, by the inverse square, to 1, evenly in decibels to -60 at `far`."},
    {LL_FIELD(ll_sound_emitter, cone, LL_F32), .initial = "360", .min = "0", .max = "360",
     .description = "The whole angle about its -Z within which it is heard, in degrees."},
    {LL_NAMED_FIELD("coneFade", ll_sound_emitter, cone_fade, LL_F32), .initial = "30", .min = "0",
     .max = "360", .description = "How much of that angle it fades over."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_sound_field_settings, volume, LL_F32), .initial = "1", .min = "0", .max = "10",
     .description = "Multiplies every emitter."},
    {0},
};

void ll__fields_module(ll_module *module) {
    ll_module_add_type(module,
                       &(ll_type_desc){.name = "SoundEmitter",
                                       .size = sizeof(ll_sound_emitter),
                                       .fields = emitter_fields,
                                       .flags = LL_TYPE_SHARED,
                                       .description = "Adds to the sound field of a clip."});
    ll_module_add_type(module, &(ll_type_desc){.name = "SoundFieldSettings",
                                               .size = sizeof(ll_sound_field_settings),
                                               .fields = settings_fields,
                                               .description = "How emitters are heard."});
    ll_module_add_converter(module, &(ll_converter_desc){.type = "SoundEmitter",
                                                         .phase = LL_PHASE_DECLARE,
                                                         .convert = declare_emitter});
    ll_module_add_overlay(module, &(ll_overlay_desc){.title = "Sound emitters",
                                                     .type = "SoundEmitter",
                                                     .draw = draw_emitter,
                                                     .radius = 20});
    ll_module_add_system(
        module, &(ll_system_desc){.name = "SoundFields",
                                  .description = "Adds emitters into one looping voice a clip.",
                                  .group = LL_GROUP_END,
                                  .after = {"Sound"},
                                  .settings = "SoundFieldSettings",
                                  .run = mix_fields,
                                  .create = create,
                                  .destroy = destroy,
                                  .restore = forget});
}
