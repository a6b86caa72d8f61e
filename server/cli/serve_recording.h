/* What `serve` does about recordings: writing one, playing one, and the rewind buffer. */
#ifndef LL_SERVER_CLI_SERVE_RECORDING_H
#define LL_SERVER_CLI_SERVE_RECORDING_H

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/server.h"

/* clang-format off */
#define LL_RECORDING_FLAGS \
    {.name = "--record", .value = "FILE", .help = "Record the session, inside the project root"}, \
    {.name = "--rewind-buffer", .value = "MIB", \
     .help = "Memory for rewinding (default: 64); 0 turns it off", .max = 512}
/* clang-format on */

/* If the project's scene is a recording, reads it into `playback`. Failures go to stderr. */
bool ll_serve_describe_recording(const ll_project *project, const ll_arguments *arguments,
                                 ll_text *playback, ll_service_recording *recording);
/* Starts what --record asks for, if anything. */
bool ll_serve_start_recording(const ll_project *project, const ll_arguments *arguments,
                              ll_server *server);

#endif
