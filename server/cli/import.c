/* Importing glTF is loading and saving under a new name, which rebases the paths of assets. A Unity
 * file brings prefabs and subscenes, which are written as well. */
#include <string.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
#include "world/base/pool.h"
#include "world/features/features.h"
#include "world/import/import.h"

/* The deepest folder that holds both files. */
static bool find_common_folder(const char *a, const char *b, char folder[PATH_MAX]) {
    char other[PATH_MAX];
    if (!ll_locate(a, folder) || !ll_locate(b, other)) return false;
    size_t length = 0;
    for (size_t i = 0; folder[i] && folder[i] == other[i]; i++) {
        if (folder[i] == '/') length = i + 1;
    }
    folder[length] = '\0';
    return true;
}

/* Returns how many were written. */
static uint32_t write_files(const ll_project *project, const ll_save *save) {
    ll_error error;
    uint32_t written = ll_disk_save(&project->disk, save, &error);
    for (uint32_t i = 0; i < written; i++) {
        ll_text shown = {0};
        ll_project_name(project, save->files.items[i].path.text, &shown);
        ll_print_line(stdout, shown.data);
        ll_text_free(&shown);
    }
    if (written < save->files.count) ll_complain("%s", error.message);
    return written;
}

/* --- glTF --- */

static bool write_scene(const ll_project *project, ll_scene *scene, const ll_path *output) {
    ll_path name;
    if (!ll_path_relative(&name, ll_scene_folder(scene), output->text))
        return ll_complain("%s: name too long", output->text);
    ll_save save = {0};
    ll_error error;
    if (!ll_save_prepare(scene, name.text, &save, &error)) return ll_complain("%s", error.message);
    uint32_t written = write_files(project, &save);
    bool whole = written == save.files.count;
    ll_save_finish(scene, &save, written);
    return whole;
}

static bool import_gltf(const ll_project *project, const ll_path *output) {
    ll_link *link = ll_project_load(project, NULL, stderr);
    bool written = link && write_scene(project, ll_link_scene(link), output);
    ll_link_close(link);
    return written;
}

/* --- Unity --- */

static bool convert_unity(const ll_project *project, const char *folder, const ll_path *output,
                          ll_save *save) {
    ll_error error;
    ll_diagnostics problems = {0};
    ll_pool *pool = ll_pool_create();
    ll_registry registry = {.schema = ll_schema_create(pool)};
    ll_import_desc desc = {.host = &project->disk.host,
                           .path = project->scene.text,
                           .warnings = &problems,
                           .cache = ll_import_cache_create(),
                           .schema = registry.schema,
                           .project_folder = folder};
    if (!ll_registry_load(&registry, ll_features_module, &error) ||
        !ll_import_unity_files(&desc, output->text, save, &error))
        ll_diagnostics_add(&problems, LL_ERROR, NULL, &error);
    ll_import_cache_destroy(desc.cache);
    ll_registry_free(&registry);
    ll_schema_destroy(registry.schema);
    ll_pool_destroy(pool);
    return ll_project_report(project, &problems, stderr);
}

/* `home` is the project that the file would be served from. */
static bool import_unity(const ll_project *project, const ll_project *home, const ll_path *output) {
    ll_path folder;
    ll_error ignored;
    const char *inside = ll_disk_within(&project->disk, home->disk.root);
    if (!inside || !inside[0] || !ll_path_resolve(&folder, "", inside, &ignored))
        folder.text[0] = '\0';
    ll_save save = {0};
    bool done = convert_unity(project, folder.text, output, &save) &&
                write_files(project, &save) == save.files.count;
    LL_VEC_EACH (ll_save_file, file, &save.files)
        ll_text_free(&file->content);
    ll_vec_free(&save.files);
    return done;
}

/* --- The command --- */

/* A scene's root is its own folder unless it is told otherwise, and the assets may be outside. */
static void advise_on_root(const ll_project *project, const char *assets, const ll_path *output) {
    size_t folder_length = (size_t)(ll_path_name(output->text) - output->text);
    if (strncmp(ll_disk_within(&project->disk, assets), output->text, folder_length) != 0)
        ll_complain("the scene's assets are outside its folder; open it with --root %s",
                    project->disk.root);
}

static bool import(const char *source, const char *destination, const char *root) {
    ll_project home, project;
    ll_path output;
    char common[PATH_MAX];
    if (!ll_project_open(&home, source, root)) return false;
    if (!ll_import_handles(source))
        return ll_complain("cannot import %s: expected a .gltf, .glb, .unity or .prefab file",
                           source);
    if ((!root && !find_common_folder(home.disk.root, destination, common)) ||
        !ll_project_open(&project, source, root ? root : common) ||
        !ll_project_place(&project, destination, &output))
        return false;
    bool written = ll_import_is_unity(source) ? import_unity(&project, &home, &output)
                                              : import_gltf(&project, &output);
    if (written && !root) advise_on_root(&project, home.disk.root, &output);
    return written;
}

static ll_exit run(const ll_arguments *arguments) {
    const char *destination = ll_argument(arguments, "--output");
    if (!destination || !ll_path_has_extension(destination, ".scene.json")) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "import needs -o SCENE, a name ending in .scene.json");
        return ll_command_misused(arguments->command, &error);
    }
    bool done = import(arguments->operands[0], destination, ll_argument(arguments, "--root"));
    return done ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_import_command = {
    .name = "import",
    .summary = "Write a scene file from a glTF or Unity file",
    .details = "FILE is never changed, and its meshes and images are used where they are. The\n"
               "prefabs and subscenes of a Unity file go to a folder beside NAME.scene.json,\n"
               "NAME.parts. Prints the name of each file written.",
    .operands = {"FILE"},
    .flags = {{.name = "--output",
               .alias = "-o",
               .value = "SCENE",
               .help = "The .scene.json file to write or replace (required)"},
              {.name = "--root",
               .value = "FOLDER",
               .help = "The project root (default: the folder that holds both)"}},
    .run = run,
};
