#include "server/cli/serve_recording.h"

#include <unistd.h>

#include "server/cli/terminal.h"
#include "server/recording_file.h"

enum { BUFFER_MIB_DEFAULT = 64 };

static void complain_of_failure(void *context, const ll_error *error) {
    (void)context;
    ll_complain("the recording has ended: %s", error->message);
}

static bool names_a_recording(const ll_project *project) {
    ll_disk_file file;
    ll_error left_to_the_loader;
    if (!ll_disk_open_file(&project->disk, project->scene.text, &file, &left_to_the_loader))
        return false;
    char start[LL_RECORDING_START_BYTES];
    ssize_t size = read(file.descriptor, start, sizeof start);
    close(file.descriptor);
    return size > 0 && ll_is_recording((ll_span){start, (size_t)size});
}

bool ll_serve_describe_recording(const ll_project *project, const ll_arguments *arguments,
                                 ll_text *playback, ll_service_recording *recording) {
    *recording = (ll_service_recording){
        .sink = ll_recording_sink_on(&project->disk),
        .buffer_bytes = (size_t)ll_argument_number(arguments, "--rewind-buffer", BUFFER_MIB_DEFAULT)
                        << 20,
    };
    recording->sink.failed = complain_of_failure;
    if (!names_a_recording(project)) return true;
    recording->playback = playback;
    const ll_host *host = &project->disk.host;
    ll_error error;
    return host->read(host->context, project->scene.text, playback, &error) ||
           ll_complain("%s", error.message);
}

bool ll_serve_start_recording(const ll_project *project, const ll_arguments *arguments,
                              ll_server *server) {
    const char *typed = ll_argument(arguments, "--record");
    ll_path path;
    ll_error error;
    return !typed || (ll_project_place(project, typed, &path) &&
                      (ll_service_record(ll_server_service(server), path.text, &error) ||
                       ll_complain("%s", error.message)));
}
