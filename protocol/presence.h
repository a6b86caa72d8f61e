/* Who is connected, and what each has selected. It is no part of the scene: nothing here is saved,
 * recorded or undone, and a person is gone with their connection. */
#ifndef LL_PROTOCOL_PRESENCE_H
#define LL_PROTOCOL_PRESENCE_H

#include "protocol/service.h"

enum {
    LL_PRESENCE_NAME_BYTES_MAX = 128,
    LL_PRESENCE_SELECTION_MAX = 256,
    LL_PRESENCE_BYTES_MAX = 32 << 10, /* Of one person, as JSON. */
};

/* A session's. Zeroed, it has not shown itself. */
typedef struct ll_presence {
    uint64_t person;
    ll_text json;
} ll_presence;

/* The service's running totals. */
typedef struct ll_presence_totals {
    uint64_t people, changes;
} ll_presence_totals;

/* Takes `author`, `name` and `selection` from checked parameters, in place of what it showed. */
bool ll__presence_set(ll_session *session, const cJSON *params, ll_error *error);
void ll__presence_end(ll_session *session);
void ll__presence_write(const ll_service *service, ll_text *out); /* An array. */

#endif
