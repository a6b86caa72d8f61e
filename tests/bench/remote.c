#include "tests/bench/remote.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "tests/bench/bench.h"
#include "tests/bench/client.h"

#define LISTENING "listening on http://127.0.0.1:"
#define CONTENT_LENGTH "Content-Length:"

enum { REPLY_BYTES_MAX = 4096, WORDS_MAX = 16 };

struct remote {
    ll_text folder, scene_path;
    pid_t process;
    FILE *output;
    double starting_seconds;
    uint16_t port;
    int socket;
    ll_text body, request;
};

static void require(bool done, const char *action) {
    if (!done) bench_fail("cannot %s: %s", action, strerror(errno));
}

static remote *prepare(const char *scene) {
    remote *remote = ll_alloc(sizeof *remote);
    remote->folder = bench_make_folder();
    ll_text_printf(&remote->scene_path, "%s/%s", remote->folder.data, scene);
    return remote;
}

/* Frees the content. */
static void write_file(const remote *remote, const char *name, ll_text *content) {
    ll_text path = {0};
    ll_text_printf(&path, "%s/%s", remote->folder.data, name);
    FILE *file = fopen(path.data, "wb");
    require(file && fwrite(content->data, 1, content->size, file) == content->size &&
                fclose(file) == 0,
            "write the scene");
    ll_text_free(&path);
    ll_text_free(content);
}

static const char *binary_path(void) {
    const char *binary = getenv("LIVELINK_BINARY");
    return binary ? binary : "build/livelink";
}

static _Noreturn void become_server(const remote *remote, int output) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* So that a failed run leaves no server behind. */
#endif
    const char *binary = binary_path();
    dup2(output, STDOUT_FILENO);
    execl(binary, binary, "serve", remote->scene_path.data, "--port", "0", (char *)NULL);
    perror(binary);
    _exit(1);
}

static void start_server(remote *remote) {
    int ends[2];
    require(pipe(ends) == 0, "make a pipe");
    remote->process = fork();
    require(remote->process >= 0, "start the server");
    if (remote->process == 0) become_server(remote, ends[1]);
    close(ends[1]);

    char line[128];
    remote->output = fdopen(ends[0], "r");
    if (!fgets(line, sizeof line, remote->output) || strstr(line, LISTENING) != line)
        bench_fail("the server did not start");
    remote->port = (uint16_t)strtoul(line + strlen(LISTENING), NULL, 10);
}

remote *remote_start(const level *level) {
    remote *remote = prepare(LEVEL_PATH);
    ll_text scene = {0};
    level_write(level, &scene);
    write_file(remote, LEVEL_PATH, &scene);
    double start = bench_now();
    start_server(remote);
    remote->starting_seconds = bench_now() - start;
    return remote;
}

remote *remote_start_copy(const char *folder, const char *scene) {
    remote *remote = prepare(scene);
    DIR *files = opendir(folder);
    if (!files) bench_fail("cannot list %s", folder);
    for (const struct dirent *each; (each = readdir(files));) {
        if (each->d_type != DT_REG) continue;
        ll_text content = bench_read(folder, each->d_name);
        write_file(remote, each->d_name, &content);
    }
    closedir(files);
    start_server(remote);
    return remote;
}

void remote_make_city(const char *folder, const char *const *options) {
    const char *words[WORDS_MAX + 1] = {binary_path(), "city", folder};
    for (size_t i = 3; *options && i < WORDS_MAX; i++)
        words[i] = *options++;
    pid_t generator = fork();
    if (generator == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO); /* The table goes to ours. */
        execv(words[0], (char *const *)words);
        _exit(1);
    }
    int status = 1;
    if (generator < 0 || waitpid(generator, &status, 0) < 0 || status != 0)
        bench_fail("the city was not generated");
}

remote *remote_start_city(const char *const *options) {
    remote *remote = prepare("city.scene.json");
    remote_make_city(remote->folder.data, options);
    double start = bench_now();
    start_server(remote);
    remote->starting_seconds = bench_now() - start;
    return remote;
}

double remote_cpu_seconds(const remote *remote) {
    clockid_t clock;
    if (clock_getcpuclockid(remote->process, &clock) != 0) bench_fail("the server has no clock");
    return bench_clock(clock);
}

uint16_t remote_port(const remote *remote) {
    return remote->port;
}

double remote_starting_seconds(const remote *remote) {
    return remote->starting_seconds;
}

static uint64_t status_bytes(const remote *remote, const char *label) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%ld/status", (long)remote->process);
    FILE *status = fopen(path, "r");
    uint64_t kibibytes = 0;
    while (status && fgets(line, sizeof line, status))
        if (strstr(line, label) == line) kibibytes = strtoull(line + strlen(label), NULL, 10);
    if (status) fclose(status);
    return kibibytes * 1024;
}

uint64_t remote_resident_bytes(const remote *remote) {
    return status_bytes(remote, "VmRSS:");
}

uint64_t remote_peak_bytes(const remote *remote) {
    return status_bytes(remote, "VmHWM:");
}

void remote_stop(remote *remote) {
    if (remote->socket) close(remote->socket);
    kill(remote->process, SIGKILL); /* Its edits are not wanted. */
    waitpid(remote->process, NULL, 0);
    fclose(remote->output);
    bench_remove_folder(remote->folder.data);
    ll_text_free(&remote->folder);
    ll_text_free(&remote->scene_path);
    ll_text_free(&remote->body);
    ll_text_free(&remote->request);
    ll_free(remote);
}

static void write_request(remote *remote, const char *method, const char *ops) {
    ll_text_truncate(&remote->body, 0);
    ll_text_printf(&remote->body, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\"", method);
    if (ops) ll_text_printf(&remote->body, ",\"params\":{\"ops\":%s}", ops);
    ll_text_char(&remote->body, '}');
    ll_text_truncate(&remote->request, 0);
    ll_text_printf(&remote->request,
                   "POST /rpc HTTP/1.1\r\nHost: 127.0.0.1:%u\r\n"
                   "Content-Type: application/json\r\n" CONTENT_LENGTH " %zu\r\n\r\n%s",
                   remote->port, remote->body.size, remote->body.data);
}

static bool is_whole(const char *reply) {
    const char *length = strstr(reply, CONTENT_LENGTH), *body = strstr(reply, "\r\n\r\n");
    return length && body && strlen(body + 4) >= strtoul(length + strlen(CONTENT_LENGTH), NULL, 10);
}

double remote_edit(remote *remote, const char *ops) {
    return remote_call(remote, "scene.edit", ops);
}

double remote_call(remote *remote, const char *method, const char *ops) {
    /* Only now, since the server closes a connection that stays idle while another one loads. */
    if (!remote->socket) remote->socket = client_connect(remote->port).socket;
    write_request(remote, method, ops);
    const ll_text *request = &remote->request;
    char reply[REPLY_BYTES_MAX];
    size_t size = 0;

    double start = bench_now();
    require(send(remote->socket, request->data, request->size, 0) == (ssize_t)request->size,
            "send");
    do {
        ssize_t got = recv(remote->socket, reply + size, sizeof reply - 1 - size, 0);
        if (got <= 0) bench_fail("the server gave no whole reply to %s", remote->body.data);
        size += (size_t)got;
        reply[size] = '\0';
    } while (!is_whole(reply));
    double seconds = bench_now() - start;

    if (!strstr(reply, "\"result\":"))
        bench_fail("%s was answered by %s", remote->body.data, reply);
    return seconds;
}
