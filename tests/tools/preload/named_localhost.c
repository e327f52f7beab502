/* Slurm's daemons listen everywhere, or else at the address of the machine's name. This makes that loopback.
 */
#include <stdio.h>
#include <unistd.h>

__attribute__((visibility("default"))) int gethostname(char *name, size_t len)
{
    return snprintf(name, len, "localhost") < (int)len ? 0 : -1;
}
