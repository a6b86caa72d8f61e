/* The system "TrafficSound". Every vehicle adds into one of the engine loops, and the nearest are
 * watched for fly-bys. It goes by `VehicleSound` alone, so anything that moves can be heard. */
#include "world/features/sound/clips.h"
#include "world/features/sound/fly_bys.h"

enum { VEHICLE, MATRIX };
enum { ENGINE_SALT = 0x68756D00 };

#define INAUDIBLE 1e-6F

static float hum_gain(const ll_traffic_sound_settings *settings, float distance) {
    if (distance <= settings->near) return 1;
    float falloff = settings->falloff;
    return ll__within(1 / (falloff * (0.4F + ll__power(distance - settings->near, falloff))), 0, 1);
}

static void hear_chunk(ll_view *view, void *context) {
    ll__traffic_sound *self = context;
    const ll_traffic_sound_settings *settings = self->tick->settings;
    const ll_vehicle_sound *vehicles = ll_view_read(view, VEHICLE);
    const ll_mat4 *matrices = ll_view_read(view, MATRIX);
    const ll_guid *guids = ll_view_guids(view);
    uint32_t engines = ll__clip_count(&settings->engines);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        ll__bearing bearing =
            ll__bearing_of(&self->listener, ll__offset_from(&self->listener, &matrices[row]));
        float volume = vehicles[row].volume;
        if (!(bearing.distance < INFINITY && volume > 0)) continue;
        if (bearing.distance <= settings->fly_by_range)
            ll__fly_bys_notice(self, (ll__nearby){guids[row], bearing.distance, volume});
        if (!engines) continue;
        float gain = volume * hum_gain(settings, bearing.distance);
        ll_voice *hum =
            &self->hum[ll__pick(ll__lot(self->tick->world, guids[row], ENGINE_SALT), engines)];
        hum->sources++;
        hum->gain.x += gain * (0.5F - 0.5F * bearing.right);
        hum->gain.y += gain * (0.5F + 0.5F * bearing.right);
    }
}

/* It rises at once, and dies away slowly. */
static float hold(float now, float decayed) {
    float held = now > decayed ? now : decayed;
    return held > INAUDIBLE ? held : 0;
}

static void mix_hum(ll__traffic_sound *self, uint32_t engines) {
    const ll_traffic_sound_settings *settings = self->tick->settings;
    ll_list *levels = &((ll__traffic_sound_state *)self->desk.state)->hum;
    while (levels->count < engines)
        ll_list_push(levels, sizeof(ll_vec2));
    levels->count = engines;
    float decay = ll__power(settings->decay, self->tick->dt);
    for (uint32_t i = 0; i < engines; i++) {
        ll_voice hum = self->hum[i];
        ll_vec2 *level = &((ll_vec2 *)levels->items)[i];
        *level = (ll_vec2){hold(hum.gain.x, level->x * decay), hold(hum.gain.y, level->y * decay)};
        hum.gain = (ll_vec2){level->x * settings->volume, level->y * settings->volume};
        if (level->x > 0 || level->y > 0) ll__desk_add(&self->desk, hum);
    }
}

static void mix_traffic(const ll_tick *tick) {
    ll__traffic_sound *self = tick->state;
    const ll_traffic_sound_settings *settings = tick->settings;
    uint32_t engines = ll__clip_count(&settings->engines);
    if (!(engines || settings->fly_bys.count || settings->fast_fly_bys.count) ||
        !ll__desk_open(&self->desk, tick) ||
        !ll_viewpoint_find(self->desk.viewers, &self->listener))
        return;
    ll__traffic_sound_state *state = self->desk.state;
    if (state->tick + 1 != tick->number) { /* Nobody was listening. */
        state->hum.count = 0;
        ll__fly_bys_end(state);
    }
    state->tick = tick->number;
    self->tick = tick;
    self->nearby_count = 0;
    for (uint32_t i = 0; i < engines; i++)
        self->hum[i] =
            ll__desk_loop(&self->desk, LL_VOICE_TRAFFIC, i, ll__clip_at(&settings->engines, i));
    ll_query_each(self->vehicles, hear_chunk, self);
    mix_hum(self, engines);
    ll__fly_bys_mix(self);
}

static void *create(ll_world *world, ll_error *error) {
    static const ll_query_desc vehicles = {.all = {"VehicleSound", "LocalToWorld"}};
    ll__traffic_sound *self = ll_alloc(sizeof *self);
    ll__desk_init(&self->desk, world, "TrafficSoundState", error);
    self->vehicles = ll_query_create(world, &vehicles, error);
    self->clips = ll__clips_query(world, error);
    self->matrix_type = ll_world_type(world, "LocalToWorld");
    return self;
}

static void destroy(void *state) {
    ll__traffic_sound *self = state;
    ll__desk_free(&self->desk);
    ll_query_destroy(self->vehicles);
    ll_query_destroy(self->clips);
    ll_free(self);
}

/* --- Declarations --- */

static bool declare_clips(ll_convert *context, const void *value) {
    const ll_traffic_sound_settings *settings = value;
    size_t stride = sizeof(const ll_string *);
    return ll__declare_clips(context, &settings->engines, stride) &&
           ll__declare_clips(context, &settings->fly_bys, stride) &&
           ll__declare_clips(context, &settings->fast_fly_bys, stride);
}

static const ll_field_desc vehicle_fields[] = {
    {LL_FIELD(ll_vehicle_sound, volume, LL_F32), .initial = "1", .min = "0", .max = "10",
     .description = "Multiplies its hum and its fly-bys."},
    {0},
};

static const ll_field_desc clip = {.kind = LL_ASSET};

#define CLIPS(name, member) \
    LL_NAMED_FIELD(name, ll_traffic_sound_settings, member, LL_LIST), .of = &clip
#define NUMBER(name, member, value, low, high)                                          \
    LL_NAMED_FIELD(name, ll_traffic_sound_settings, member, LL_F32), .initial = #value, \
                                                                     .min = #low, .max = #high

static const ll_field_desc settings_fields[] = {
    {CLIPS("engines", engines), .description = "Loops. Each vehicle keeps to one, by chance."},
    {NUMBER("volume", volume, 0.4, 0, 10), .description = "Multiplies the hum."},
    {NUMBER("near", near, 3, 0, 100000), .description = "Metres, beyond which it gets quieter."},
    {NUMBER("falloff", falloff, 1.3, 0.1, 8),
     .description = "The power of the distance by which the hum does."},
    {NUMBER("decay", decay, 0.002, 0, 1),
     .description = "What is left of the hum a second after the vehicles have gone."},
    {CLIPS("flyBys", fly_bys), .description = "Each plays for one vehicle at a time."},
    {CLIPS("fastFlyBys", fast_fly_bys), .description = "In their place, above `fastSpeed`."},
    {NUMBER("flyByVolume", fly_by_volume, 0.6, 0, 10), .description = "Multiplies the fly-bys."},
    {NUMBER("flyByRange", fly_by_range, 15, 0, 100000),
     .description = "Metres within which one can start."},
    {NUMBER("flyBySpeed", fly_by_speed, 28, 0, 100000),
     .description = "Metres a second at which a vehicle must be closing in."},
    {NUMBER("fastSpeed", fast_speed, 85, 0, 100000),
     .description = "The closing speed above which `fastFlyBys` are used."},
    {NUMBER("fullSpeed", full_speed, 100, 0, 100000),
     .description = "The closing speed at which a fly-by has its full volume and own pitch."},
    {NUMBER("speedOfSound", speed_of_sound, 340, 1, 100000), .description = "Metres a second."},
    {NUMBER("doppler", doppler, 1, 0, 10), .description = "Multiplies the Doppler shift."},
    {NUMBER("haas", haas, 0.045, 0, 1),
     .description = "Seconds by which each ear is moved, for a difference in gain of 1."},
    {NUMBER("smoothing", smoothing, 0.05, 0, 10),
     .description = "Seconds by which the shift and the delay trail the vehicle."},
    {0},
};

static const ll_field_desc nearby_fields[] = {
    {LL_FIELD(ll__nearby, vehicle, LL_ENTITY)},
    {LL_FIELD(ll__nearby, distance, LL_F32)},
    {LL_FIELD(ll__nearby, volume, LL_F32)},
    {0},
};

static const ll_field_desc fly_by_fields[] = {
    {LL_FIELD(ll__fly_by, vehicle, LL_ENTITY)},
    {LL_FIELD(ll__fly_by, clip, LL_ASSET)},
    {LL_FIELD(ll__fly_by, key, LL_U32)},
    {LL_FIELD(ll__fly_by, time, LL_F64)},
    {LL_FIELD(ll__fly_by, length, LL_F64)},
    {LL_FIELD(ll__fly_by, pitch, LL_F32)},
    {LL_FIELD(ll__fly_by, volume, LL_F32)},
    {LL_FIELD(ll__fly_by, closing, LL_F32)},
    {LL_FIELD(ll__fly_by, delay, LL_F32)},
    {LL_NAMED_FIELD("distance", ll__fly_by, bearing.distance, LL_F32)},
    {LL_NAMED_FIELD("right", ll__fly_by, bearing.right, LL_F32)},
    {LL_NAMED_FIELD("ahead", ll__fly_by, bearing.ahead, LL_F32)},
    {0},
};

static const ll_field_desc level = {.kind = LL_VEC2};
static const ll_field_desc nearby = {
    .kind = LL_STRUCT, .size = sizeof(ll__nearby), .fields = nearby_fields};
static const ll_field_desc fly_by = {
    .kind = LL_STRUCT, .size = sizeof(ll__fly_by), .fields = fly_by_fields};

static const ll_field_desc state_fields[] = {
    {LL_FIELD(ll__traffic_sound_state, tick, LL_U64), .description = "When it was last heard."},
    {LL_FIELD(ll__traffic_sound_state, hum, LL_LIST), .of = &level,
     .description = "Each engine's level in each ear."},
    {LL_FIELD(ll__traffic_sound_state, nearby, LL_LIST), .of = &nearby,
     .description = "The vehicles within `flyByRange`, nearest first."},
    {LL_NAMED_FIELD("flyBys", ll__traffic_sound_state, fly_bys, LL_LIST), .of = &fly_by,
     .description = "Those that are playing."},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "VehicleSound",
     .size = sizeof(ll_vehicle_sound),
     .fields = vehicle_fields,
     .description = "Hums and flies by, with the clips of TrafficSoundSettings."},
    {.name = "TrafficSoundSettings",
     .size = sizeof(ll_traffic_sound_settings),
     .fields = settings_fields,
     .description = "How all that has VehicleSound is heard."},
    {.name = "TrafficSoundState",
     .size = sizeof(ll__traffic_sound_state),
     .fields = state_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
     .description = "What the sound of traffic carries from one tick to the next."},
};

void ll__traffic_sound_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_converter(module, &(ll_converter_desc){.type = "TrafficSoundSettings",
                                                         .phase = LL_PHASE_DECLARE,
                                                         .convert = declare_clips});
    ll_module_add_system(module,
                         &(ll_system_desc){.name = "TrafficSound",
                                           .description = "Makes the vehicles' hum and fly-bys.",
                                           .group = LL_GROUP_END,
                                           .after = {"Sound"},
                                           .settings = "TrafficSoundSettings",
                                           .run = mix_traffic,
                                           .create = create,
                                           .destroy = destroy});
}
