/* Turning the mix into samples. Through each tick, a voice glides from what it was at the last one
 * to what it is now, so nothing clicks: a new one rises from silence, and one that has gone takes
 * one more tick to fall. */
#include "world/features/sound/acoustics.h"
#include "world/features/sound/clips.h"
#include "world/features/sound/desk.h"
#include "world/features/sound/wav.h"

enum { LEFT, RIGHT, EARS };

#define KNEE 0.8 /* The limiter leaves all below this alone. */

/* Nothing here points into a world, since a recording may go on in another. */
typedef struct clip {
    uint64_t path_hash, content_hash;
    void *file; /* NULL if it cannot be played. */
    ll__wav wav;
} clip;

typedef struct playing {
    ll_voice voice; /* Without its clip, */
    uint32_t clip;  /* which is this one. */
    bool goes_on;
} playing;

typedef struct low_pass {
    double b0, a1, a2, memory[EARS][2];
} low_pass;

struct ll_sound_renderer {
    ll_sound_renderer_desc desc;
    ll_list clips, playing;
    uint64_t mix_tick;
    uint32_t frames; /* In this tick, */
    uint32_t late;   /* the first of which is this many sixtieths of a frame after its start. */
    low_pass filter;
    double direct[EARS][LL_SOUND_TICK_FRAMES_MAX], muffled[EARS][LL_SOUND_TICK_FRAMES_MAX];
};

/* --- Clips --- */

static void load(const ll_sound_renderer_desc *desc, clip *loaded, const char *path) {
    size_t size = 0;
    ll_error error;
    ll_free(loaded->file);
    loaded->file = desc->read(desc->context, path, &size, &error);
    if (loaded->file && ll__wav_open(&loaded->wav, loaded->file, size, &error)) return;
    ll_free(loaded->file);
    loaded->file = NULL;
    desc->report(desc->context, path, &error);
}

/* Reads the file at first, and whenever the world says that it has changed. */
static uint32_t find_clip(ll_sound_renderer *self, ll_query *declared, const ll_string *path) {
    uint64_t content_hash = ll__clip_find(declared, path).hash;
    uint32_t index = 0;
    while (index < self->clips.count &&
           ((clip *)self->clips.items)[index].path_hash != ll_blob_hash(path))
        index++;
    bool is_new = index == self->clips.count;
    if (is_new) ll_list_push(&self->clips, sizeof(clip));
    clip *found = &((clip *)self->clips.items)[index];
    if (is_new || (content_hash && content_hash != found->content_hash)) {
        found->path_hash = ll_blob_hash(path);
        found->content_hash = content_hash;
        load(&self->desc, found, ll_string_text(path));
    }
    return index;
}

/* On a Catmull-Rom curve through the four nearest samples. */
static double sample_at(const ll__wav *wav, uint32_t channel, double seconds, bool loops) {
    double place = seconds * wav->rate, whole = floor(place), t = place - whole, p[4];
    if (!(fabs(place) < 1e18)) return 0;
    int64_t frames = wav->frames, at = (int64_t)whole - 1;
    if (loops) at = (at % frames + frames) % frames;
    for (int i = 0; i < 4; i++, at++) {
        if (loops && at == frames) at = 0;
        p[i] = at >= 0 && at < frames ? ll__wav_sample(wav, (uint32_t)at, channel) : 0;
    }
    double cubic = 3 * (p[1] - p[2]) + p[3] - p[0];
    return p[1] + t / 2 * (p[2] - p[0] + t * (2 * p[0] - 5 * p[1] + 4 * p[2] - p[3] + t * cubic));
}

/* --- Voices --- */

static double of_ear(ll_vec2 pair, int ear) {
    return ear == LEFT ? pair.x : pair.y;
}

static double between(double from, double to, double share) {
    return from + (to - from) * share;
}

static void render_ear(ll_sound_renderer *self, const ll__wav *wav, const ll_voice *from,
                       const ll_voice *to, int ear) {
    double gain[] = {of_ear(from->gain, ear), of_ear(to->gain, ear)};
    double muffled[] = {of_ear(from->muffled, ear), of_ear(to->muffled, ear)};
    if (gain[0] + gain[1] + muffled[0] + muffled[1] == 0) return;
    /* Half of the delay puts one ear ahead, and half puts the other behind. */
    double lead = ear == LEFT ? 0.5 : -0.5;
    double end = to->time + lead * to->delay * to->pitch;
    double start =
        to->time - (double)to->pitch / LL_TICKS_PER_SECOND + lead * from->delay * from->pitch;
    uint32_t channel = wav->channels > 1 ? (uint32_t)ear : 0;
    bool loops = to->kind != LL_VOICE_FLY_BY;
    for (uint32_t i = 0; i < self->frames; i++) {
        double share = (double)(i * LL_TICKS_PER_SECOND + self->late) / self->desc.rate;
        double sample = sample_at(wav, channel, between(start, end, share), loops);
        self->direct[ear][i] += sample * between(gain[0], gain[1], share);
        self->muffled[ear][i] += sample * between(muffled[0], muffled[1], share);
    }
}

static void render_voice(ll_sound_renderer *self, uint32_t index, const ll_voice *from,
                         const ll_voice *to) {
    const clip *its = &((const clip *)self->clips.items)[index];
    for (int ear = LEFT; its->file && ear < EARS; ear++)
        render_ear(self, &its->wav, from, to, ear);
}

static ll_voice hushed(ll_voice voice) {
    voice.gain = voice.muffled = (ll_vec2){0};
    return voice;
}

static ll_voice carry_on(ll_list *before, const playing *now) {
    for (uint32_t i = 0; i < before->count; i++) {
        playing *old = &((playing *)before->items)[i];
        if (old->clip != now->clip || old->voice.kind != now->voice.kind ||
            old->voice.key != now->voice.key)
            continue;
        old->goes_on = true;
        return old->voice;
    }
    return hushed(now->voice);
}

static void render_voices(ll_sound_renderer *self, ll_query *declared, const ll_list *voices) {
    ll_list before = self->playing;
    self->playing = (ll_list){0};
    for (uint32_t i = 0; i < voices->count && i < LL_SOUND_VOICES_MAX; i++) {
        playing *now = ll_list_push(&self->playing, sizeof *now);
        now->voice = ((const ll_voice *)voices->items)[i];
        now->clip = find_clip(self, declared, now->voice.clip);
        now->voice.clip = NULL;
        ll_voice from = carry_on(&before, now);
        render_voice(self, now->clip, &from, &now->voice);
    }
    for (uint32_t i = 0; i < before.count; i++) {
        const playing *old = &((const playing *)before.items)[i];
        ll_voice to = hushed(old->voice);
        to.time += (double)to.pitch / LL_TICKS_PER_SECOND;
        if (!old->goes_on) render_voice(self, old->clip, &old->voice, &to);
    }
    ll_list_free(&before);
}

/* --- The output --- */

/* A Butterworth filter of two poles. */
static void tune(low_pass *filter, float hertz, uint32_t rate) {
    double sine, cosine;
    ll_sincos_degrees(360.0 * ll__within(hertz / (float)rate, 1e-4F, 0.45F), &sine, &cosine);
    double damping = sine * M_SQRT1_2;
    filter->b0 = (1 - cosine) / 2 / (1 + damping);
    filter->a1 = -2 * cosine / (1 + damping);
    filter->a2 = (1 - damping) / (1 + damping);
}

static double muffle(low_pass *filter, int ear, double in) {
    double *memory = filter->memory[ear], out = filter->b0 * in + memory[0];
    if (!(fabs(out) > 1e-30)) out = 0; /* Or it would ring on in slow, subnormal numbers. */
    memory[0] = 2 * filter->b0 * in - filter->a1 * out + memory[1];
    memory[1] = filter->b0 * in - filter->a2 * out;
    return out;
}

static float finish(ll_sound_renderer *self, int ear, uint32_t frame) {
    double sample =
        self->direct[ear][frame] + muffle(&self->filter, ear, self->muffled[ear][frame]);
    self->direct[ear][frame] = self->muffled[ear][frame] = 0;
    double over = fabs(sample) - KNEE, room = 1 - KNEE;
    if (over <= 0) return (float)sample;
    return over < INFINITY ? (float)copysign(KNEE + room * over / (room + over), sample) : 0;
}

/* NULL if there is none, or the tick made no new one. */
static const ll_sound_mix *fresh_mix(ll_sound_renderer *self, ll_world *world) {
    ll_error never;
    ll_query *mixes = ll_query_create(world, &(ll_query_desc){.all = {"SoundMix"}}, &never);
    const ll_sound_mix *mix =
        ll_entity_get(world, ll__first_entity(mixes), ll_world_type(world, "SoundMix"));
    ll_query_destroy(mixes);
    bool fresh = mix && mix->tick != self->mix_tick;
    self->mix_tick = mix ? mix->tick : 0;
    return fresh ? mix : NULL;
}

uint32_t ll_sound_render(ll_sound_renderer *self, ll_world *world,
                         ll_vec2 frames[LL_SOUND_TICK_FRAMES_MAX]) {
    self->frames = (self->desc.rate - self->late + LL_TICKS_PER_SECOND - 1) / LL_TICKS_PER_SECOND;
    const ll_sound_mix *mix = fresh_mix(self, world);
    if (mix) tune(&self->filter, mix->settings.muffle, self->desc.rate);

    ll_error never;
    ll_query *declared = ll__clips_query(world, &never);
    render_voices(self, declared, mix ? &mix->voices : &(ll_list){0});
    ll_query_destroy(declared);
    for (uint32_t i = 0; i < self->frames; i++)
        frames[i] = (ll_vec2){finish(self, LEFT, i), finish(self, RIGHT, i)};
    self->late = self->late + self->frames * LL_TICKS_PER_SECOND - self->desc.rate;
    return self->frames;
}

ll_sound_renderer *ll_sound_renderer_create(const ll_sound_renderer_desc *desc) {
    ll_sound_renderer *self = ll_alloc(sizeof *self);
    self->desc = *desc;
    return self;
}

void ll_sound_renderer_destroy(ll_sound_renderer *self) {
    for (uint32_t i = 0; i < self->clips.count; i++)
        ll_free(((clip *)self->clips.items)[i].file);
    ll_list_free(&self->clips);
    ll_list_free(&self->playing);
    ll_free(self);
}
