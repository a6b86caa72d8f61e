/* Where a server listens, and the names by which clients may know it. */
#ifndef LL_SERVER_NET_ADDRESS_H
#define LL_SERVER_NET_ADDRESS_H

#include <netinet/in.h>

#include "world/base/text.h"
#include "world/base/vec.h"

#define LL_HOST_DEFAULT "127.0.0.1"

/* A DNS name or an IP address, in lower case and without brackets. */
typedef struct ll_host_name {
    char text[256];
} ll_host_name;

typedef LL_VEC(ll_host_name) ll_host_names;

typedef union ll_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} ll_address;

/* Splits "name", "name:80" or "[::1]:80". *port is 0 if there is none. */
bool ll_authority_split(const char *text, size_t size, ll_host_name *name, uint16_t *port);
void ll_authority_write(const ll_host_name *name, uint16_t port, ll_text *out);
/* As a user would type one: without a port, and an IPv6 address with or without brackets. */
bool ll_host_name_read(const char *typed, ll_host_name *name);
/* Returns an IP address's size, which is 4 or 16; or 0 for a DNS name. */
size_t ll_host_name_bytes(const ll_host_name *name, unsigned char bytes[16]);
bool ll_host_names_hold(const ll_host_names *names, const ll_host_name *name);
void ll_host_names_add(ll_host_names *names, const ll_host_name *name); /* Unless it is there. */

bool ll_address_find(ll_address *address, const ll_host_name *name, uint16_t port, ll_error *error);
bool ll_address_is_loopback(const ll_address *address);
uint16_t ll_address_port(const ll_address *address);
/* Adds this machine's names for an address that `given` led to. The first is the one to print. */
void ll_address_names(const ll_address *address, const ll_host_name *given, ll_host_names *names);

#endif
