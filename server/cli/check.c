#include "server/cli/command.h"
#include "server/cli/project.h"

static ll_exit run(const ll_arguments *arguments) {
    ll_project project;
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    return ll_project_use(&project, arguments, stdout, NULL);
}

const ll_command ll_check_command = {
    .name = "check",
    .summary = "List a scene's errors and warnings",
    .details = "Prints each as FILE:LINE:COLUMN: message. Exits with 1 if any is an error.",
    .operands = {"SCENE"},
    .flags = {LL_ROOT_FLAG, LL_MODULE_FLAG},
    .run = run,
};
