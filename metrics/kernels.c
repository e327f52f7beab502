#include "metrics/kernels.h"

extern const ws_kernels ws__kernels_off, ws__kernels_avx2;

const ws_kernels *ws__kernels(bool portable)
{
#ifdef WS_HAS_AVX2_KERNELS
    /* Every processor with BMI2 also has LZCNT, which not every compiler can ask about. */
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return &ws__kernels_avx2;
#endif
    (void)portable;
    return &ws__kernels_off;
}
