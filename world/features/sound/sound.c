#include "world/features/sound/clips.h"
#include "world/features/sound/desk.h"

/* Where the mix is full, the last system's voices are the ones left out. */
void ll_sound_module(ll_module *module) {
    ll__clips_module(module);
    ll__mix_module(module);
    ll__music_module(module);
    ll__traffic_sound_module(module);
    ll__fields_module(module);
}
