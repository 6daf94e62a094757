// Kernels that must stop on AMD. In most, lanes meet from two sides of a branch, which only
// NVIDIA's can do.
#undef NDEBUG
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cassert>

#include "cases.hpp"

namespace cg = cooperative_groups;

// The optimiser would make one call of two that are alike.
__shared__ volatile int side;
#define ON_BOTH_SIDES(condition, ...)    \
  if (condition) {                       \
    side = 1, __VA_ARGS__, side = 2;     \
  } else {                               \
    value += 7, __VA_ARGS__, value *= 3; \
  }

CASE(votes, ON_BOTH_SIDES(value % 2, value = __ballot_sync(~0u, value % 3)));
CASE(broadcasts, ON_BOTH_SIDES(value > 40, value = __shfl_sync(~0u, value, 0)));
CASE(halves_swap, ON_BOTH_SIDES(value % 32 < 16, value = __shfl_xor_sync(~0u, value, 16)));
CASE(shifts, ON_BOTH_SIDES(value % 2, value = __shfl_down_sync(~0u, value, blockIdx.x + 1)));
CASE(constant_shifts, ON_BOTH_SIDES(value % 2, value = __shfl_down_sync(~0u, value, 1)));
CASE(matches,
     ON_BOTH_SIDES(value % 4, value = __match_any_sync(0xffu << (threadIdx.x & 24), value % 3)));
CASE(barriers, ON_BOTH_SIDES(value % 32, __syncwarp()));
CASE(tiles, const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
     ON_BOTH_SIDES(value % 2, value = cg::reduce(tile, __int2float_rn(value), cg::plus<float>())));

// These stop on NVIDIA too.
CASE(failed_assert, assert(value != 33));
CASE(trap, if (value == 33) __trap());
CASE(breakpoint, if (value == 33) __brkpt());
CASE(grid_without_a_cooperative_launch, cg::this_grid().sync());
