#include "server/net/sign_in.h"

static void write_cookie(ll_http *http, const ll_token *token, ll_text *headers) {
    ll_text_add(headers, "Set-Cookie: ");
    ll_access_write_cookie_name(ll_http_connection(http)->site->gate, headers);
    ll_text_printf(headers, "%s; Path=/; HttpOnly; SameSite=Strict%s\r\n",
                   token ? token->cookie.text : "; Max-Age=0",
                   ll_http_visitor(http)->secure ? "; Secure" : "");
}

static void serve(ll_http *http, const ll_request *request) {
    static const char *const names[] = {"none", "read", "edit"};
    const ll_visitor *visitor = ll_http_visitor(http);
    if (request->method == HTTP_POST && visitor->rights == LL_MAY_NOTHING) {
        ll_http_refuse(http, ll_access_demand_token(request));
        return;
    }
    bool changes = visitor->token && !visitor->guest_origin && request->method != HTTP_GET;
    bool leaves = changes && request->method == HTTP_DELETE;
    ll_text headers = {0}, body = {0};
    if (changes) write_cookie(http, leaves ? NULL : visitor->token, &headers);
    ll_text_printf(&body, "{\"access\":\"%s\",\"signedIn\":%s}",
                   names[leaves ? LL_MAY_NOTHING : visitor->rights],
                   visitor->token && !leaves ? "true" : "false");
    ll_response response = {200, "application/json", headers.data, body.size};
    ll_http_respond(http, &response, body.data);
    ll_text_free(&headers);
    ll_text_free(&body);
}

const ll_route ll_sign_in_route = {.is_public = true, .serve = serve};
