#include "server/net/access.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { HTTP_DEFAULT_PORT = 80 };

static bool spells(ll_span text, const char *word) {
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

static bool is_our_host(const ll_site *site, ll_span host) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        char with_port[32];
        snprintf(with_port, sizeof with_port, "%s:%u", names[i], site->port);
        if (spells(host, with_port)) return true;
        if (site->port == HTTP_DEFAULT_PORT && spells(host, names[i])) return true;
    }
    return false;
}

static bool is_our_origin(const ll_site *site, const char *origin) {
    size_t scheme = strlen("http://");
    return strncasecmp(origin, "http://", scheme) == 0 &&
           is_our_host(site, (ll_span){origin + scheme, strlen(origin) - scheme});
}

ll_refusal ll_access_check(const ll_site *site, const ll_request *request) {
    if (!is_our_host(site, request->host))
        return (ll_refusal){.status = 403,
                            .reason = "Host must be 127.0.0.1 or localhost, with this port"};
    for (const char *origin = NULL; (origin = ll_request_header(request, "Origin", origin));) {
        if (!is_our_origin(site, origin))
            return (ll_refusal){.status = 403, .reason = "this Origin is not allowed"};
    }
    return (ll_refusal){0};
}
