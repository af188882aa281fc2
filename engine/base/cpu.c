#include "base/cpu.h"

#if defined(TP_X86_64) && !defined(_MSC_VER)
#include <cpuid.h>
#endif

bool tp_cpu_has_avx2(void)
{
#if !defined(TP_X86_64)
    return false;
#elif defined(_MSC_VER)
    const int needed = 1 << 12 | 1 << 27 | 1 << 28 | 1 << 29; // FMA, OSXSAVE, AVX, F16C
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & needed) == needed && (_xgetbv(0) & 6) == 6 && (extended[1] & 1 << 5);
#else
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (ecx & bit_F16C);
#endif
}
