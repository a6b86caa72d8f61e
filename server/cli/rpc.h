/* What the commands that talk to a running server share. */
#ifndef LL_SERVER_CLI_RPC_H
#define LL_SERVER_CLI_RPC_H

#include "server/cli/client.h"
#include "server/cli/command.h"
#include "world/base/json.h"

/* Reads PARAMS: a JSON object, "-" for one on stdin, or NULL for none. On failure it complains, and
 * returns NULL. */
cJSON *ll_rpc_read_params(const char *operand);
void ll_rpc_write_request(ll_text *request, const char *method, const cJSON *params);
/* Prints a reply's `error` on stderr. */
void ll_rpc_print_failure(const cJSON *failure);

#endif
