/* The keys that each client holds down, so that none sticks when a client goes. */
#ifndef LL_PROTOCOL_KEYS_H
#define LL_PROTOCOL_KEYS_H

#include "protocol/service.h"

typedef struct ll_held_keys {
    const ll_string *names[LL_KEYS_HELD_MAX]; /* In the world's pool. */
    uint32_t count;
} ll_held_keys;

/* `session` is NULL for the game's own keys. */
bool ll__keys_input(ll_service *service, ll_session *session, const char *key, bool down,
                    ll_error *error);
/* Lets go of the keys that this session alone holds. */
void ll__keys_release(ll_session *session);
/* For when the world forgets its keys. */
void ll__keys_forget(ll_service *service);

#endif
