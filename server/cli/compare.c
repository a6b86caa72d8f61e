/* `diff` and `merge`. They read just the files that they are given, whatever those are called,
 * since git passes temporary copies whose prefabs are nowhere near. */
#include <errno.h>
#include <stdlib.h>
#include <uv.h>

#include "diff/conflicts.h"
#include "diff/files/scene_diff.h"
#include "diff/files/scene_merge.h"
#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
#include "world/base/json_write.h"

enum { READ_BYTES = 64 * 1024 };

typedef struct input {
    ll_text bytes;
    ll_scene_text text;
} input;

static bool complain_of_errno(const char *verb, const char *path, int cause) {
    return ll_complain("cannot %s %s: %s", verb, path, uv_strerror(uv_translate_sys_error(cause)));
}

static bool read_bytes(const char *path, ll_text *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file) return complain_of_errno("read", path, errno);
    while (!feof(file) && !ferror(file) && bytes->size <= LL_FILE_BYTES_MAX) {
        size_t before = bytes->size;
        size_t count = fread(ll_text_extend(bytes, READ_BYTES), 1, READ_BYTES, file);
        ll_text_truncate(bytes, before + count);
    }
    int cause = ferror(file) ? errno : bytes->size > LL_FILE_BYTES_MAX ? EFBIG : 0;
    (void)fclose(file);
    return !cause || complain_of_errno("read", path, cause);
}

/* Git gives an empty file for a version that does not exist. `role` may be NULL. */
static bool read_input(input *file, const char *path, const char *role, bool may_be_empty) {
    if (!read_bytes(path, &file->bytes)) return false;
    if (may_be_empty && file->bytes.size == 0) return true;
    ll_error error;
    if (ll_scene_text_read(&file->text, (ll_span){ll_text_string(&file->bytes), file->bytes.size},
                           &error))
        return true;
    ll_text line = {0};
    ll_text_printf(&line, "%s:%u:%u: %s", path, error.line, error.column, error.message);
    if (role) ll_text_printf(&line, " (in %s; nothing was merged)", role);
    ll_print_line(stderr, line.data);
    ll_text_free(&line);
    return false;
}

static void free_inputs(input *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ll_scene_text_free(&files[i].text);
        ll_text_free(&files[i].bytes);
    }
}

static void add_value(ll_text *line, const char *lead, const cJSON *value) {
    ll_text_add(line, lead);
    if (value)
        ll_write_json_spaced(line, value);
    else
        ll_text_add(line, "(none)");
}

static void add_place(ll_text *line, const char *id, const char *path) {
    ll_text_printf(line, "%s%s%s", id, id[0] && path[0] ? " " : "", path);
}

/* --- diff --- */

typedef struct report {
    bool json;
    size_t count;
} report;

static void print_difference(void *context, const char *id, const char *path, const cJSON *before,
                             const cJSON *after) {
    report *differences = context;
    differences->count++;
    ll_text line = {0};
    if (differences->json) {
        ll_write_begin_object(&line);
        ll_write_string(ll_write_key(&line, "id"), id);
        ll_write_string(ll_write_key(&line, "path"), path);
        if (before) ll_write_json(ll_write_key(&line, "old"), before);
        if (after) ll_write_json(ll_write_key(&line, "new"), after);
        ll_write_end_object(&line);
    } else {
        ll_text_add(&line, !before ? "+ " : !after ? "- " : "~ ");
        add_place(&line, id, path);
        add_value(&line, ": ", before ? before : after);
        if (before && after) add_value(&line, " -> ", after);
    }
    ll_print_line(stdout, line.data);
    ll_text_free(&line);
}

static ll_exit run_diff(const ll_arguments *arguments) {
    input files[2] = {0};
    report differences = {.json = ll_argument(arguments, "--json") != NULL};
    bool read = read_input(&files[0], arguments->operands[0], NULL, true) &&
                read_input(&files[1], arguments->operands[1], NULL, true);
    if (read) ll_scene_diff(&files[0].text, &files[1].text, print_difference, &differences);
    free_inputs(files, LL_COUNT(files));
    bool failed = !read || (differences.count > 0 && ll_argument(arguments, "--exit-code"));
    return failed ? LL_EXIT_FAILURE : LL_EXIT_SUCCESS;
}

const ll_command ll_diff_command = {
    .name = "diff",
    .summary = "Compare two scene files by id and field",
    .details = "Prints a line for each thing added (+), removed (-) or changed (~).\n"
               "Layout and the order of keys make no difference.",
    .operands = {"A", "B"},
    .flags = {{.name = "--json", .help = "Print each as {\"id\", \"path\", \"old\", \"new\"}"},
              {.name = "--exit-code", .help = "Exit with 1 if the scenes differ"}},
    .run = run_diff,
};

/* --- merge --- */

static void print_conflict(void *context, const char *id, const char *path, const cJSON *theirs,
                           const cJSON *ours) {
    ++*(size_t *)context;
    ll_text line = {0};
    ll_text_add(&line, "conflict: ");
    add_place(&line, id, path);
    add_value(&line, ": kept ", ours);
    add_value(&line, ", not ", theirs);
    ll_print_line(stdout, line.data);
    ll_text_free(&line);
}

/* As a save does it, so that a failure leaves the old file whole. */
static bool replace_file(const char *path, const ll_text *content) {
    char folder[PATH_MAX];
    if (!realpath(path, folder)) return complain_of_errno("write", path, errno);
    ll_save_file file = {.content = *content};
    char *name = strrchr(folder, '/') + 1;
    ll_copy_text(file.path.text, sizeof file.path.text, name);
    ll_copy_text(file.name.text, sizeof file.name.text, path);
    *name = '\0';
    ll_disk disk;
    ll_error error;
    ll_save save = {.files = {&file, 1, 1}};
    return (ll_disk_open(&disk, folder, &error) && ll_disk_save(&disk, &save, &error) == 1) ||
           ll_complain("%s", error.message);
}

static ll_exit run_merge(const ll_arguments *arguments) {
    const char *const *paths = arguments->operands;
    input files[3] = {0};
    size_t conflicts = 0;
    bool merged = read_input(&files[0], paths[0], "BASE", true) &&
                  read_input(&files[1], paths[1], "OURS", false) &&
                  read_input(&files[2], paths[2], "THEIRS", false);
    if (merged) {
        ll_text result = {0};
        ll_scene_merge(&(ll_scene_merge_desc){&files[0].text, &files[1].text, &files[2].text,
                                              print_conflict, &conflicts},
                       &result);
        merged = replace_file(paths[1], &result);
        ll_text_free(&result);
    }
    free_inputs(files, LL_COUNT(files));
    (void)fflush(stdout);
    if (merged && conflicts)
        ll_complain("%zu %s; all else is merged", conflicts,
                    conflicts == 1 ? "conflict" : "conflicts");
    return merged && !conflicts ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_merge_command = {
    .name = "merge",
    .summary = "Merge two versions of a scene file by id and field",
    .details = "Writes the result to OURS. Where both changed one field, it keeps the value in\n"
               "OURS, lists both, and exits with 1. As a git merge driver: livelink merge %O %A %B",
    .operands = {"BASE", "OURS", "THEIRS"},
    .run = run_merge,
};
