/* One call of a method, as the method sees it. */
#ifndef LL_PROTOCOL_CALL_H
#define LL_PROTOCOL_CALL_H

#include "protocol/rpc/shape.h"
#include "protocol/service.h"

typedef struct ll_call ll_call;

/* Writes one JSON value to `result`, or fills `error` and returns false. */
typedef bool ll_method_fn(ll_call *call);

struct ll_call {
    ll_service *service;
    ll_session *session;
    cJSON *params; /* Checked against the method's shapes. May be NULL. */
    ll_text result;
    ll_error error; /* Its path leads from `params`. */
    ll_method_fn *resume;
    /* For a method that waits: how far it has come, and a counter as it stood at the start. */
    uint64_t progress, began;
    void *held; /* Whatever else it keeps, which `release` frees when the call ends. */
    void (*release)(void *held);
    uint64_t journaled; /* The journal's position after the last record that it wrote, or 0. */
};

typedef struct ll_method {
    const char *name, *summary;
    const ll_shape *params; /* Ended by a zeroed one; NULL if it takes none. */
    const ll_shape *result;
    ll_method_fn *run;
} ll_method;

/* Puts the reply off, and has `resume` called on the next ll_service_advance. It may wait again;
 * if the session closes first, it is never called. Returns true. */
static inline bool ll__call_wait(ll_call *call, ll_method_fn *resume) {
    call->resume = resume;
    return true;
}

static inline const char *ll__param_text(const ll_call *call, const char *name) {
    return ll_json_text(call->params, name);
}

static inline bool ll__param_flag(const ll_call *call, const char *name) {
    return cJSON_IsTrue(ll_json_member(call->params, name));
}

static inline double ll__param_number(const ll_call *call, const char *name, double fallback) {
    const cJSON *value = ll_json_member(call->params, name);
    return value ? value->valuedouble : fallback;
}

static inline uint64_t ll__param_count(const ll_call *call, const char *name, uint64_t fallback) {
    const cJSON *value = ll_json_member(call->params, name);
    return value ? (uint64_t)value->valuedouble : fallback;
}

#endif
