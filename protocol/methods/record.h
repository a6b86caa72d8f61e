/* Telling the recorder of the inputs that do not pass through the link. */
#ifndef LL_PROTOCOL_RECORD_H
#define LL_PROTOCOL_RECORD_H

#include "protocol/state.h"

/* A call that has succeeded; its parameters are the line's members. */
void ll__record_call(const ll_call *call, ll_line_type type);
/* `tick` is the one at which the command was given. */
void ll__record_play(const ll_call *call, const char *command, uint64_t tick);
void ll__record_key(ll_service *service, const char *author, const char *key, bool down);

/* Carries out a planned rewind as the call's author, and leaves the world paused. */
bool ll__record_rewind(ll_call *call, const ll_rewind *rewind);

#endif
