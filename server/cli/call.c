#include "server/cli/rpc.h"
#include "server/cli/terminal.h"
#include "world/base/json_write.h"

static void print_result(const cJSON *result) {
    ll_text text = {0};
    ll_write_json(&text, result);
    puts(text.data);
    ll_text_free(&text);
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
        ll_rpc_print_failure(failure);
    else
        ll_complain("the reply has neither a result nor an error");
    cJSON_Delete(reply);
    return succeeded;
}

static ll_exit run(const ll_arguments *arguments) {
    ll_endpoint endpoint;
    ll_error error;
    ll_exit status = ll_endpoint_open(&endpoint, arguments);
    if (status != LL_EXIT_SUCCESS) return status;

    ll_text request = {0}, reply = {0};
    cJSON *params = ll_rpc_read_params(arguments->operands[1]);
    bool done = params != NULL;
    if (done) ll_rpc_write_request(&request, arguments->operands[0], params);
    cJSON_Delete(params);
    if (done && !ll_endpoint_post(&endpoint, &request, &reply, &error))
        done = ll_complain("%s", error.message);
    done = done && print_reply((ll_span){ll_text_string(&reply), reply.size});
    ll_text_free(&request);
    ll_text_free(&reply);
    ll_endpoint_close(&endpoint);
    return done ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_call_command = {
    .name = "call",
    .summary = "Send one request to a running server, and print the result",
    .details = "PARAMS is a JSON object, or - to read one from standard input.\n"
               "The method rpc.discover describes all the others.\n\n"
               "  livelink call world.get '{\"entity\": \"ship\"}'",
    .operands = {"METHOD", "[PARAMS]"},
    .flags = {LL_ENDPOINT_FLAGS},
    .run = run,
};
