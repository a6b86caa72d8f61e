/* Sound. The simulation touches no samples: each tick, its systems say which clips are heard, where
 * in them and how loudly, as the voices of one entity's `SoundMix`. Whoever has the clips can play
 * that, as the inspector and ll_sound_renderer do. */
#ifndef LL_FEATURES_SOUND_H
#define LL_FEATURES_SOUND_H

#include "livelink/module.h"

enum { LL_SOUND_VOICES_MAX = 256, LL_SOUND_CLIPS_MAX = 64 /* In one list. */ };

/* --- Authored. Lists of clips hold `const ll_string *`. --- */

typedef struct ll_sound_emitter {
    ll_list clips;
    float probability, volume, near, far, falloff, cone, cone_fade;
} ll_sound_emitter;

typedef struct ll_vehicle_sound {
    float volume;
} ll_vehicle_sound;

typedef struct ll_music_trigger {
    int32_t layer;
} ll_music_trigger;

typedef struct ll_sound_settings {
    float volume, max_gain, muffle;
} ll_sound_settings;

typedef struct ll_sound_field_settings {
    float volume;
} ll_sound_field_settings;

typedef struct ll_traffic_sound_settings {
    ll_list engines, fly_bys, fast_fly_bys;
    float volume, near, falloff, decay;
    float fly_by_volume, fly_by_range, fly_by_speed, fast_speed, full_speed;
    float speed_of_sound, doppler, haas, smoothing;
} ll_traffic_sound_settings;

typedef struct ll_music_layer {
    const ll_string *clip;
    float volume;
} ll_music_layer;

typedef struct ll_music_settings {
    ll_list layers; /* Of ll_music_layer. */
    int32_t layer;
    float volume, fade;
} ll_music_settings;

/* --- At run time --- */

/* On the entity of a WAV file. The samples stay in the file, and so out of every keyframe. */
typedef struct ll_audio_clip {
    uint32_t rate, channels, frames;
    uint64_t hash;
} ll_audio_clip;

enum { LL_VOICE_FIELD, LL_VOICE_TRAFFIC, LL_VOICE_FLY_BY, LL_VOICE_MUSIC };

/* It is the same voice as last tick's while its kind, clip and key are. */
typedef struct ll_voice {
    int32_t kind;
    uint32_t key;
    const ll_string *clip;
    uint32_t sources;
    ll_vec2 gain, muffled; /* x is the left ear. */
    double time;           /* Seconds into the clip as the tick ends, counting every loop. */
    float pitch;           /* How fast `time` ran during the tick. */
    float delay;           /* Seconds by which the right ear is behind the left. */
} ll_voice;

typedef struct ll_sound_mix {
    uint64_t tick;
    ll_guid listener;
    ll_sound_settings settings;
    ll_list voices; /* Of ll_voice. */
    uint32_t dropped;
} ll_sound_mix;

/* Needs ll_viewer_module and ll_triggers_module. */
void ll_sound_module(ll_module *module);

/* --- Rendering --- */

enum { LL_SOUND_RATE_MIN = 8000, LL_SOUND_RATE_MAX = 192000, LL_WAV_HEADER_BYTES = 44 };
enum { LL_SOUND_TICK_FRAMES_MAX = LL_SOUND_RATE_MAX / LL_TICKS_PER_SECOND };

typedef struct ll_sound_renderer ll_sound_renderer;

typedef struct ll_sound_renderer_desc {
    uint32_t rate; /* From LL_SOUND_RATE_MIN to LL_SOUND_RATE_MAX. */
    void *context;
    /* Returns a clip's file, from ll_alloc, for the renderer to keep; or NULL. */
    void *(*read)(void *context, const char *clip, size_t *size, ll_error *error);
    /* Hears once of each clip that cannot be played. Its voices are silent. */
    void (*report)(void *context, const char *clip, const ll_error *error);
} ll_sound_renderer_desc;

ll_sound_renderer *ll_sound_renderer_create(const ll_sound_renderer_desc *desc);
void ll_sound_renderer_destroy(ll_sound_renderer *renderer);
/* Renders the tick that the world has just run, from -1 to 1, with x the left ear. Returns how many
 * frames that is. */
uint32_t ll_sound_render(ll_sound_renderer *renderer, ll_world *world,
                         ll_vec2 frames[LL_SOUND_TICK_FRAMES_MAX]);

/* For a file of 16-bit stereo. */
enum { LL_WAV_FRAME_BYTES = 4 };
void ll_wav_write_header(uint8_t header[LL_WAV_HEADER_BYTES], uint32_t rate, uint32_t frames);
void ll_wav_write_frame(uint8_t bytes[LL_WAV_FRAME_BYTES], ll_vec2 frame);

#endif
