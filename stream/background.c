#include "stream/background.h"

#include <sched.h>

void ws__run_in_background(void)
{
#ifdef SCHED_BATCH
    /* On Linux this is the calling thread's own setting. A batch thread that wakes does not take the
       processor from the one that woke it, which would otherwise stall the loop for a whole time slice. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
#endif
}
