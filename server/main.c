/* The livelink program: finds the subcommand and runs it. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "server/cli/command.h"
#include "server/cli/terminal.h"
#include "world/base/error.h"
#include "world/base/vec.h"

static const ll_command *const commands[] = {
    &ll_init_command, &ll_serve_command, &ll_convert_command, &ll_check_command,
    &ll_call_command, &ll_watch_command, &ll_schema_command,  &ll_import_command,
    &ll_diff_command, &ll_merge_command, &ll_replay_command,  &ll_bake_command,
    &ll_city_command, &ll_sound_command,
};

static void print_help(FILE *stream) {
    fputs("Usage: livelink COMMAND [ARGUMENTS]\n\n"
          "Edit a scene while its world runs.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < LL_COUNT(commands); i++)
        fprintf(stream, "  %-15s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nOptions:\n"
          "  -h, --help     Print this help, or after a command its own\n"
          "  -V, --version  Print the version\n",
          stream);
}

static ll_exit refuse_unknown(const char *word) {
    ll_suggestion suggestion = {.given = word};
    for (size_t i = 0; i < LL_COUNT(commands); i++)
        ll_suggestion_offer(&suggestion, commands[i]->name);
    ll_suggestion_offer(&suggestion, "--help");
    ll_suggestion_offer(&suggestion, "--version");
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID, "unknown %s \"%s\"", word[0] == '-' ? "option" : "command",
            word);
    ll_error_suggest(&error, &suggestion);
    return ll_command_misused(NULL, &error);
}

static ll_exit dispatch(char *const *words) {
    if (!strcmp(words[0], "--version") || !strcmp(words[0], "-V")) {
        puts("livelink " LL_VERSION);
        return LL_EXIT_SUCCESS;
    }
    bool help = !strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help");
    const char *name = words[help ? 1 : 0];
    if (!name) {
        print_help(stdout);
        return LL_EXIT_SUCCESS;
    }
    for (size_t i = 0; i < LL_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) != 0) continue;
        if (!help) return ll_command_run(commands[i], words + 1);
        ll_command_print_help(commands[i]);
        return LL_EXIT_SUCCESS;
    }
    return refuse_unknown(name);
}

/* A launcher may close these. A socket or a file being saved would then take one's number, and get
 * our messages. Read-only, so that writing a result still fails. */
static void occupy_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

int main(int argc, char **argv) {
    occupy_standard_descriptors();
    if (argc < 2) {
        print_help(stderr);
        return LL_EXIT_USAGE;
    }
    ll_exit status = dispatch(argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    ll_complain("cannot write to standard output");
    return LL_EXIT_FAILURE;
}
