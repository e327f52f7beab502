/* Which boxes of two sets meet, in O(n log n) however many pairs do. */
#ifndef WS_OVERLAP_H
#define WS_OVERLAP_H

#include "stream/gate/baseline.h"

typedef WS_LIST(const ws_entry *) ws_entry_list;

/* For each of `asked`, the size of all the `others` whose bounds meet its own, or UINT64_MAX if they are
   more. The result is in `arena`; NULL if memory runs out. */
const uint64_t *ws__overlapping_sizes(const ws_entry_list *asked, const ws_entry_list *others,
                                      ws_arena *arena);

/* Visits each pair whose bounds meet, at a cost that follows the pairs that share a row. False if memory runs
 * out. */
bool ws__visit_overlaps(const ws_entry_list *asked, const ws_entry_list *others, ws_arena *arena,
                        void (*visit)(void *context, const ws_entry *asked, const ws_entry *other),
                        void *context);

#endif
