/* The files that people and other programs make. */
#include <math.h>

#include "diff/recording/lines.h"
#include "tests/fuzz/fuzz.h"
#include "world/features/sound/wav.h"
#include "world/import/import.h"

static bool open_and_use(const bundle *files, const char *path) {
    ll_link *link = fuzz_open(&(ll_link_desc){.host = &files->host, .path = path});
    if (link) fuzz_use_link(link);
    ll_link_close(link);
    return link != NULL;
}

static void require_saved_as_read(const ll_link *link, const ll_text *read) {
    if (!ll_scene_first_child(ll_link_scene(link), NULL)) return; /* It may gain "objects": []. */
    ll_save save = {0};
    ll__capture_scene(ll_link_scene(link), &save);
    const ll_text *saved = &save.files.items[0].content;
    fuzz_require(saved->size == read->size && memcmp(saved->data, read->data, read->size) == 0,
                 "an unedited scene is saved byte for byte", saved->data);
    ll__capture_free(&save);
}

bool fuzz_scene(ll_span input) {
    bundle files;
    bundle_open(&files, "main.scene.json", input);
    ll_link *link = fuzz_open(&(ll_link_desc){.host = &files.host, .path = "main.scene.json"});
    if (link) {
        require_saved_as_read(link, &files.files.items[0].content);
        fuzz_use_link(link);
    }
    ll_link_close(link);
    bundle_close(&files);
    return link != NULL;
}

/* The importer reads only nodes. Merging an HLOD reads the meshes too. */
static const char MERGING_SCENE[] =
    "{\"livelink\": 1, \"objects\": [{\"id\": \"all\", \"components\": {\"Hlod\": {\"levels\": ["
    "{\"height\": 0, \"root\": \"model\"}]}}},"
    "{\"id\": \"model\", \"parent\": \"all\", \"prefab\": \"%s\"}]}";

bool fuzz_gltf(ll_span input) {
    bool binary = input.size >= 4 && memcmp(input.data, "glTF", 4) == 0;
    const char *path = binary ? "model.glb" : "model.gltf";
    bundle files;
    bundle_open(&files, path, input);
    ll_text text = {0};
    bool accepted = ll_import(&(ll_import_desc){&files.host, .path = path}, &text, &(ll_error){0});
    if (accepted) {
        bundle_put(&files, "imported.scene.json", span_of(&text));
        fuzz_require(open_and_use(&files, "imported.scene.json"), "an import loads", text.data);
        ll_text_truncate(&text, 0);
        ll_text_printf(&text, MERGING_SCENE, path);
        bundle_put(&files, "merging.scene.json", span_of(&text));
        open_and_use(&files, "merging.scene.json");
    }
    ll_text_free(&text);
    bundle_close(&files);
    return accepted;
}

bool fuzz_unity(ll_span input) {
    bundle files;
    bundle_open(&files, "Assets/Main.unity", input);
    bool accepted = open_and_use(&files, "Assets/Main.unity");
    bundle_close(&files);
    return accepted;
}

bool fuzz_wav(ll_span input) {
    ll__wav wav;
    if (!ll__wav_open(&wav, input.data, input.size, &(ll_error){0})) return false;
    fuzz_require(wav.frames && wav.channels && wav.rate, "a clip has sound", NULL);
    for (uint32_t frame = 0; frame < wav.frames; frame++)
        for (uint32_t channel = 0; channel < wav.channels; channel++)
            fuzz_require(isfinite(ll__wav_sample(&wav, frame, channel)), "samples are finite",
                         NULL);
    return true;
}
