/* Reading WAV files as programs write them, and as they get damaged. */
#include "tests/unit/support/test.h"
#include "world/base/text.h"
#include "world/base/vec.h"
#include "world/features/sound/wav.h"

enum { PCM = 1, FLOAT = 3, FRAMES = 3 };
enum { FORMAT_AT = 20, DATA_SIZE_AT = 40, DATA_AT = 44 }; /* In a plain file. */

typedef struct recipe {
    uint32_t encoding, bits, channels, rate;
    bool extensible, odd_chunks, data_first;
} recipe;

static const recipe PLAIN = {PCM, 16, .channels = 2, .rate = 44100};
static const double VALUES[] = {-1, 0.5, -0.25};

static void add(ll_text *file, uint64_t value, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++)
        ll_text_char(file, (char)(value >> 8 * i));
}

static void add_format(ll_text *file, recipe made) {
    uint32_t frame = made.channels * ((made.bits + 7) / 8);
    ll_text_add(file, "fmt ");
    add(file, made.extensible ? 40 : 16, 4);
    add(file, made.extensible ? 0xFFFE : made.encoding, 2);
    add(file, made.channels, 2);
    add(file, made.rate, 4);
    add(file, (uint64_t)made.rate * frame, 4);
    add(file, frame, 2);
    add(file, made.bits, 2);
    if (!made.extensible) return;
    add(file, 22 | made.bits << 16, 8);
    add(file, made.encoding, 4);
    ll_text_append(file, "\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71", 12);
}

static double value_at(uint32_t frame, uint32_t channel) {
    return VALUES[(frame + channel) % LL_COUNT(VALUES)];
}

static void add_data(ll_text *file, recipe made) {
    uint32_t bytes = (made.bits + 7) / 8, size = FRAMES * made.channels * bytes;
    ll_text_add(file, "data");
    add(file, size, 4);
    for (uint32_t i = 0; i < FRAMES * made.channels; i++) {
        double wide = value_at(i / made.channels, i % made.channels);
        float narrow = (float)wide;
        if (made.encoding == FLOAT)
            ll_text_append(file, bytes == 4 ? (void *)&narrow : &wide, bytes);
        else
            add(file, (uint64_t)(int64_t)((wide + (bytes == 1)) * (1U << (8 * bytes - 1))), bytes);
    }
    if (size % 2 && made.data_first) add(file, 0, 1); /* At the end, many leave this out. */
}

/* The list's own size is left wrong, as it often is. */
static ll_text make(recipe made) {
    ll_text file = {0};
    ll_text_add(&file, "RIFF....WAVE");
    if (made.odd_chunks) ll_text_append(&file, "bext\5\0\0\0data.\0JUNK\0\0\0\0", 22);
    (made.data_first ? add_data : add_format)(&file, made);
    (made.data_first ? add_format : add_data)(&file, made);
    if (made.odd_chunks) ll_text_add(&file, "ID3 tags, stuck on the end");
    return file;
}

static void expect_whole(ll_text file, recipe made) {
    ll__wav wav;
    ll_error error;
    if (!ll__wav_open(&wav, file.data, file.size, &error)) fail_msg("%s", error.message);
    assert_int_equal(wav.rate, made.rate);
    assert_int_equal(wav.channels, made.channels);
    assert_int_equal(wav.frames, FRAMES);
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        for (uint32_t channel = 0; channel < made.channels; channel++)
            assert_true(ll__wav_sample(&wav, frame, channel) == value_at(frame, channel));
    ll_text_free(&file);
}

static void expect_refused(ll_text file, const char *part) {
    ll__wav wav;
    ll_error error;
    assert_false(ll__wav_open(&wav, file.data, file.size, &error));
    assert_contains(error.message, part);
    ll_text_free(&file);
}

static ll_text patched(recipe made, size_t at, uint32_t value, uint32_t bytes) {
    ll_text file = make(made);
    for (uint32_t i = 0; i < bytes; i++)
        file.data[at + i] = (char)(value >> 8 * i);
    return file;
}

static void every_depth_reads_the_same_in_every_layout(void **state) {
    (void)state;
    static const uint32_t depths[][2] = {{PCM, 8},  {PCM, 16},   {PCM, 20},  {PCM, 24},
                                         {PCM, 32}, {FLOAT, 32}, {FLOAT, 64}};
    static const uint32_t channels[] = {1, 2, 6}, rates[] = {1, 22051, 768000};
    for (size_t depth = 0; depth < LL_COUNT(depths); depth++) {
        for (uint32_t layout = 0; layout < 8 * 3; layout++) {
            recipe made = {depths[depth][0],  depths[depth][1], channels[layout / 8],
                           rates[layout % 3], layout & 1,       layout & 2,
                           layout & 4};
            expect_whole(make(made), made);
        }
    }
}

static void a_file_written_to_a_pipe_goes_on_to_its_end(void **state) {
    (void)state;
    expect_whole(patched(PLAIN, DATA_SIZE_AT, 0xFFFFFFFF, 4), PLAIN);
    ll_text file = patched(PLAIN, DATA_SIZE_AT, 0x7FFFF000, 4);
    add(&file, 0, 1);
    expect_whole(file, PLAIN);
}

static void each_fault_is_named(void **state) {
    (void)state;
    recipe floats = {FLOAT, 32, .channels = 1, .rate = 8000}, extensible = PLAIN;
    extensible.extensible = true;
    expect_refused((ll_text){0}, "does not start with RIFF");
    expect_refused(patched(PLAIN, 3, 'X', 1), "RIFX is not supported");
    expect_refused(patched(PLAIN, 12, 'F', 1), "no \"fmt \" chunk");
    expect_refused(patched(PLAIN, DATA_SIZE_AT - 4, 'D', 1), "no \"data\" chunk");
    expect_refused(patched(PLAIN, FORMAT_AT, 0x55, 2), "encoding, 0x0055, is not supported");
    expect_refused(patched(PLAIN, FORMAT_AT, 0xFFFE, 2), "has 16 bytes, and needs 40");
    expect_refused(patched(extensible, FORMAT_AT + 39, 0, 1), "encoding, 0xFFFE");
    expect_refused(patched(PLAIN, FORMAT_AT + 2, 0, 2), "0 channels");
    expect_refused(patched(PLAIN, FORMAT_AT + 2, 33, 2), "33 channels");
    expect_refused(patched(PLAIN, FORMAT_AT + 4, 0, 4), "sample rate is 0");
    expect_refused(patched(PLAIN, FORMAT_AT + 12, 3, 2), "frames have 3 bytes");
    expect_refused(patched(PLAIN, FORMAT_AT + 14, 64, 2), "64 bits; PCM has");
    expect_refused(patched(floats, FORMAT_AT + 14, 16, 2), "16 bits; floats have");
    expect_refused(patched(PLAIN, DATA_SIZE_AT, 16, 4), "byte 36 has 12 of its 16 bytes");
    expect_refused(patched(PLAIN, DATA_SIZE_AT, 11, 4), "no whole number of 4-byte frames");
    expect_refused(patched(PLAIN, DATA_SIZE_AT, 0, 4), "no samples");
    expect_refused(patched(floats, DATA_AT + 8, 0x7FC00000, 4), "frame 2 has a sample that is not");
}

/* Each copy has its exact size, so that the sanitizer sees any read past its end. */
static bool read_all(const char *bytes, size_t size) {
    void *copy = memcpy(ll_alloc(size), bytes, size);
    ll__wav wav;
    ll_error error;
    bool opened = ll__wav_open(&wav, copy, size, &error);
    for (uint32_t i = 0; opened && i < wav.frames * wav.channels; i++) {
        float sample = ll__wav_sample(&wav, i / wav.channels, i % wav.channels);
        assert_true(sample - sample == 0);
    }
    ll_free(copy);
    return opened;
}

static void damage_never_leads_outside_the_file(void **state) {
    (void)state;
    ll_text file = make((recipe){FLOAT, 32, 2, 48000, .extensible = true});
    for (size_t size = 1; size < file.size; size++)
        assert_false(read_all(file.data, size));
    for (size_t at = 0; at < file.size; at++) {
        for (int change = 0; change < 256; change++) { /* Which ends as it began. */
            file.data[at] = (char)(file.data[at] + 1);
            read_all(file.data, file.size);
        }
    }
    assert_true(read_all(file.data, file.size));
    ll_text_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_depth_reads_the_same_in_every_layout),
        cmocka_unit_test(a_file_written_to_a_pipe_goes_on_to_its_end),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(damage_never_leads_outside_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
