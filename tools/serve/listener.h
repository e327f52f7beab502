/* Where the server listens, and the names by which it may be called. */
#ifndef SERVE_LISTENER_H
#define SERVE_LISTENER_H

#include "tools/base/text.h"
#include "worldscan.h"

#include <netinet/in.h>

typedef union ip_address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} ip_address;

/* Takes an IP address, with or without brackets, or "localhost". It never asks a name server. */
bool address_parse(const char *text, ip_address *address);

bool address_is_loopback(const ip_address *address);

/* With port 0 the system picks one. Either way `address` has it afterwards. */
ws_status listener_open(ip_address *address, uint16_t port, int *descriptor, ws_error *error);

/* What to open in a browser on this machine. */
phrase listener_url(const ip_address *address);

/* A foreign page can point a name of its own at this machine, so a Host header has to be an address that the
   server may have, or one of `names`, which commas separate and which may be NULL. Any port will do, since
   tunnels change it. */
bool host_is_allowed(const char *host, const ip_address *own, const char *names);

/* Whether an Origin header is that of a page from `host`. */
bool origin_is_own(const char *origin, const char *host);

#endif
