#include "world/features/particles/particles.h"

static const ll_field_desc emitter_fields[] = {
    {LL_FIELD(ll_particle_emitter, rate, LL_F32), .initial = "20", .min = "0", .max = "10000",
     .description = "Particles a second."},
    {LL_FIELD(ll_particle_emitter, lifetime, LL_F32), .initial = "2", .min = "0", .max = "60",
     .description = "Seconds that each one lasts."},
    {LL_FIELD(ll_particle_emitter, speed, LL_F32), .initial = "2", .min = "0", .max = "1000",
     .description = "Metres a second at the start, along the object's own +Y."},
    {LL_FIELD(ll_particle_emitter, spread, LL_F32), .initial = "25", .min = "0", .max = "180",
     .description = "Degrees by which a particle may stray from +Y; 180 is every way."},
    {LL_FIELD(ll_particle_emitter, size, LL_F32), .initial = "0.1", .min = "0", .max = "100",
     .description = "Metres across."},
    {LL_FIELD(ll_particle_emitter, gravity, LL_F32), .min = "-1000", .max = "1000",
     .description = "Metres a second squared, downwards in the world."},
    {LL_FIELD(ll_particle_emitter, color, LL_COLOR), .initial = "[1, 0.8, 0.3, 1]",
     .description = "Linear RGBA, of a new particle."},
    {LL_NAMED_FIELD("endColor", ll_particle_emitter, end_color, LL_COLOR),
     .initial = "[1, 0.2, 0.05, 0]", .description = "Linear RGBA, at the end of its life."},
    {0},
};

/* On both sides, so that the schema tells clients to expect it on entities. */
static const ll_type_desc emitter_type = {
    .name = "ParticleEmitter",
    .size = sizeof(ll_particle_emitter),
    .fields = emitter_fields,
    .description = "Sprays particles along +Y, which the viewport draws.",
};

static bool convert_emitter(ll_convert *context, const void *value) {
    (void)value;
    ll_convert_companion(context, emitter_type.name);
    return true;
}

void ll_particles_module(ll_module *module) {
    ll_module_add_type(module, &emitter_type);
    ll_module_add_converter(
        module, &(ll_converter_desc){.type = emitter_type.name, .convert = convert_emitter});
}
