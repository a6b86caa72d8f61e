/* Sound takes distance / speedOfSound to arrive. While the distance shrinks the clip therefore runs
 * fast, and afterwards slow: that is the Doppler shift. The ear that hears it louder also hears it
 * earlier, which is the Haas delay. */
#include "world/features/sound/fly_bys.h"

#include "world/features/sound/clips.h"

enum { CLIP_SALT = 0x666C7900 };

#define PITCH_MAX 4.0F
#define FAST_PITCH 0.8F
#define DOPPLER_MAX 0.75F
#define DELAY_MAX 0.035F /* Any more is heard as an echo, not as a direction. */

void ll__fly_bys_notice(ll__traffic_sound *self, ll__nearby vehicle) {
    uint32_t at = self->nearby_count;
    if (at < LL__NEARBY_MAX) self->nearby_count++;
    for (; at > 0 && self->nearby[at - 1].distance > vehicle.distance; at--)
        if (at < LL__NEARBY_MAX) self->nearby[at] = self->nearby[at - 1];
    if (at < LL__NEARBY_MAX) self->nearby[at] = vehicle;
}

/* Nothing outruns its own sound: the vehicle or the listener has been put somewhere else. */
static bool is_jump(const ll_traffic_sound_settings *settings, float closing) {
    return !(fabsf(closing) < settings->speed_of_sound);
}

static float haas_delay(const ll_traffic_sound_settings *settings, ll__bearing bearing) {
    ll_vec2 ears = ll__pan_ears(bearing, 2 * LL__PAN_WIDTH);
    float each = settings->haas * (ears.x - ears.y) / (1 + bearing.distance);
    return ll__within(2 * each, -DELAY_MAX, DELAY_MAX);
}

/* False if the vehicle has gone. */
static bool locate(const ll__traffic_sound *self, ll_guid vehicle, ll__bearing *bearing) {
    const ll_world *world = self->tick->world;
    const ll_mat4 *matrix = ll_entity_get(world, ll_world_find(world, vehicle), self->matrix_type);
    if (!matrix) return false;
    *bearing = ll__bearing_of(&self->listener, ll__offset_from(&self->listener, matrix));
    return bearing->distance < INFINITY;
}

/* --- Starting --- */

static bool is_playing(const ll_list *fly_bys, ll_guid vehicle, const ll_string *clip) {
    const ll__fly_by *all = fly_bys->items;
    for (uint32_t i = 0; i < fly_bys->count; i++)
        if (all[i].clip == clip || ll_guid_equal(all[i].vehicle, vehicle)) return true;
    return false;
}

/* Any of `clips` that is good and has no voice yet, unless the vehicle has one. */
static bool choose_clip(const ll__traffic_sound *self, const ll_list *clips, ll__fly_by *fly_by) {
    const ll__traffic_sound_state *state = self->desk.state;
    uint32_t count = ll__clip_count(clips);
    float lot = ll_random(self->tick, fly_by->vehicle, CLIP_SALT);
    for (uint32_t i = 0; i < count; i++) {
        fly_by->clip = ll__clip_at(clips, (ll__pick(lot, count) + i) % count);
        if (is_playing(&state->fly_bys, fly_by->vehicle, fly_by->clip)) continue;
        ll_audio_clip clip = ll__clip_find(self->clips, fly_by->clip);
        if (!clip.rate) continue;
        fly_by->length = (double)clip.frames / clip.rate;
        return true;
    }
    return false;
}

static void start(ll__traffic_sound *self, const ll__nearby *vehicle, float closing) {
    const ll_traffic_sound_settings *settings = self->tick->settings;
    ll__traffic_sound_state *state = self->desk.state;
    float span = settings->full_speed - settings->fly_by_speed;
    float intensity = span > 0 ? (closing - settings->fly_by_speed) / span : 1;
    bool fast = closing > settings->fast_speed && settings->fast_fly_bys.count;
    ll__fly_by fly_by = {
        .vehicle = vehicle->vehicle,
        .key = (uint32_t)self->tick->number,
        .pitch = ll__within((0.5F + 0.5F * intensity) * (fast ? FAST_PITCH : 1), 0, PITCH_MAX),
        .volume = vehicle->volume * ll__within(sqrtf(intensity), 0, 1),
        .closing = closing,
    };
    if (!(fly_by.volume > 0) || !locate(self, fly_by.vehicle, &fly_by.bearing) ||
        !choose_clip(self, fast ? &settings->fast_fly_bys : &settings->fly_bys, &fly_by))
        return;
    fly_by.delay = haas_delay(settings, fly_by.bearing);
    ll_blob_retain(fly_by.clip);
    *(ll__fly_by *)ll_list_push(&state->fly_bys, sizeof fly_by) = fly_by;
}

static void start_those_due(ll__traffic_sound *self) {
    const ll_traffic_sound_settings *settings = self->tick->settings;
    ll_list *last = &((ll__traffic_sound_state *)self->desk.state)->nearby;
    const ll__nearby *before = last->items;
    for (const ll__nearby *now = self->nearby; now < self->nearby + self->nearby_count; now++) {
        for (uint32_t i = 0; i < last->count; i++) {
            if (!ll_guid_equal(before[i].vehicle, now->vehicle)) continue;
            float closing = (before[i].distance - now->distance) / self->tick->dt;
            if (closing >= settings->fly_by_speed && !is_jump(settings, closing))
                start(self, now, closing);
        }
    }
    last->count = 0;
    for (uint32_t i = 0; i < self->nearby_count; i++)
        *(ll__nearby *)ll_list_push(last, sizeof *before) = self->nearby[i];
}

/* --- Playing --- */

/* One whose vehicle has gone plays out from where that last was. */
static void follow(const ll__traffic_sound *self, ll__fly_by *fly_by) {
    const ll_traffic_sound_settings *settings = self->tick->settings;
    ll__bearing bearing;
    if (!locate(self, fly_by->vehicle, &bearing)) return;
    float dt = self->tick->dt, ease = dt / (dt + settings->smoothing);
    float closing = (fly_by->bearing.distance - bearing.distance) / dt;
    if (!is_jump(settings, closing)) fly_by->closing += (closing - fly_by->closing) * ease;
    fly_by->delay += (haas_delay(settings, bearing) - fly_by->delay) * ease;
    fly_by->bearing = bearing;
}

static void sound(ll__traffic_sound *self, ll__fly_by *fly_by) {
    const ll_traffic_sound_settings *settings = self->tick->settings;
    float shift = settings->doppler * fly_by->closing / settings->speed_of_sound;
    float pitch = fly_by->pitch * (1 + ll__within(shift, -DOPPLER_MAX, DOPPLER_MAX));
    fly_by->time += (double)pitch / LL_TICKS_PER_SECOND;

    float beyond = ll__within(fly_by->bearing.distance - settings->near, 4, INFINITY);
    float gain = settings->fly_by_volume * fly_by->volume / sqrtf(beyond);
    ll_vec2 ears = ll__pan_ears(fly_by->bearing, LL__PAN_WIDTH);
    ll__desk_add(&self->desk, (ll_voice){.kind = LL_VOICE_FLY_BY,
                                         .key = fly_by->key,
                                         .clip = fly_by->clip,
                                         .sources = 1,
                                         .gain = {ears.x * gain, ears.y * gain},
                                         .time = fly_by->time,
                                         .pitch = pitch,
                                         .delay = fly_by->delay});
}

static void end(ll_list *fly_bys, uint32_t index) {
    ll_blob_release(((ll__fly_by *)fly_bys->items)[index].clip);
    ll_list_remove(fly_bys, sizeof(ll__fly_by), index);
}

void ll__fly_bys_mix(ll__traffic_sound *self) {
    ll_list *fly_bys = &((ll__traffic_sound_state *)self->desk.state)->fly_bys;
    for (uint32_t i = fly_bys->count; i-- > 0;) {
        ll__fly_by *fly_by = &((ll__fly_by *)fly_bys->items)[i];
        if (fly_by->time < fly_by->length)
            follow(self, fly_by);
        else
            end(fly_bys, i);
    }
    start_those_due(self);
    for (uint32_t i = 0; i < fly_bys->count; i++)
        sound(self, &((ll__fly_by *)fly_bys->items)[i]);
}

void ll__fly_bys_end(ll__traffic_sound_state *state) {
    while (state->fly_bys.count)
        end(&state->fly_bys, state->fly_bys.count - 1);
    state->nearby.count = 0;
}
