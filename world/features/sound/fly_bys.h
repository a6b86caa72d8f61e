/* Fly-bys: a clip played once for a vehicle that closes in fast. */
#ifndef LL_FEATURES_SOUND_FLY_BYS_H
#define LL_FEATURES_SOUND_FLY_BYS_H

#include "world/features/sound/acoustics.h"
#include "world/features/sound/desk.h"

enum { LL__NEARBY_MAX = 32 };

typedef struct ll__nearby {
    ll_guid vehicle;
    float distance, volume;
} ll__nearby;

typedef struct ll__fly_by {
    ll_guid vehicle;
    const ll_string *clip;
    uint32_t key;
    double time, length;
    float pitch, volume, closing, delay;
    ll__bearing bearing;
} ll__fly_by;

/* `TrafficSoundState`. */
typedef struct ll__traffic_sound_state {
    uint64_t tick;
    ll_list hum;     /* Of ll_vec2, for each engine. */
    ll_list nearby;  /* Of ll__nearby, nearest first. */
    ll_list fly_bys; /* Of ll__fly_by. */
} ll__traffic_sound_state;

/* What the system "TrafficSound" works with. */
typedef struct ll__traffic_sound {
    ll__desk desk;
    ll_query *vehicles, *clips;
    ll_type_id matrix_type;
    /* During a tick. */
    const ll_tick *tick;
    ll_viewpoint listener;
    ll_voice hum[LL_SOUND_CLIPS_MAX];
    ll__nearby nearby[LL__NEARBY_MAX];
    uint32_t nearby_count;
} ll__traffic_sound;

/* For each vehicle within range. Only the nearest are kept. */
void ll__fly_bys_notice(ll__traffic_sound *self, ll__nearby vehicle);
/* Then starts those that are due, and adds the voices of all. */
void ll__fly_bys_mix(ll__traffic_sound *self);
void ll__fly_bys_end(ll__traffic_sound_state *state);

#endif
