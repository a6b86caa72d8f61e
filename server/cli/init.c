#include <sys/stat.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/starter.h"
#include "server/cli/terminal.h"

/* `folder` is from the disk's root. Nothing is written unless every name is free. */
static bool plan(const ll_disk *disk, const char *folder, const char *typed, ll_save *save) {
    for (const ll_starter_file *starter = ll_starter_files; starter->name; starter++) {
        ll_save_file file = {0};
        ll_error error;
        if (!ll_path_resolve(&file.path, folder, starter->name, &error))
            return ll_complain("%s", error.message);
        char absolute[PATH_MAX + LL_PATH_BYTES_MAX];
        snprintf(absolute, sizeof absolute, "%s%s", disk->root, file.path.text);
        if (lstat(absolute, &(struct stat){0}) == 0)
            return ll_complain("%s already has a %s; nothing was written", typed, starter->name);
        ll_copy_text(file.name.text, sizeof file.name.text, absolute);
        ll_text_add(&file.content, starter->text);
        ll_vec_push(&save->files, file);
    }
    return true;
}

static bool write_project(const char *typed) {
    char absolute[PATH_MAX];
    ll_disk disk;
    ll_error error;
    if (!ll_locate(typed, absolute)) return false;
    if (!ll_disk_open(&disk, "/", &error)) return ll_complain("%s", error.message);

    ll_save save = {0};
    bool written = plan(&disk, absolute + 1, typed, &save) &&
                   (ll_disk_save(&disk, &save, &error) == save.files.count ||
                    ll_complain("%s", error.message));
    LL_VEC_EACH (ll_save_file, file, &save.files)
        ll_text_free(&file->content);
    ll_vec_free(&save.files);
    return written;
}

static ll_exit run(const ll_arguments *arguments) {
    const char *folder = arguments->operands[0];
    if (!*folder) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "init needs DIR; \".\" is the working directory");
        return ll_command_misused(arguments->command, &error);
    }
    if (!write_project(folder)) return LL_EXIT_FAILURE;
    for (const ll_starter_file *starter = ll_starter_files; starter->name; starter++) {
        ll_text line = {0};
        ll_text_printf(&line, "%s%s%s", folder, *ll_path_name(folder) ? "/" : "", starter->name);
        ll_print_line(stdout, line.data);
        ll_text_free(&line);
    }
    ll_complain("to build the module and play the scene, run 'make run' in %s", folder);
    return LL_EXIT_SUCCESS;
}

const ll_command ll_init_command = {
    .name = "init",
    .summary = "Write a starter project, with a scene and a module",
    .details = "Makes DIR if it is missing, never replaces a file, and prints the name of each\n"
               "file written.",
    .operands = {"DIR"},
    .run = run,
};
