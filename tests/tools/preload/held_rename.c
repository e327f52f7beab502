/* Holds a shard in mid-run, with its draft written and its part not yet in place, until it is killed. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((visibility("default"))) int rename(const char *from, const char *to);

int rename(const char *from, const char *to)
{
    (void)from;
    (void)to;
    const char *sign = getenv("HELD_SIGN");
    if (sign && mkdir(sign, S_IRWXU) == 0)
        pause();
    return -1;
}
