/* Rendering a recording's sound to a WAV file. */
#include "world/features/sound/sound.h"

#include <math.h>

#include "server/cli/replay.h"
#include "server/cli/terminal.h"

enum { RATE_DEFAULT = 48000 };

typedef struct rendering {
    const char *typed;
    uint32_t rate;
    const ll_project *project;
    const ll_player *player;
    ll_sound_renderer *renderer;
    ll_text wav;
    float peak;
    uint32_t unplayed;
} rendering;

/* The recording has the clips that the session read. Any others are taken from the project. */
static void *read_clip(void *context, const char *clip, size_t *size, ll_error *error) {
    const rendering *self = context;
    ll_path path;
    if (!ll_path_resolve(&path, ll_scene_folder(ll_link_scene(self->player->link)), clip, error))
        return NULL;
    const ll_host *host = &self->player->archive.host;
    if (!host->exists(host->context, path.text)) host = &self->project->disk.host;
    ll_text content = {0};
    if (!host->read(host->context, path.text, &content, error)) {
        ll_text_free(&content);
        return NULL;
    }
    ll_text_extend(&content, 0); /* An empty file is still a file. */
    *size = content.size;
    return content.data;
}

static void report_clip(void *context, const char *clip, const ll_error *error) {
    ((rendering *)context)->unplayed++;
    ll_complain("warning: the clip \"%s\" is left out: %s", clip, error->message);
}

static bool begin(void *context, const ll_project *project, const ll_player *player) {
    rendering *self = context;
    uint64_t seconds_max = LL_FILE_BYTES_MAX / LL_WAV_FRAME_BYTES / self->rate;
    if (player->tape.ticks / LL_TICKS_PER_SECOND >= seconds_max)
        return ll_complain("at this --rate, a recording must be shorter than %u minutes",
                           (unsigned)(seconds_max / 60));
    self->project = project;
    self->player = player;
    self->renderer = ll_sound_renderer_create(
        &(ll_sound_renderer_desc){self->rate, self, read_clip, report_clip});
    ll_text_extend(&self->wav, LL_WAV_HEADER_BYTES);
    return true;
}

static void render_tick(void *context, const ll_player *player) {
    rendering *self = context;
    ll_vec2 frames[LL_SOUND_TICK_FRAMES_MAX];
    uint32_t count = ll_sound_render(self->renderer, ll_link_world(player->link), frames);
    for (uint32_t i = 0; i < count; i++) {
        self->peak = fmaxf(self->peak, fmaxf(fabsf(frames[i].x), fabsf(frames[i].y)));
        ll_wav_write_frame((uint8_t *)ll_text_extend(&self->wav, LL_WAV_FRAME_BYTES), frames[i]);
    }
}

static bool write_file(const char *typed, const ll_text *content) {
    char absolute[PATH_MAX];
    ll_disk disk;
    ll_error error;
    ll_save_file file = {.content = *content};
    if (!ll_locate(typed, absolute)) return false;
    ll_copy_text(file.name.text, sizeof file.name.text, typed);
    ll_save save = {.files = {.items = &file, .count = 1}};
    return (ll_disk_open(&disk, "/", &error) &&
            ll_path_resolve(&file.path, "", absolute + 1, &error) &&
            ll_disk_save(&disk, &save, &error)) ||
           ll_complain("%s", error.message);
}

static bool end(void *context, const ll_player *player) {
    rendering *self = context;
    uint32_t frames = (uint32_t)((self->wav.size - LL_WAV_HEADER_BYTES) / LL_WAV_FRAME_BYTES);
    ll_wav_write_header((uint8_t *)self->wav.data, self->rate, frames);
    if (!write_file(self->typed, &self->wav)) return false;
    if (self->peak == 0 && !self->unplayed)
        ll_complain("warning: nothing was heard; emitters and vehicles need a Viewer to hear them");
    printf("{\"ticks\":%llu,\"frames\":%u,\"peak\":%.4f}\n", (unsigned long long)player->position,
           frames, (double)self->peak);
    return true;
}

static ll_exit run(const ll_arguments *arguments) {
    rendering self = {.typed = ll_argument(arguments, "--output"),
                      .rate = (uint32_t)ll_argument_number(arguments, "--rate", RATE_DEFAULT)};
    if (!self.typed || !ll_path_has_extension(self.typed, ".wav")) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "sound needs -o WAV, a name ending in .wav");
        return ll_command_misused(arguments->command, &error);
    }
    ll_exit status = ll_replay_to(arguments, &(ll_audience){&self, begin, render_tick, end});
    if (self.renderer) ll_sound_renderer_destroy(self.renderer);
    ll_text_free(&self.wav);
    return status;
}

const ll_command ll_sound_command = {
    .name = "sound",
    .summary = "Render a recording's sound to a WAV file",
    .details = "Replays FILE as replay does, and writes what its viewer heard, in 16-bit stereo.\n"
               "Prints {\"ticks\", \"frames\", \"peak\"}.",
    .operands = {"FILE"},
    .flags = {{.name = "--output",
               .alias = "-o",
               .value = "WAV",
               .help = "The .wav file to write or replace (required)"},
              {.name = "--rate",
               .value = "HERTZ",
               .help = "Frames a second (default: 48000)",
               .min = LL_SOUND_RATE_MIN,
               .max = LL_SOUND_RATE_MAX},
              LL_REPLAY_FLAGS},
    .run = run,
};
