/* WAV files as assets. */
#ifndef LL_FEATURES_SOUND_CLIPS_H
#define LL_FEATURES_SOUND_CLIPS_H

#include "world/features/sound/sound.h"

/* For converters of LL_PHASE_DECLARE. `items` starts with a `const ll_string *` in each `stride`
 * bytes; empty ones are passed over. */
bool ll__declare_clips(ll_convert *context, const ll_list *items, size_t stride);

ll_query *ll__clips_query(ll_world *world, ll_error *error);
/* Zeroed if the file is missing or was never good. */
ll_audio_clip ll__clip_find(ll_query *clips, const ll_string *path);

static inline const ll_string *ll__clip_at(const ll_list *clips, uint32_t index) {
    return ((const ll_string *const *)clips->items)[index];
}

/* As edits of the live world are not converted, a list may be over the bound there. */
static inline uint32_t ll__clip_count(const ll_list *clips) {
    return clips->count < LL_SOUND_CLIPS_MAX ? clips->count : LL_SOUND_CLIPS_MAX;
}

void ll__clips_module(ll_module *module);

#endif
