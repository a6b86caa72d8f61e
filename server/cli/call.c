#include <string.h>

#include "protocol/service.h"
#include "server/cli/client.h"
#include "server/cli/command.h"
#include "server/cli/terminal.h"
#include "world/base/json_write.h"

#define URL_DEFAULT "http://127.0.0.1:7420/"

static ll_span span_of(const ll_text *text) {
    return (ll_span){ll_text_string(text), text->size};
}

static bool read_standard_input(ll_text *text) {
    char buffer[64 * 1024];
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, stdin));) {
        ll_text_append(text, buffer, count);
        if (text->size > LL_REQUEST_BYTES_MAX)
            return ll_complain("PARAMS is larger than %zu MiB", LL_REQUEST_BYTES_MAX >> 20);
    }
    return !ferror(stdin) || ll_complain("cannot read PARAMS from standard input");
}

static bool write_params(ll_text *request, ll_span params) {
    ll_error error;
    if (!ll_json_validate(params, &error))
        return ll_complain("PARAMS is not JSON: line %u, column %u: %s", error.line, error.column,
                           error.message);
    ll_span value = ll_json_root(params);
    if (value.data[0] != '{')
        return ll_complain("PARAMS must be a JSON object, such as '{\"id\": \"ship\"}'");
    ll_write_raw(ll_write_key(request, "params"), value.data, value.size);
    return true;
}

static bool write_request(ll_text *request, const char *method, const char *params) {
    ll_write_begin_object(request);
    ll_write_string(ll_write_key(request, "jsonrpc"), "2.0");
    ll_write_int(ll_write_key(request, "id"), 1);
    ll_write_string(ll_write_key(request, "method"), method);
    bool written = true;
    if (params && strcmp(params, "-") == 0) {
        ll_text input = {0};
        written = read_standard_input(&input) && write_params(request, span_of(&input));
        ll_text_free(&input);
    } else if (params) {
        written = write_params(request, (ll_span){params, strlen(params)});
    }
    ll_write_end_object(request);
    return written;
}

static void print_result(const cJSON *result) {
    ll_text text = {0};
    ll_write_json(&text, result);
    puts(text.data);
    ll_text_free(&text);
}

static double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(ll_json_member(object, key));
}

static void print_failure(const cJSON *failure) {
    const cJSON *data = ll_json_member(failure, "data");
    const char *message = ll_json_text(failure, "message");
    const char *path = ll_json_text(data, "path");
    const char *file = ll_json_text(data, "file");
    ll_text place = {0};
    if (path && *path) ll_text_printf(&place, " at %s", path);
    if (file && ll_json_member(data, "line"))
        ll_text_printf(&place, ": %s:%.0f:%.0f", file, number_in(data, "line"),
                       number_in(data, "column"));
    ll_complain("error %.0f%s: %s", number_in(failure, "code"), ll_text_string(&place),
                message ? message : "");
    ll_text_free(&place);
}

static bool print_reply(ll_span text) {
    ll_error error;
    if (!ll_json_validate(text, &error))
        return ll_complain("the reply is not JSON: %s", error.message);
    cJSON *reply = ll_json_parse_valid(text, LL_JSON_ALL_LITERALS);
    const cJSON *result = ll_json_member(reply, "result");
    const cJSON *failure = ll_json_member(reply, "error");
    bool succeeded = result != NULL;
    if (result)
        print_result(result);
    else if (failure)
        print_failure(failure);
    else
        ll_complain("the reply has neither a result nor an error");
    cJSON_Delete(reply);
    return succeeded;
}

static ll_exit run(const ll_arguments *arguments) {
    const char *url = ll_argument(arguments, "--url");
    ll_endpoint endpoint;
    ll_error error;
    if (!ll_endpoint_parse(&endpoint, url ? url : URL_DEFAULT, &error))
        return ll_command_misused(arguments->command, &error);

    ll_text request = {0}, reply = {0};
    bool done = write_request(&request, arguments->operands[0], arguments->operands[1]);
    if (done && !ll_endpoint_post(&endpoint, &request, &reply, &error))
        done = ll_complain("%s", error.message);
    done = done && print_reply(span_of(&reply));
    ll_text_free(&request);
    ll_text_free(&reply);
    return done ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_call_command = {
    .name = "call",
    .summary = "Send one request to a running server, and print the result",
    .details = "PARAMS is a JSON object, or - to read one from standard input.\n"
               "The method rpc.discover describes all the others.\n\n"
               "  livelink call world.get '{\"entity\": \"ship\"}'",
    .operands = {"METHOD", "[PARAMS]"},
    .flags = {{.name = "--url", .value = "URL", .help = "The server (default: " URL_DEFAULT ")"}},
    .run = run,
};
