/* Recordings, their keyframes, and baked scenes. Checksums are put right first, or they would turn
 * away nearly every input. */
#include "diff/recording/player.h"
#include "diff/subscenes/seal.h"
#include "tests/fuzz/fuzz.h"
#include "world/base/hash.h"
#include "world/ecs/snapshot.h"

enum { STEPS_MAX = 40, SNAPSHOT_CHECKSUM_AT = 8, SNAPSHOT_SEALED_AT = 16, KEY_DIGITS = 16 };

static void play(ll_player *player) {
    for (int i = 0; i < STEPS_MAX && !ll_player_ended(player); i++)
        ll_player_step(player);
    ll_error error;
    if (player->tape.ticks <= STEPS_MAX) ll_player_seek(player, player->tape.ticks / 2, &error);
    ll_player_run_edits(player);
    fuzz_use_link(player->link);
}

/* The insides of its keyframes are left to the next target. */
bool fuzz_recording(ll_span input) {
    bundle files;
    bundle_open(&files, "recording.jsonl", input);
    ll_player *player = ll_player_open(&(ll_player_desc){.link.host = &files.host},
                                       &files.files.items[0].content, &(ll_error){0});
    if (player) play(player);
    ll_player_close(player);
    bundle_close(&files);
    return player != NULL;
}

static void seal_snapshot(ll_text *snapshot) {
    if (snapshot->size < SNAPSHOT_SEALED_AT) return;
    uint64_t sum =
        ll_hash_bytes(snapshot->data + SNAPSHOT_SEALED_AT, snapshot->size - SNAPSHOT_SEALED_AT);
    memcpy(snapshot->data + SNAPSHOT_CHECKSUM_AT, &sum, sizeof sum);
}

/* The world's bytes come first, and the scene's files after them. */
bool fuzz_keyframe(ll_span input) {
    bundle files;
    bundle_open(&files, "keyframe", input);
    ll_text *snapshot = &files.files.items[0].content;
    seal_snapshot(snapshot);
    ll_link *link = fuzz_open(&(ll_link_desc){.host = &files.host, .path = "main.scene.json"});
    bool accepted =
        link && ll_snapshot_load(ll_link_world(link), span_of(snapshot), &(ll_error){0});
    if (link) fuzz_use_world(link);
    ll_link_close(link);
    bundle_close(&files);
    return accepted;
}

/* A section is named by its checksum, there and in the package. */
static void seal_section(bundled_file *section, ll_text *package) {
    if (section->content.size < LL_SEAL_BYTES || strlen(section->path.text) < KEY_DIGITS) return;
    ll_file_name name = ll_baked_file_name(LL_BAKED_SECTION, ll_seal_end(&section->content));
    char *key = memmem(ll_text_string(package), package->size, section->path.text, KEY_DIGITS);
    if (key) memcpy(key, name.text, KEY_DIGITS);
    ll_copy_text(section->path.text, sizeof section->path.text, name.text);
}

/* The package comes first, and its sections after it. */
bool fuzz_section(ll_span input) {
    bundle files;
    bundle_open(&files, "main.baked", input);
    ll_text *package = &files.files.items[0].content;
    for (uint32_t i = 1; i < files.files.count; i++)
        seal_section(&files.files.items[i], package);
    if (package->size >= LL_SEAL_BYTES) ll_seal_end(package);

    ll_section_store store = {&files, "main.sections", .read = files.host.read};
    ll_link *link =
        fuzz_open(&(ll_link_desc){.host = &files.host, .path = "main.baked", .sections = &store});
    bool accepted = false;
    if (link) {
        ll_streamer_load_all(ll_link_streamer(link));
        accepted = ll_streamer_failures(ll_link_streamer(link)) == 0;
        fuzz_use_world(link);
    }
    ll_link_close(link);
    bundle_close(&files);
    return accepted;
}
