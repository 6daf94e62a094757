// What only a wave of 64 lanes can do, which must stop the kernel on NVIDIA.
#include <hip/hip_runtime.h>

#define RUNTIME(name) hip##name
#include "cases.hpp"

CASE(width_of_64, value = __shfl(value, 0, 64));
CASE(lane_63, value = __shfl(value, 63));
CASE(reversed, value = __shfl_sync(~0ull, value, 63 - threadIdx.x));
CASE(down_by_32, value += __shfl_down(value, 32));
CASE(up_in_64, value += __shfl_up(value, 1, 64));
CASE(xor_with_32, value += __shfl_xor_sync(__activemask(), value, 32));
CASE(upper_mask, value = __any_sync(0xffull << (threadIdx.x & 56), value));
CASE(two_calls, if (threadIdx.x % 2) value = __ballot(value); else value = __shfl(value, 2));
// This one is right on a warp too.
CASE(rotated, value = __shfl(value, threadIdx.x + 1));
