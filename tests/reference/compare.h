/* Holding the library against the naive audit. */
#ifndef REF_COMPARE_H
#define REF_COMPARE_H

#include "tests/reference/audit.h"

/* Fails the test, with `label` and the first difference, unless a snapshot of the world gives just what the
   audit does: figures, findings, problem cells and tiles, surfaces, and queries drawn from `seed`. */
void ref_assert_agrees(ws_world *world, const ref_audit *audit, uint64_t seed, const char *label);

#endif
