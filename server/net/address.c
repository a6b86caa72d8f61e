#include "server/net/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>

#include "world/base/utf8.h"

/* --- Names --- */

static bool copy_name(ll_host_name *name, const char *text, size_t size, const char *characters) {
    if (size == 0 || size >= sizeof name->text) return false;
    for (size_t i = 0; i < size; i++)
        name->text[i] = ll_ascii_lower(text[i]);
    name->text[size] = '\0';
    return strspn(name->text, characters) == size;
}

static bool copy_dns_name(ll_host_name *name, const char *text, size_t size) {
    return copy_name(name, text, size, "0123456789abcdefghijklmnopqrstuvwxyz.-_");
}

/* An address has many spellings, so it is given the usual one. */
static bool copy_ipv6(ll_host_name *name, const char *text, size_t size) {
    struct in6_addr bytes;
    return copy_name(name, text, size, "0123456789abcdef:.") &&
           inet_pton(AF_INET6, name->text, &bytes) == 1 &&
           inet_ntop(AF_INET6, &bytes, name->text, sizeof name->text);
}

static bool read_port(const char *at, const char *end, uint16_t *port) {
    uint32_t number = 0;
    for (; at < end && *at >= '0' && *at <= '9' && number <= UINT16_MAX; at++)
        number = number * 10 + (uint32_t)(*at - '0');
    *port = (uint16_t)number;
    return at == end && number > 0 && number <= UINT16_MAX;
}

bool ll_authority_split(const char *text, size_t size, ll_host_name *name, uint16_t *port) {
    const char *end = text + size, *rest;
    *port = 0;
    if (size > 0 && text[0] == '[') {
        rest = memchr(text, ']', size);
        if (!rest || !copy_ipv6(name, text + 1, (size_t)(rest - text - 1))) return false;
        rest++;
    } else {
        rest = memchr(text, ':', size);
        if (!rest) rest = end;
        if (!copy_dns_name(name, text, (size_t)(rest - text))) return false;
    }
    return rest == end || (*rest == ':' && read_port(rest + 1, end, port));
}

void ll_authority_write(const ll_host_name *name, uint16_t port, ll_text *out) {
    ll_text_printf(out, strchr(name->text, ':') ? "[%s]:%u" : "%s:%u", name->text, port);
}

bool ll_host_name_read(const char *typed, ll_host_name *name) {
    uint16_t port;
    return copy_ipv6(name, typed, strlen(typed)) ||
           (ll_authority_split(typed, strlen(typed), name, &port) && !port);
}

size_t ll_host_name_bytes(const ll_host_name *name, unsigned char bytes[16]) {
    if (inet_pton(AF_INET, name->text, bytes) == 1) return 4;
    return inet_pton(AF_INET6, name->text, bytes) == 1 ? 16 : 0;
}

bool ll_host_names_hold(const ll_host_names *names, const ll_host_name *name) {
    LL_VEC_EACH (const ll_host_name, each, names)
        if (strcmp(each->text, name->text) == 0) return true;
    return false;
}

void ll_host_names_add(ll_host_names *names, const ll_host_name *name) {
    if (!ll_host_names_hold(names, name)) ll_vec_push(names, *name);
}

/* --- Addresses --- */

bool ll_address_find(ll_address *address, const ll_host_name *name, uint16_t port,
                     ll_error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%u", port);
    int status = getaddrinfo(name->text, service, &hints, &found);
    if (status)
        return ll_fail(error, LL_ERROR_FILE, "cannot find the address of %s: %s", name->text,
                       gai_strerror(status));
    /* Of a name that has both kinds, every client can reach the IPv4 address. */
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *each = found->ai_next; each; each = each->ai_next)
        if (each->ai_family == AF_INET && chosen->ai_family != AF_INET) chosen = each;
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static bool is_ipv4(const ll_address *address) {
    return address->any.sa_family == AF_INET;
}

bool ll_address_is_loopback(const ll_address *address) {
    return is_ipv4(address) ? ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                            : IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

static bool is_wildcard(const ll_address *address) {
    return is_ipv4(address) ? address->v4.sin_addr.s_addr == INADDR_ANY
                            : IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr);
}

uint16_t ll_address_port(const ll_address *address) {
    return ntohs(is_ipv4(address) ? address->v4.sin_port : address->v6.sin6_port);
}

static void add_text(ll_host_names *names, const char *text) {
    ll_host_name name;
    if (ll_host_name_read(text, &name)) ll_host_names_add(names, &name);
}

static void add_address(ll_host_names *names, const struct sockaddr *address) {
    char text[INET6_ADDRSTRLEN];
    if (uv_ip_name(address, text, sizeof text) == 0) add_text(names, text);
}

static void add_interfaces(ll_host_names *names, int family) {
    uv_interface_address_t *interfaces;
    int count;
    if (uv_interface_addresses(&interfaces, &count) != 0) return;
    for (const uv_interface_address_t *each = interfaces; each < interfaces + count; each++) {
        const struct sockaddr *address = (const struct sockaddr *)&each->address;
        if (!each->is_internal && address->sa_family == family) add_address(names, address);
    }
    uv_free_interface_addresses(interfaces, count);
}

static void add_machine_name(ll_host_names *names) {
    char name[UV_MAXHOSTNAMESIZE + sizeof ".local"] = "";
    if (gethostname(name, UV_MAXHOSTNAMESIZE - 1) != 0) return;
    add_text(names, name);
    memcpy(name + strcspn(name, "."), ".local", sizeof ".local");
    add_text(names, name);
}

void ll_address_names(const ll_address *address, const ll_host_name *given, ll_host_names *names) {
    if (is_wildcard(address)) {
        add_interfaces(names, AF_INET);
        if (!is_ipv4(address)) add_interfaces(names, AF_INET6);
    } else {
        ll_host_names_add(names, given);
        add_address(names, &address->any);
    }
    add_text(names, LL_HOST_DEFAULT);
    add_text(names, "localhost");
    if (!is_ipv4(address)) add_text(names, "::1");
    if (!ll_address_is_loopback(address)) add_machine_name(names);
}
