#include "world/features/features.h"

#include "world/features/extras/extras.h"
#include "world/features/light_pool/light_pool.h"
#include "world/features/lod/lod.h"
#include "world/features/motion/motion.h"
#include "world/features/particles/particles.h"
#include "world/features/physics2d/physics2d.h"
#include "world/features/render/render.h"
#include "world/features/schedule/schedule.h"
#include "world/features/ship/ship.h"
#include "world/features/sound/sound.h"
#include "world/features/spawn/spawn.h"
#include "world/features/sprites/sprites.h"
#include "world/features/streaming/streaming.h"
#include "world/features/traffic/traffic.h"
#include "world/features/transform/transform.h"
#include "world/features/triggers/triggers.h"
#include "world/features/viewer/viewer.h"

void ll_features_module(ll_module *module) {
    ll_transform_module(module);
    ll_render_module(module);
    ll_sprites_module(module);
    ll_motion_module(module);
    ll_spawn_module(module);
    ll_physics2d_module(module);
    ll_traffic_module(module);
    ll_ship_module(module);
    ll_particles_module(module);
    ll_extras_module(module);
    ll_schedule_module(module);
    ll_viewer_module(module);
    ll_streaming_module(module);
    ll_lod_module(module);
    ll_light_pool_module(module);
    ll_triggers_module(module);
    ll_sound_module(module);
}
