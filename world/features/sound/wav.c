/* A WAV file is a RIFF list of chunks, of which "fmt " and "data" matter. Whatever follows both is
 * never looked at, and neither is the list's own size, which many programs get wrong. */
#include "world/features/sound/wav.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "world/features/sound/sound.h"

enum { RIFF_BYTES = 12, CHUNK_HEADER_BYTES = 8, FORMAT_BYTES = 16, EXTENSIBLE_BYTES = 40 };
enum { PCM = 1, IEEE_FLOAT = 3, EXTENSIBLE = 0xFFFE };
/* A program that writes to a pipe cannot go back to say how much it wrote, and says about this. */
enum { UNKNOWN_SIZE_MIN = 0x7FFF0000 };

typedef struct chunk {
    const uint8_t *data; /* NULL until it is found. */
    size_t size;
    bool open_ended;
} chunk;

static uint64_t get(const uint8_t *bytes, uint32_t count) {
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static void put(uint8_t *bytes, uint32_t count, uint32_t value) {
    for (uint32_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

/* --- Reading --- */

static bool check_start(const uint8_t *file, size_t size, ll_error *error) {
    if (size > LL__WAV_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a clip may have at most %d MiB",
                       LL__WAV_BYTES_MAX >> 20);
    bool wave = size >= RIFF_BYTES && memcmp(file + 8, "WAVE", 4) == 0;
    if (wave && memcmp(file, "RIFF", 4) == 0) return true;
    if (wave && (memcmp(file, "RIFX", 4) == 0 || memcmp(file, "RF64", 4) == 0))
        return ll_fail(error, LL_ERROR_SYNTAX, "%.4s is not supported; save it as a plain WAV file",
                       (const char *)file);
    if (size >= 15 && memcmp(file, "version https:/", 15) == 0)
        return ll_fail(error, LL_ERROR_SYNTAX, "it is a Git LFS pointer; run 'git lfs pull'");
    return ll_fail(error, LL_ERROR_SYNTAX, "it does not start with RIFF and WAVE, as WAV files do");
}

static bool find_chunks(const uint8_t *file, size_t size, chunk *format, chunk *samples,
                        ll_error *error) {
    for (size_t at = RIFF_BYTES; !format->data || !samples->data;) {
        if (at + CHUNK_HEADER_BYTES > size)
            return ll_fail(error, LL_ERROR_SYNTAX, "it ends at byte %zu with no \"%s\" chunk", size,
                           format->data ? "data" : "fmt ");
        chunk found = {file + at + CHUNK_HEADER_BYTES, get(file + at + 4, 4), false};
        size_t left = size - at - CHUNK_HEADER_BYTES;
        bool is_data = memcmp(file + at, "data", 4) == 0;
        if (is_data && found.size >= UNKNOWN_SIZE_MIN) found = (chunk){found.data, left, true};
        if (found.size > left)
            return ll_fail(error, LL_ERROR_SYNTAX,
                           "it is cut off: the chunk at byte %zu has %zu of its %zu bytes", at,
                           left, found.size);
        if (is_data) *samples = found;
        if (memcmp(file + at, "fmt ", 4) == 0) *format = found;
        at += CHUNK_HEADER_BYTES + found.size + found.size % 2;
    }
    return true;
}

static bool read_encoding(chunk format, bool *is_float, ll_error *error) {
    /* An extensible format names the real one by a GUID: its number, and then this. */
    static const uint8_t guid_end[] = {0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71};
    uint32_t encoding = format.size < 2 ? 0 : (uint32_t)get(format.data, 2);
    size_t needed = encoding == EXTENSIBLE ? EXTENSIBLE_BYTES : FORMAT_BYTES;
    if (format.size < needed)
        return ll_fail(error, LL_ERROR_SYNTAX, "its \"fmt \" chunk has %zu bytes, and needs %zu",
                       format.size, needed);
    if (encoding == EXTENSIBLE && memcmp(format.data + 26, guid_end, sizeof guid_end) == 0)
        encoding = (uint32_t)get(format.data + 24, 2);
    *is_float = encoding == IEEE_FLOAT;
    return *is_float || encoding == PCM ||
           ll_fail(error, LL_ERROR_SYNTAX,
                   "its encoding, 0x%04X, is not supported; save it as PCM or float", encoding);
}

static bool read_format(ll__wav *wav, chunk format, ll_error *error) {
    if (!read_encoding(format, &wav->is_float, error)) return false;
    wav->channels = (uint32_t)get(format.data + 2, 2);
    wav->rate = (uint32_t)get(format.data + 4, 4);
    wav->frame_bytes = (uint32_t)get(format.data + 12, 2);
    uint32_t bits = (uint32_t)get(format.data + 14, 2);
    wav->sample_bytes = (bits + 7) / 8;
    if (wav->channels == 0 || wav->channels > LL__WAV_CHANNELS_MAX)
        return ll_fail(error, LL_ERROR_SYNTAX, "it has %u channels; a clip has from 1 to %d",
                       wav->channels, LL__WAV_CHANNELS_MAX);
    if (wav->rate == 0) return ll_fail(error, LL_ERROR_SYNTAX, "its sample rate is 0");
    if (wav->is_float ? bits != 32 && bits != 64 : bits == 0 || bits > 32)
        return ll_fail(error, LL_ERROR_SYNTAX, "its samples have %u bits; %s", bits,
                       wav->is_float ? "floats have 32 or 64" : "PCM has from 1 to 32");
    if (wav->frame_bytes != wav->channels * wav->sample_bytes)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "its frames have %u bytes, but %u channels of %u bits take %u",
                       wav->frame_bytes, wav->channels, bits, wav->channels * wav->sample_bytes);
    return true;
}

static double float_at(const uint8_t *bytes, uint32_t count) {
    uint64_t wide = get(bytes, count);
    uint32_t narrow = (uint32_t)wide;
    double as_double;
    float as_float;
    memcpy(&as_double, &wide, sizeof wide);
    memcpy(&as_float, &narrow, sizeof narrow);
    return count == sizeof as_float ? as_float : as_double;
}

static bool read_samples(ll__wav *wav, chunk samples, ll_error *error) {
    uint32_t frame_bytes = wav->frame_bytes;
    wav->samples = samples.data;
    wav->frames = (uint32_t)(samples.size / frame_bytes);
    if (samples.size % frame_bytes && !samples.open_ended)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "its %zu bytes of samples are no whole number of %u-byte frames",
                       samples.size, frame_bytes);
    if (wav->frames == 0) return ll_fail(error, LL_ERROR_SYNTAX, "it has no samples");
    for (size_t i = 0; wav->is_float && i < (size_t)wav->frames * wav->channels; i++) {
        if (!(fabs(float_at(wav->samples + i * wav->sample_bytes, wav->sample_bytes)) <= FLT_MAX))
            return ll_fail(error, LL_ERROR_SYNTAX, "frame %zu has a sample that is not a number",
                           i / wav->channels);
    }
    return true;
}

bool ll__wav_open(ll__wav *wav, const void *file, size_t size, ll_error *error) {
    chunk format = {0}, samples = {0};
    return check_start(file, size, error) && find_chunks(file, size, &format, &samples, error) &&
           read_format(wav, format, error) && read_samples(wav, samples, error);
}

float ll__wav_sample(const ll__wav *wav, uint32_t frame, uint32_t channel) {
    uint32_t count = wav->sample_bytes;
    const uint8_t *bytes = wav->samples + (size_t)frame * wav->frame_bytes + channel * count;
    if (wav->is_float) return (float)float_at(bytes, count);
    /* A single byte counts from the lowest value; more are two's complement. */
    int64_t half = (int64_t)1 << (8 * count - 1), value = (int64_t)get(bytes, count);
    return (float)((count == 1 ? value : value ^ half) - half) / (float)half;
}

/* --- Writing --- */

void ll_wav_write_header(uint8_t header[LL_WAV_HEADER_BYTES], uint32_t rate, uint32_t frames) {
    memcpy(header, "RIFF....WAVEfmt ....................data....", LL_WAV_HEADER_BYTES);
    put(header + 4, 4, LL_WAV_HEADER_BYTES - CHUNK_HEADER_BYTES + frames * LL_WAV_FRAME_BYTES);
    put(header + 16, 4, FORMAT_BYTES);
    put(header + 20, 2, PCM);
    put(header + 22, 2, 2);
    put(header + 24, 4, rate);
    put(header + 28, 4, rate * LL_WAV_FRAME_BYTES);
    put(header + 32, 2, LL_WAV_FRAME_BYTES);
    put(header + 34, 2, 16);
    put(header + 40, 4, frames * LL_WAV_FRAME_BYTES);
}

void ll_wav_write_frame(uint8_t bytes[LL_WAV_FRAME_BYTES], ll_vec2 frame) {
    put(bytes, 2, (uint32_t)lroundf(frame.x * INT16_MAX));
    put(bytes + 2, 2, (uint32_t)lroundf(frame.y * INT16_MAX));
}
