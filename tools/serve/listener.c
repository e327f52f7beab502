#include "tools/serve/listener.h"

#include "tools/base/failure.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LONGEST_NAME = 255,
    LOOPBACK_NETWORK = 127
};

static bool is_six(const ip_address *address)
{
    return address->any.sa_family == AF_INET6;
}

bool address_parse(const char *text, ip_address *address)
{
    size_t length = strlen(text);
    bool bracketed = text[0] == '[' && text[length - 1] == ']';
    phrase bare = bracketed ? phrase_of("%.*s", (int)length - 2, text + 1) : phrase_of("%s", text);
    *address = (ip_address){.six = {.sin6_family = AF_INET6}};
    if (inet_pton(AF_INET6, bare.text, &address->six.sin6_addr) == 1)
        return true;
    address->four = (struct sockaddr_in){.sin_family = AF_INET};
    return inet_pton(AF_INET, strcasecmp(text, "localhost") ? text : "127.0.0.1", &address->four.sin_addr) ==
           1;
}

bool address_is_loopback(const ip_address *address)
{
    if (is_six(address))
        return memcmp(address->six.sin6_addr.s6_addr, in6addr_loopback.s6_addr, sizeof in6addr_loopback) == 0;
    return ntohl(address->four.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
}

static phrase address_text(const ip_address *address)
{
    char text[INET6_ADDRSTRLEN] = "";
    if (is_six(address)) {
        inet_ntop(AF_INET6, &address->six.sin6_addr, text, sizeof text);
        return phrase_of("[%s]", text);
    }
    inet_ntop(AF_INET, &address->four.sin_addr, text, sizeof text);
    return phrase_of("%s", text);
}

static const char *remedy_for(int cause)
{
    if (cause == EADDRINUSE)
        return "the port is in use; choose another with --port N, or any free one with --port 0";
    if (cause == EACCES)
        return "the port is reserved; choose one from 1024 up with --port N";
    if (cause == EADDRNOTAVAIL || cause == EAFNOSUPPORT)
        return "this machine does not have that address; choose another with --host";
    return strerror(cause);
}

ws_status listener_open(ip_address *address, uint16_t port, int *descriptor, ws_error *error)
{
    *(is_six(address) ? &address->six.sin6_port : &address->four.sin_port) = htons(port);
    socklen_t size = is_six(address) ? sizeof address->six : sizeof address->four;
    int made = socket(address->any.sa_family, SOCK_STREAM, 0);
    /* SO_REUSEADDR lets a restart have the port at once; a port that another listens on is still refused. */
    if (made >= 0 && setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        fcntl(made, F_SETFL, O_NONBLOCK) == 0 && bind(made, &address->any, size) == 0 &&
        listen(made, SOMAXCONN) == 0 && getsockname(made, &address->any, &size) == 0) {
        *descriptor = made;
        return WS_OK;
    }
    int cause = errno;
    if (made >= 0)
        close(made);
    return fail(error, WS_BAD_INPUT, "cannot listen on %s:%u: %s", address_text(address).text, (unsigned)port,
                remedy_for(cause));
}

phrase listener_url(const ip_address *address)
{
    phrase name = address_text(address);
    bool everywhere = strcmp(name.text, "0.0.0.0") == 0 || strcmp(name.text, "[::]") == 0;
    return phrase_of("http://%s:%u/", everywhere ? "localhost" : name.text,
                     (unsigned)ntohs(is_six(address) ? address->six.sin6_port : address->four.sin_port));
}

static bool is_listed(const char *name, const char *names)
{
    while (names && *names) {
        size_t length = strcspn(names, ",");
        if (length == strlen(name) && strncasecmp(name, names, length) == 0)
            return true;
        names += length + (names[length] == ',');
    }
    return false;
}

bool host_is_allowed(const char *host, const ip_address *own, const char *names)
{
    const char *bracket = host[0] == '[' ? strchr(host, ']') : NULL;
    size_t length = bracket ? (size_t)(bracket - host) + 1 : strcspn(host, ":");
    const char *port = host + length;
    if (length == 0 || length > LONGEST_NAME ||
        (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")])))
        return false;
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, host);
    ip_address called;
    return is_listed(name, names) ||
           (address_parse(name, &called) && (address_is_loopback(&called) || !address_is_loopback(own)));
}

bool origin_is_own(const char *origin, const char *host)
{
    const char *scheme_end = strstr(origin, "://");
    return scheme_end && strcasecmp(scheme_end + 3, host) == 0;
}
