/* An edit takes over a microsecond, so no run's revisions catch up with the clock, which stays
 * exact in a double until the year 2255. Since a clock can be set back, each run also claims a
 * stretch of revisions in a file, and the next starts beyond it. */
#include "server/revision.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "server/journal/shelf.h"

#define CLAIMED_REVISIONS (UINT64_C(1) << 32)
#define FIRST_REVISION_MAX ((UINT64_C(1) << 53) - 2 * CLAIMED_REVISIONS)

uint64_t ll_wall_us(void) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || now.tv_sec < 0) return 0;
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* 0 if the file is missing, or makes no sense. */
static uint64_t read_claim(const ll_disk *disk, const char *path) {
    ll_text text = {0};
    ll_error ignored;
    bool found = disk->host.read(disk->host.context, path, &text, &ignored);
    uint64_t claimed = found ? strtoull(ll_text_string(&text), NULL, 10) : 0;
    ll_text_free(&text);
    return claimed <= FIRST_REVISION_MAX ? claimed : 0;
}

uint64_t ll_claim_first_revision(const ll_disk *disk, const char *scene) {
    uint64_t first = ll_wall_us() % FIRST_REVISION_MAX;
    ll_path folder;
    ll_save_file file = {0};
    ll_error ignored; /* On a disk that cannot be written, the clock has to do. */
    ll_path_folder(&folder, scene);
    if (!ll_path_resolve(&file.path, folder.text, ".livelink/revision", &ignored)) return first;

    uint64_t claimed = read_claim(disk, file.path.text);
    if (claimed > first) first = claimed;
    ll_text_printf(&file.content, "%" PRIu64 "\n", first + CLAIMED_REVISIONS);
    if (ll_shelf_may_create(disk, scene))
        ll_disk_save(disk, &(ll_save){.files = {&file, 1, 1}}, &ignored);
    ll_text_free(&file.content);
    return first;
}
