/* Tokens come from files or the environment, never from a flag's value, which every user of the
 * machine can see. */
#ifndef LL_SERVER_CLI_TOKENS_H
#define LL_SERVER_CLI_TOKENS_H

#include "server/net/token.h"

#define LL_TOKEN_VARIABLE "LIVELINK_TOKEN"
#define LL_READ_TOKEN_VARIABLE "LIVELINK_READ_TOKEN"

typedef struct ll_token_text {
    char text[LL_TOKEN_BYTES_MAX + 1]; /* Empty for none. */
} ll_token_text;

/* From `file`, or if that is NULL from the variable, which may be unset or empty. */
bool ll_token_read(const char *file, const char *variable, ll_token_text *token, ll_error *error);

#endif
