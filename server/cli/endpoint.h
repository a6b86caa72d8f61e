/* The server that a command talks to, and how it proves who it is and knows who that is. */
#ifndef LL_SERVER_CLI_ENDPOINT_H
#define LL_SERVER_CLI_ENDPOINT_H

#include "server/cli/command.h"
#include "server/cli/tokens.h"
#include "server/net/tls.h"

#define LL_URL_DEFAULT "http://127.0.0.1:7420/"
#define LL_ENDPOINT_FLAGS                                                                        \
    {.name = "--url",                                                                            \
     .value = "URL",                                                                             \
     .help = "The server or its link (default: " LL_URL_DEFAULT ")"},                            \
        {.name = "--token-file",                                                                 \
         .value = "FILE",                                                                        \
         .help = "The token (default: $" LL_TOKEN_VARIABLE ")"},                                 \
        {.name = "--fingerprint",                                                                \
         .value = "HEX",                                                                         \
         .help = "Trust the certificate that has this SHA-256"},                                 \
    {                                                                                            \
        .name = "--ca", .value = "FILE", .help = "Trust this certificate, or what it has signed" \
    }

typedef struct ll_endpoint {
    ll_host_name host;
    uint16_t port;
    ll_text authority; /* "localhost:7420" */
    ll_token_text token;
    ll_tls *tls; /* NULL for plain text. */
} ll_endpoint;

/* From LL_ENDPOINT_FLAGS. Unless it succeeds it has complained, and there is nothing to close. */
ll_exit ll_endpoint_open(ll_endpoint *endpoint, const ll_arguments *arguments);
void ll_endpoint_close(ll_endpoint *endpoint);

#endif
