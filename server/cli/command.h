/* Subcommands as data: one description gives a command its parsing, its checks and its help. */
#ifndef LL_SERVER_CLI_COMMAND_H
#define LL_SERVER_CLI_COMMAND_H

#include "livelink/base.h"

typedef enum ll_exit { LL_EXIT_SUCCESS, LL_EXIT_FAILURE, LL_EXIT_USAGE } ll_exit;

enum { LL_COMMAND_FLAGS_MAX = 24, LL_COMMAND_OPERANDS_MAX = 3, LL_COMMAND_REPEATS_MAX = 64 };

typedef struct ll_flag {
    const char *name;  /* "--port" */
    const char *alias; /* "-o", or NULL. */
    const char *value; /* What the help calls its value; NULL for a switch. */
    const char *help;
    uint64_t min, max; /* If `max` is set, the value is a whole number in this range. */
    bool repeats;      /* Each value counts, not just the last. */
} ll_flag;

typedef struct ll_arguments ll_arguments;

/* Each list ends at its first empty entry. */
typedef struct ll_command {
    const char *name;
    const char *summary;
    const char *details;
    const char *operands[LL_COMMAND_OPERANDS_MAX + 1]; /* "SCENE"; "[PARAMS]" may be left out. */
    ll_flag flags[LL_COMMAND_FLAGS_MAX + 1];
    ll_exit (*run)(const ll_arguments *arguments);
} ll_command;

struct ll_arguments {
    const ll_command *command;
    const char *operands[LL_COMMAND_OPERANDS_MAX]; /* NULL where left out. */
    const char *values[LL_COMMAND_FLAGS_MAX];      /* In the order of the command's flags. */
    const char *repeats[LL_COMMAND_FLAGS_MAX][LL_COMMAND_REPEATS_MAX + 1];
};

extern const ll_command ll_serve_command, ll_convert_command, ll_check_command, ll_call_command,
    ll_watch_command, ll_schema_command, ll_import_command, ll_diff_command, ll_merge_command,
    ll_replay_command, ll_sound_command, ll_init_command, ll_bake_command, ll_city_command;

/* Parses `words`, which end with NULL, and runs the command or prints its help. */
ll_exit ll_command_run(const ll_command *command, char *const *words);
void ll_command_print_help(const ll_command *command);
/* Says what is wrong and where to find help. `command` may be NULL. */
ll_exit ll_command_misused(const ll_command *command, const ll_error *error);

/* NULL if the flag was not given; "" for a switch that was. */
const char *ll_argument(const ll_arguments *arguments, const char *flag);
/* All the values of a flag that repeats, ended by NULL. */
const char *const *ll_argument_list(const ll_arguments *arguments, const char *flag);
uint64_t ll_argument_number(const ll_arguments *arguments, const char *flag, uint64_t otherwise);

#endif
