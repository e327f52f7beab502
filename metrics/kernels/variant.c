#include "metrics/kernels/variant.h"

#define QUOTE(word) #word
#define QUOTE_VALUE(word) QUOTE(word)

const ws_kernels WS_KERNEL(kernels) = {
    .name = QUOTE_VALUE(WS_KERNEL_VARIANT),
    .select = WS_KERNEL(select),
    .join_level = WS_KERNEL(join_level),
    .compare_floors = WS_KERNEL(compare_floors),
    .label = WS_KERNEL(label),
    .list_edges = WS_KERNEL(list_edges),
    .count_blockers = WS_KERNEL(count_blockers),
    .slice_counts = WS_KERNEL(slice_counts),
    .cast_shadows = WS_KERNEL(cast_shadows),
    .count_to_the_end = WS_KERNEL(count_to_the_end),
    .count_lines = WS_KERNEL(count_lines),
    .measure_depths = WS_KERNEL(measure_depths),
    .count_visplanes = WS_KERNEL(count_visplanes),
};
