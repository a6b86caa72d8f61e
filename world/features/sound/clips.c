/* Each clip that a component names is checked once, and gets an entity with `AudioClip`. Since a
 * converter has read the file, it is watched for changes and kept in recordings. */
#include "world/features/sound/clips.h"

#include <string.h>
#include <strings.h>

#include "world/features/sound/wav.h"

static bool is_wav(const ll_string *path) {
    size_t length = ll_blob_size(path);
    return length >= 4 && strcasecmp(ll_string_text(path) + length - 4, ".wav") == 0;
}

bool ll__declare_clips(ll_convert *context, const ll_list *items, size_t stride) {
    if (items->count > LL_SOUND_CLIPS_MAX)
        return ll_convert_fail(context, "a list may have at most %d clips, and this has %u",
                               LL_SOUND_CLIPS_MAX, items->count);
    for (uint32_t i = 0; i < items->count; i++) {
        const ll_string *clip = *(const ll_string *const *)((char *)items->items + i * stride);
        if (!clip) continue;
        if (!is_wav(clip))
            return ll_convert_fail(context, "the clip \"%s\" is not a .wav file",
                                   ll_string_text(clip));
        if (!ll_convert_asset_exists(context, clip))
            ll_convert_warn(context, "the clip \"%s\" is missing", ll_string_text(clip));
        ll_convert_declare_asset(context, clip);
    }
    return true;
}

static bool convert_clip(ll_convert *context, const void *value) {
    const ll_string *path = *(const ll_string *const *)value;
    if (!is_wav(path)) return true;
    const ll_blob *file = ll_convert_asset(context, path);
    if (!file && !ll_convert_asset_exists(context, path)) return true;
    ll__wav wav;
    ll_error error;
    if (!ll__wav_open(&wav, ll_blob_data(file), ll_blob_size(file), &error))
        return ll_convert_fail(context, "the clip \"%s\" cannot be played: %s",
                               ll_string_text(path), error.message);
    ll_convert_add(context, ll_convert_self(context), "AudioClip",
                   &(ll_audio_clip){wav.rate, wav.channels, wav.frames, ll_blob_hash(file)});
    return true;
}

/* --- Finding one --- */

typedef struct search {
    const ll_string *path;
    ll_audio_clip found;
} search;

static void search_chunk(ll_view *view, void *context) {
    search *self = context;
    const ll_string *const *paths = ll_view_read(view, 0);
    const ll_audio_clip *clips = ll_view_read(view, 1);
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++)
        if (paths[row] == self->path) self->found = clips[row];
}

ll_query *ll__clips_query(ll_world *world, ll_error *error) {
    return ll_query_create(world, &(ll_query_desc){.all = {"Asset", "AudioClip"}}, error);
}

ll_audio_clip ll__clip_find(ll_query *clips, const ll_string *path) {
    search self = {.path = path};
    ll_query_each(clips, search_chunk, &self);
    return self.found;
}

/* --- Declarations --- */

static const ll_field_desc clip_fields[] = {
    {LL_FIELD(ll_audio_clip, rate, LL_U32), .description = "Frames a second."},
    {LL_FIELD(ll_audio_clip, channels, LL_U32), .description = "The first two are played."},
    {LL_FIELD(ll_audio_clip, frames, LL_U32), .description = "Its length."},
    {LL_FIELD(ll_audio_clip, hash, LL_U64), .description = "Changes when the file does."},
    {0},
};

void ll__clips_module(ll_module *module) {
    ll_module_add_type(module, &(ll_type_desc){.name = "AudioClip",
                                               .size = sizeof(ll_audio_clip),
                                               .fields = clip_fields,
                                               .flags = LL_TYPE_RUNTIME_ONLY,
                                               .description = "A WAV file that can be played."});
    ll_module_add_converter(
        module,
        &(ll_converter_desc){.type = "Asset", .phase = LL_PHASE_BEFORE, .convert = convert_clip});
}
