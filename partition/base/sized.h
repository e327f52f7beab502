/* Structs that start with their size, which is that of the header that the caller was built with. */
#ifndef WS_BASE_SIZED_H
#define WS_BASE_SIZED_H

#include "worldscan.h"

/* Copies a caller's struct, which may be older and shorter, over the defaults in `own`. NULL keeps them. */
ws_status ws__take_struct(void *own, size_t own_size, const void *given, const char *type, ws_error *error);
#define WS_TAKE(type, own, given, error) ws__take_struct(own, sizeof(type), given, #type, error)

/* Copies `own` to a caller's struct, as far as that goes, but for its size. NULL is ignored. */
void ws__give_struct(void *given, const void *own, size_t own_size);

#endif
