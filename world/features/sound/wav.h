/* Reading WAV files in place. */
#ifndef LL_FEATURES_SOUND_WAV_H
#define LL_FEATURES_SOUND_WAV_H

#include "livelink/base.h"

enum { LL__WAV_BYTES_MAX = 256 << 20, LL__WAV_CHANNELS_MAX = 32 };

typedef struct ll__wav {
    const uint8_t *samples; /* Inside the file. */
    uint32_t rate, channels, frames, frame_bytes, sample_bytes;
    bool is_float;
} ll__wav;

/* After success there is at least one frame, and every sample is a finite number. */
bool ll__wav_open(ll__wav *wav, const void *file, size_t size, ll_error *error);
/* Full scale is from -1 to 1. */
float ll__wav_sample(const ll__wav *wav, uint32_t frame, uint32_t channel);

#endif
