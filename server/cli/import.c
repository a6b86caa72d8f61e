/* Importing is loading and saving under a new name, which rebases the paths of assets. */
#include <string.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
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

static bool write_scene(const ll_project *project, ll_scene *scene, const ll_path *output) {
    ll_path name;
    if (!ll_path_relative(&name, ll_scene_folder(scene), output->text))
        return ll_complain("%s: name too long", output->text);
    ll_save save = {0};
    ll_error error;
    if (!ll_save_prepare(scene, name.text, &save, &error)) return ll_complain("%s", error.message);

    uint32_t written = ll_disk_save(&project->disk, &save, &error);
    bool whole = written == save.files.count;
    for (uint32_t i = 0; i < written; i++) {
        ll_text shown = {0};
        ll_project_name(project, save.files.items[i].path.text, &shown);
        ll_print_line(stdout, shown.data);
        ll_text_free(&shown);
    }
    ll_save_finish(scene, &save, written);
    return whole || ll_complain("%s", error.message);
}

/* A scene's root is its own folder unless it is told otherwise, and the model may be outside. */
static void advise_on_root(const ll_project *project, const ll_path *output) {
    size_t folder_length = (size_t)(ll_path_name(output->text) - output->text);
    if (strncmp(project->scene.text, output->text, folder_length) != 0)
        ll_complain("the scene's assets are outside its folder; open it with --root %s",
                    project->disk.root);
}

static bool import(const char *source, const char *destination, const char *root) {
    char common[PATH_MAX];
    if (!root && !find_common_folder(source, destination, common)) return false;
    ll_project project;
    ll_path output;
    if (!ll_project_open(&project, source, root ? root : common)) return false;
    if (!ll_import_handles(source))
        return ll_complain("cannot import %s: expected a .gltf or .glb file", source);
    if (!ll_project_place(&project, destination, &output)) return false;

    ll_link *link = ll_project_load(&project, NULL, stderr);
    if (!link) return false;
    bool written = write_scene(&project, ll_link_scene(link), &output);
    ll_link_close(link);
    if (written && !root) advise_on_root(&project, &output);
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
    .summary = "Write a scene file from a glTF file",
    .details = "The scene refers to FILE for its meshes, and FILE is never changed.\n"
               "Prints the name of each file written.",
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
