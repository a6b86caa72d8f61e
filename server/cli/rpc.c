#include "server/cli/rpc.h"

#include <string.h>

#include "protocol/service.h"
#include "server/cli/terminal.h"
#include "world/base/json_write.h"

static bool read_standard_input(ll_text *text) {
    char buffer[64 * 1024];
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, stdin));) {
        ll_text_append(text, buffer, count);
        if (text->size > LL_REQUEST_BYTES_MAX)
            return ll_complain("PARAMS is larger than %zu MiB", LL_REQUEST_BYTES_MAX >> 20);
    }
    return !ferror(stdin) || ll_complain("cannot read PARAMS from standard input");
}

static bool check_params(ll_span params) {
    ll_error error;
    if (!ll_json_validate(params, &error))
        return ll_complain("PARAMS is not JSON: line %u, column %u: %s", error.line, error.column,
                           error.message);
    return ll_json_root(params).data[0] == '{' ||
           ll_complain("PARAMS must be a JSON object, such as '{\"id\": \"ship\"}'");
}

cJSON *ll_rpc_read_params(const char *operand) {
    ll_text text = {0};
    bool is_piped = operand && strcmp(operand, "-") == 0;
    if (!is_piped) ll_text_add(&text, operand ? operand : "{}");
    bool read = !is_piped || read_standard_input(&text);
    ll_span span = {ll_text_string(&text), text.size};
    cJSON *params =
        read && check_params(span) ? ll_json_parse_valid(span, LL_JSON_ALL_LITERALS) : NULL;
    ll_text_free(&text);
    return params;
}

void ll_rpc_write_request(ll_text *request, const char *method, const cJSON *params) {
    ll_write_begin_object(request);
    ll_write_string(ll_write_key(request, "jsonrpc"), "2.0");
    ll_write_int(ll_write_key(request, "id"), 1);
    ll_write_string(ll_write_key(request, "method"), method);
    ll_write_json(ll_write_key(request, "params"), params);
    ll_write_end_object(request);
}

static double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(ll_json_member(object, key));
}

void ll_rpc_print_failure(const cJSON *failure) {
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
