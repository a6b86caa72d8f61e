#include <sys/stat.h>

#include "server/city/city.h"
#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"

/* A folder, by its path on a disk whose root is "/". */
typedef struct site {
    ll_disk disk;
    char absolute[PATH_MAX];
    uint32_t written;
} site;

static bool has(const site *folder, const char *name) {
    char absolute[PATH_MAX + LL_PATH_BYTES_MAX];
    snprintf(absolute, sizeof absolute, "%s/%s", folder->absolute, name);
    return lstat(absolute, &(struct stat){0}) == 0;
}

static bool resolve(const char *absolute, const char *name, ll_path *path) {
    ll_error error;
    return ll_path_resolve(path, absolute + 1, name, &error) || ll_complain("%s", error.message);
}

static bool put(void *context, const char *name, const ll_text *content) {
    site *folder = context;
    ll_save_file file = {.content = *content};
    if (!resolve(folder->absolute, name, &file.path)) return false;
    ll_copy_text(file.name.text, sizeof file.name.text, name);
    ll_save save = {.files = {.items = &file, .count = 1}};
    ll_error error;
    if (!ll_disk_save(&folder->disk, &save, &error)) return ll_complain("%s", error.message);
    folder->written++;
    return true;
}

/* Reads them all before it writes any. */
static bool copy_clips(site *folder, const char *typed) {
    char source[PATH_MAX];
    ll_text clips[LL_CITY_CLIPS] = {0};
    const ll_host *host = &folder->disk.host;
    bool copied = ll_locate(typed, source);
    for (size_t i = 0; copied && i < LL_CITY_CLIPS; i++) {
        ll_path path;
        ll_error error;
        copied = resolve(source, ll_city_clips[i] + strlen(LL_CITY_SOUNDS "/"), &path) &&
                 (host->read(host->context, path.text, &clips[i], &error) ||
                  ll_complain("%s", error.message));
    }
    for (size_t i = 0; i < LL_CITY_CLIPS; i++) {
        copied = copied && put(folder, ll_city_clips[i], &clips[i]);
        ll_text_free(&clips[i]);
    }
    return copied;
}

static bool prepare(site *folder, const char *typed, const char *sounds) {
    ll_error error;
    if (!ll_locate(typed, folder->absolute)) return false;
    if (!ll_disk_open(&folder->disk, "/", &error)) return ll_complain("%s", error.message);
    const char *const names[] = {LL_CITY_SCENE, "districts", "prefabs",
                                 sounds ? LL_CITY_SOUNDS : NULL, NULL};
    for (const char *const *name = names; *name; name++)
        if (has(folder, *name))
            return ll_complain("%s already has %s; nothing was written", typed, *name);
    return !sounds || copy_clips(folder, sounds);
}

static ll_exit run(const ll_arguments *arguments) {
    const char *typed = arguments->operands[0];
    if (!*typed) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "city needs DIR; \".\" is the working directory");
        return ll_command_misused(arguments->command, &error);
    }
    site folder = {0};
    if (!prepare(&folder, typed, ll_argument(arguments, "--sounds"))) return LL_EXIT_FAILURE;
    ll_city_plan plan = {.seed = ll_argument_number(arguments, "--seed", 1),
                         .districts = (uint32_t)ll_argument_number(arguments, "--districts", 4),
                         .blocks = (uint32_t)ll_argument_number(arguments, "--blocks", 2),
                         .detail = (uint32_t)ll_argument_number(arguments, "--detail", 1),
                         .vehicles = (uint32_t)ll_argument_number(arguments, "--vehicles", 800),
                         .sound = has(&folder, LL_CITY_SOUNDS),
                         .put = put,
                         .context = &folder};
    if (!ll_city_generate(&plan)) return LL_EXIT_FAILURE;

    ll_text line = {0};
    ll_text_printf(&line, "%s%s" LL_CITY_SCENE, typed, *ll_path_name(typed) ? "/" : "");
    ll_print_line(stdout, line.data);
    ll_text_free(&line);
    ll_complain("wrote %u files%s", folder.written,
                plan.sound ? "" : "; without --sounds, the city is silent");
    return LL_EXIT_SUCCESS;
}

const ll_command ll_city_command = {
    .name = "city",
    .summary = "Generate a city, with traffic and a ship to fly",
    .details =
        "Makes DIR if it is missing, never replaces a file, and prints the main scene's name.\n"
        "The same options give the same files. The city has sound if DIR/sounds exists.",
    .operands = {"DIR"},
    .flags = {{.name = "--seed",
               .value = "N",
               .help = "Another city of the same size (default: 1)",
               .max = UINT32_MAX},
              {.name = "--districts",
               .value = "N",
               .help = "Subscenes along each side (default: 4)",
               .min = 2,
               .max = LL_CITY_DISTRICTS_MAX},
              {.name = "--blocks",
               .value = "N",
               .help = "Blocks of 200 m along a district's side (default: 2)",
               .min = 1,
               .max = LL_CITY_BLOCKS_MAX},
              {.name = "--detail",
               .value = "N",
               .help = "More fittings and sound emitters on each tower (default: 1)",
               .min = 1,
               .max = LL_CITY_DETAIL_MAX},
              {.name = "--vehicles",
               .value = "N",
               .help = "How many fly at once (default: 800)",
               .max = 100000},
              {.name = "--sounds",
               .value = "FOLDER",
               .help = "Copy the clips from here, such as examples/city/sounds"}},
    .run = run,
};
