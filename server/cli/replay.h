/* Replaying a recording, for the commands that make something of it. */
#ifndef LL_SERVER_CLI_REPLAY_H
#define LL_SERVER_CLI_REPLAY_H

#include "diff/recording/player.h"
#include "server/cli/project.h"

/* clang-format off */
#define LL_REPLAY_FLAGS                                                          \
    {.name = "--root",                                                           \
     .value = "FOLDER",                                                          \
     .help = "The project root, for large assets (default: the file's folder)"}, \
    LL_MODULE_FLAG,                                                              \
    {.name = "--threads",                                                        \
     .value = "N",                                                               \
     .help = "Threads for systems (default: 1)",                                 \
     .min = 1,                                                                   \
     .max = LL_THREADS_MAX}
/* clang-format on */

/* Those that return false have said why on stderr. */
typedef struct ll_audience {
    void *context;
    bool (*begin)(void *context, const ll_project *project, const ll_player *player); /* Or NULL. */
    void (*ticked)(void *context, const ll_player *player);                           /* Or NULL. */
    bool (*end)(void *context, const ll_player *player); /* If it has replayed as recorded. */
} ll_audience;

/* The recording is the first operand. */
ll_exit ll_replay_to(const ll_arguments *arguments, const ll_audience *audience);

#endif
