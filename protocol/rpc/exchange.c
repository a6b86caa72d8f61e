/* JSON-RPC 2.0. The calls of a batch run one after another, each to its end, so one that waits
 * holds back those behind it and nobody else. Only `params` is parsed into a tree. */
#include "protocol/rpc/exchange.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

#include "protocol/durability.h"
#include "protocol/methods/added.h"
#include "protocol/methods/table.h"
#include "protocol/rpc/reading.h"
#include "protocol/state.h"
#include "protocol/streams/subscription.h"
#include "world/base/error.h"

typedef enum rpc_code {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_FOUND = -32001,
    RPC_CONFLICT = -32002,
    RPC_LIMIT = -32003,
    RPC_FILE = -32004,
    RPC_READ_ONLY = -32005,
} rpc_code;

static const ll_span NULL_ID = {"null", 4};

static rpc_code code_of(const ll_error *error) {
    switch (error->code) {
    case LL_ERROR_SYNTAX: return error->file[0] ? RPC_FILE : RPC_INVALID_PARAMS;
    case LL_ERROR_INVALID: return RPC_INVALID_PARAMS;
    case LL_ERROR_NOT_FOUND: return RPC_NOT_FOUND;
    case LL_ERROR_CONFLICT: return RPC_CONFLICT;
    case LL_ERROR_LIMIT: return RPC_LIMIT;
    case LL_ERROR_FILE: return RPC_FILE;
    case LL_OK: break;
    }
    return RPC_INTERNAL_ERROR;
}

/* --- Writing responses --- */

void ll__write_place(const ll_error *error, ll_text *out) {
    if (error->file[0]) ll_write_string(ll_write_key(out, "file"), error->file);
    if (error->line) ll_write_uint(ll_write_key(out, "line"), error->line);
    if (error->column) ll_write_uint(ll_write_key(out, "column"), error->column);
}

static ll_text *begin_response(ll_exchange *exchange, const char *key) {
    ll_text *out = &exchange->reply;
    if (exchange->batch && out->size == 0) ll_write_begin_array(out);
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "jsonrpc"), "2.0");
    ll_write_raw(ll_write_key(out, "id"), exchange->id.data, exchange->id.size);
    return ll_write_key(out, key);
}

static void respond_with_error(ll_exchange *exchange, rpc_code code) {
    if (exchange->id.size == 0) return;
    const ll_error *error = &exchange->call.error;
    ll_text *out = begin_response(exchange, "error");
    ll_write_begin_object(out);
    ll_write_int(ll_write_key(out, "code"), code);
    ll_write_string(ll_write_key(out, "message"), error->message);
    bool has_path = code == RPC_INVALID_PARAMS || (code != RPC_PARSE_ERROR && error->path[0]);
    if (has_path || error->file[0] || error->line) {
        ll_write_begin_object(ll_write_key(out, "data"));
        if (has_path) ll_write_string(ll_write_key(out, "path"), error->path);
        ll__write_place(error, out);
        ll_write_end_object(out);
    }
    ll_write_end_object(out);
    ll_write_end_object(out);
}

static void respond_with_result(ll_exchange *exchange) {
    if (exchange->id.size == 0 || exchange->answered) return;
    const ll_text *result = &exchange->call.result;
    ll_write_raw(begin_response(exchange, "result"), result->data, result->size);
    ll_write_end_object(&exchange->reply);
}

static void hand_over(const ll_session *session) {
    const ll_text *reply = &session->exchange.reply;
    session->desc.send(session->desc.context, LL_MESSAGE_REPLY, ll_text_string(reply), reply->size);
}

void ll__call_answer_early(ll_call *call) {
    ll_exchange *exchange = &call->session->exchange;
    if (exchange->batch) return;
    respond_with_result(exchange);
    exchange->answered = true;
    hand_over(call->session);
}

static void send_reply(ll_session *session) {
    ll_exchange *exchange = &session->exchange;
    if (exchange->batch && exchange->reply.size) ll_write_end_array(&exchange->reply);
    exchange->busy = false;
    if (!exchange->answered) hand_over(session);
    ll__exchange_free(exchange);
    ll__subscriptions_announce(session);
}

/* --- Reading requests --- */

typedef struct envelope {
    ll_span version, method, params, id; /* Each is empty if it is absent. */
} envelope;

static bool is_one_of(ll_span value, const char *first_characters) {
    for (const char *first = first_characters; value.size && *first; first++)
        if (value.data[0] == *first) return true;
    return false;
}

/* Other members are left to extensions. But were a misspelled "params" passed over, the method
 * would run with its defaults, and `scene.save` would write to the wrong file. */
static bool check_not_meant_for_params(ll_span request, ll_error *error) {
    for (ll_json_cursor member = ll_json_enter(request); ll_json_next(&member);) {
        char key[sizeof "parameters"];
        int size = (int)member.key.size - 2;
        if (!is_one_of(member.value, "{") || size >= (int)sizeof key) continue;
        (void)snprintf(key, sizeof key, "%.*s", size, member.key.data + 1);
        ll_suggestion suggestion = {.given = key};
        ll_suggestion_offer(&suggestion, "params");
        if (suggestion.best || strcasecmp(key, "parameters") == 0)
            return ll_fail(error, LL_ERROR_INVALID, "unknown key \"%s\"; did you mean \"params\"?",
                           key);
    }
    return true;
}

static bool read_envelope(ll_span request, envelope *parts, ll_error *error) {
    if (!is_one_of(request, "{"))
        return ll_fail(error, LL_ERROR_INVALID, "a request must be an object");
    for (ll_json_cursor member = ll_json_enter(request); ll_json_next(&member);) {
        if (ll_json_key_is(&member, "jsonrpc")) parts->version = member.value;
        if (ll_json_key_is(&member, "method")) parts->method = member.value;
        if (ll_json_key_is(&member, "params")) parts->params = member.value;
        if (ll_json_key_is(&member, "id")) parts->id = member.value;
    }
    if (is_one_of(parts->id, "{[tf")) {
        parts->id = NULL_ID;
        return ll_fail(error, LL_ERROR_INVALID, "\"id\" must be a string, a number or null");
    }
    /* A string is compared as a key would be, escapes and all. */
    if (!is_one_of(parts->version, "\"") ||
        !ll_json_key_is(&(ll_json_cursor){.key = parts->version}, "2.0"))
        return ll_fail(error, LL_ERROR_INVALID, "\"jsonrpc\" must be \"2.0\"");
    if (!is_one_of(parts->method, "\""))
        return ll_fail(error, LL_ERROR_INVALID, "\"method\" must be a string");
    /* Many clients send null for no parameters. */
    if (is_one_of(parts->params, "n")) parts->params = (ll_span){0};
    if (parts->params.size == 0) return check_not_meant_for_params(request, error);
    return is_one_of(parts->params, "{[") ||
           ll_fail(error, LL_ERROR_INVALID, "\"params\" must be an object");
}

/* --- Running calls --- */

static void end_call(ll_call *call) {
    if (call->held) call->release(call->held);
    call->held = NULL;
    cJSON_Delete(call->params);
    call->params = NULL;
    call->resume = NULL;
    ll_text_free(&call->result);
}

/* Takes what a method returned, and responds unless it is waiting. */
static void conclude(ll_exchange *exchange, bool succeeded) {
    ll_call *call = &exchange->call;
    if (succeeded && call->resume) return;
    if (succeeded) {
        respond_with_result(exchange);
    } else {
        respond_with_error(exchange, code_of(&call->error));
    }
    end_call(call);
}

/* It is either the table's `method`, or one that a module `added`. */
static bool run_method(ll_exchange *exchange, const ll_method *method, const ll_method_desc *added,
                       ll_span params) {
    ll_call *call = &exchange->call;
    if (exchange->reply.size > LL_BATCH_REPLY_BYTES_MAX)
        return ll_fail(&call->error, LL_ERROR_LIMIT, "the batch's reply is over %d MiB already",
                       LL_BATCH_REPLY_BYTES_MAX >> 20);
    if (params.size) call->params = ll_json_parse_valid(params, LL_JSON_LONG_LITERALS);
    if (added) return ll__added_run(call, added);
    return ll__params_check(call->params, method->params, &call->error) &&
           ll__playback_allows(call->service, method->name, call->params, &call->error) &&
           ll__call_run(call, method->run);
}

static bool may_call(const ll_session *session, const ll_method *method,
                     const ll_method_desc *added, ll_error *error) {
    return !session->desc.read_only ||
           (added ? added->read_only : ll__method_only_reads(method->name)) ||
           ll_fail(error, LL_ERROR_CONFLICT,
                   "this token is read-only, and %s needs the one for editing",
                   added ? added->name : method->name);
}

static void begin_call(ll_session *session, ll_span request) {
    ll_exchange *exchange = &session->exchange;
    ll_call *call = &exchange->call;
    *call = (ll_call){.service = session->service, .session = session};
    envelope parts = {0};
    bool valid = read_envelope(request, &parts, &call->error);
    exchange->id = valid || parts.id.size ? parts.id : NULL_ID;
    if (!valid) {
        respond_with_error(exchange, RPC_INVALID_REQUEST);
        return;
    }
    cJSON *name = ll_json_parse_valid(parts.method, LL_JSON_LONG_LITERALS);
    const ll_registry *registry = ll_link_registry(session->service->link);
    const ll_method_desc *added = ll_registry_find_method(registry, name->valuestring);
    const ll_method *method =
        added ? NULL : ll__method_require(registry, name->valuestring, &call->error);
    cJSON_Delete(name);
    if (!method && !added) {
        respond_with_error(exchange, RPC_NO_METHOD);
    } else if (!may_call(session, method, added, &call->error)) {
        respond_with_error(exchange, RPC_READ_ONLY);
    } else {
        conclude(exchange, run_method(exchange, method, added, parts.params));
    }
}

/* Runs what is left of a batch until a call waits or the slice is used up; replies at the end. */
static void proceed(ll_session *session) {
    ll_exchange *exchange = &session->exchange;
    ll_service *service = session->service;
    uint64_t until = exchange->batch ? ll__service_slice_end(service, ll__service_now(service)) : 0;
    while (!exchange->call.resume) {
        if (exchange->batch && ll__service_now(service) >= until) {
            service->stirred = true;
            return;
        }
        if (!exchange->batch || !ll_json_next(&exchange->cursor)) {
            send_reply(session);
            return;
        }
        begin_call(session, exchange->cursor.value);
        service->stirred = true;
    }
}

void ll__exchange_resume(ll_session *session) {
    ll_exchange *exchange = &session->exchange;
    if (!exchange->busy) return;
    ll_method_fn *resume = exchange->call.resume;
    if (resume) {
        exchange->call.resume = NULL;
        conclude(exchange, ll__call_run(&exchange->call, resume));
    }
    proceed(session);
}

/* Whether the message as a whole can be taken; if not, the error and its code. */
static bool admit(ll_span text, ll_error *error, rpc_code *code) {
    *code = RPC_LIMIT;
    if (text.size > LL_REQUEST_BYTES_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a request may be at most %zu MiB",
                       LL_REQUEST_BYTES_MAX >> 20);
    *code = RPC_PARSE_ERROR;
    if (!ll_json_validate(text, error)) return false;

    ll_span root = ll_json_root(text);
    if (!is_one_of(root, "[")) return true;
    size_t calls = 0;
    for (ll_json_cursor item = ll_json_enter(root); ll_json_next(&item);)
        calls++;
    *code = calls ? RPC_LIMIT : RPC_INVALID_REQUEST;
    if (calls == 0) return ll_fail(error, LL_ERROR_INVALID, "a batch must not be empty");
    return calls <= LL_BATCH_CALLS_MAX ||
           ll_fail(error, LL_ERROR_LIMIT, "a batch may have at most %d calls", LL_BATCH_CALLS_MAX);
}

void ll_session_receive(ll_session *session, const char *data, size_t size) {
    ll_exchange *exchange = &session->exchange;
    assert(!exchange->busy);
    exchange->busy = true;
    exchange->batch = exchange->answered = false;
    rpc_code code;
    if (!admit((ll_span){size ? data : "", size}, &exchange->call.error, &code)) {
        exchange->id = NULL_ID;
        respond_with_error(exchange, code);
        send_reply(session);
        return;
    }
    ll_text_append(&exchange->message, data, size);
    ll_span root = ll_json_root((ll_span){exchange->message.data, size});
    exchange->batch = is_one_of(root, "[");
    if (exchange->batch) {
        exchange->cursor = ll_json_enter(root);
    } else {
        begin_call(session, root);
    }
    proceed(session);
}

void ll__exchange_free(ll_exchange *exchange) {
    end_call(&exchange->call);
    ll_text_free(&exchange->message);
    ll_text_free(&exchange->reply);
}
