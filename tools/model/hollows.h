/* Which gaps between the spans of a column lie in sealed air. The library's results name cavities, but not
   their voxels. */
#ifndef MODEL_HOLLOWS_H
#define MODEL_HOLLOWS_H

#include "tools/model/block.h"

typedef struct hollows hollows;

/* Reads a block for the survey, and may stop it. */
typedef ws_status (*block_source)(void *context, block_corner corner, const block **read);

/* Follows the air of these blocks as far as it takes to know whether it is sealed. Close it on failure too.
 */
ws_status hollows_survey(const block_corner *corners, size_t count, block_source source, void *context,
                         hollows **surveyed, ws_error *error);

/* For each slab of one of those blocks, the volume of the cavity that lies on it, or 0. Valid until the next
   call; NULL if memory runs out. */
const uint64_t *hollows_in(hollows *air, const block *read);

/* NULL is ignored. */
void hollows_close(hollows *air);

#endif
