// A warp's shuffles, votes, matches and reductions.
#include "harness.hpp"

// Three warps, one warp, and two and a half in a block of three dimensions.
#define WHOLE_WARPS 96, 32, dim3(16, 4)
#define ANY_BLOCK WHOLE_WARPS, 48, dim3(8, 5, 2), 1

constexpr unsigned full = 0xffffffff;

__device__ unsigned lane() {
  return rank() % 32;
}

// The lanes of this warp that the block has.
__device__ unsigned existing() {
  const unsigned left = blockDim.x * blockDim.y * blockDim.z - rank() / 32 * 32;
  return left < 32 ? (1u << left) - 1 : full;
}

IN_BLOCKS(warp_size, ANY_BLOCK) {
  return mix(warpSize, rank() / warpSize, rank() % warpSize, __activemask());
}

IN_BLOCKS(textbook_sum, WHOLE_WARPS) {
  float sum = __fmul_rn(i % 1000, 0.37f);
  for (int step = 16; step; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  return mix(sum);
}

IN_BLOCKS(butterfly_sum, WHOLE_WARPS) {
  double sum = __ddiv_rn(i, 7);
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_xor_sync(full, sum, step);
  return mix(sum);
}

IN_BLOCKS(prefix_sum, ANY_BLOCK) {
  unsigned sum = u;
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned before = __shfl_up_sync(existing(), sum, step);
    if (lane() >= step) sum += before;
  }
  return sum;
}

// With masks of 64 bits, and nothing that says 32.
IN_BLOCKS(written_for_either_width, WHOLE_WARPS) {
  const unsigned long long all = ~0ull;
  unsigned sum = u;
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down_sync(all, sum, step);
  const unsigned long long odd = __ballot_sync(all, u % 2);
  const int below = __popcll(odd & ((1ull << rank() % warpSize) - 1));
  return mix(sum, odd, below, __ffsll(odd), __shfl_sync(all, below, warpSize - 1));
}

// Each lane has its own distance, which may be negative or beyond the warp.
IN_BLOCKS(shuffles_of_every_width, WHOLE_WARPS) {
  Bits all = 0;
  for (int width = 1; width <= 32; width *= 2) {
    for (const int by : {j % 70, int(v % 32), 0, 1, 7, 16, 31, 32, 33, -1}) {
      all =
          mix(all, __shfl_sync(full, rank(), by, width), __shfl_up_sync(full, rank(), by, width),
              __shfl_down_sync(full, rank(), by, width), __shfl_xor_sync(full, rank(), by, width));
    }
  }
  return all;
}

// Constant distances and widths have code of their own.
template <int width, int... by>
__device__ Bits by_constants() {
  return mix(mix(__shfl_sync(full, rank(), by, width), __shfl_up_sync(full, rank(), by, width),
                 __shfl_down_sync(full, rank(), by, width),
                 __shfl_xor_sync(full, rank(), by, width))...);
}
IN_BLOCKS(shuffles_by_constants, 96) {
  return mix(by_constants<32, 0, 1, 2, 3, 4, 8, 16, 31, 32, 35>(),
             by_constants<8, 1, 2, 4, 7, 8, 16>());
}

IN_BLOCKS(shuffles_of_every_type, 96) {
  const auto moved = [](auto value) {
    const auto got = __shfl_xor_sync(full, value, 3);
    return mix(got, sizeof got, decltype(got)(-1) < 0);
  };
  return mix(moved(i), moved(u), moved(l), moved(ul), moved(long(l)), moved(f), moved(x),
             moved(short(i)), moved((unsigned char)u), moved(u > v));
}

IN_BLOCKS(votes, ANY_BLOCK) {
  const unsigned mask = existing();
  return mix(__ballot_sync(mask, u % 3), __any_sync(mask, rank() == 40),
             __all_sync(mask, rank() != 5), __uni_sync(mask, rank() < 40), __uni_sync(mask, 0),
             ~__ballot_sync(mask, u % 2));
}

// Groups of eight vote at once, each with a mask of its own.
IN_BLOCKS(several_masks_at_once, WHOLE_WARPS) {
  const unsigned mask = 0xffu << (lane() & 24);
  __syncwarp(mask);
  return mix(__ballot_sync(mask, u % 2), __any_sync(mask, u % 16 == 0), __all_sync(mask, u % 16),
             __match_any_sync(mask, u % 3), __reduce_add_sync(mask, u), __shfl_sync(mask, u, 3, 8));
}

IN_BLOCKS(both_sides_of_a_branch, ANY_BLOCK) {
  const unsigned chosen = __ballot_sync(existing(), u % 3), rest = existing() & ~chosen;
  if (u % 3) {
    return mix(__shfl_sync(chosen, v, __ffs(chosen) - 1), __reduce_max_sync(chosen, j),
               __activemask());
  }
  return mix(__ballot_sync(rest, v % 2), __reduce_xor_sync(rest, v), __match_any_sync(rest, v % 4));
}

// A mask may name lanes that have returned.
IN_BLOCKS(after_lanes_returned, ANY_BLOCK) {
  if (rank() % 4 == 1 || rank() > 70) return 0;
  __syncwarp();
  const Bits first =
      mix(__ballot_sync(full, v % 2), __all_sync(full, 1), __match_any_sync(full, v % 2));
  if (rank() % 4 == 2) return first;
  return mix(first, __ballot_sync(full, 1), __reduce_add_sync(full, v), __shfl_sync(full, v, 0));
}

// A common slip, which NVIDIA forgives: lanes leave each loop early, and its mask still names them.
IN_BLOCKS(loops_whose_last_round_is_partial, 96) {
  unsigned sum = 0;
  for (const unsigned count : {40, 50}) {
    for (unsigned n = lane(); n < count; n += 32) sum += n * u, __syncwarp();
  }
  return sum;
}

// Neighbouring warps leave these loops at different times.
IN_BLOCKS(loops_of_unequal_length, WHOLE_WARPS) {
  unsigned left = u % 4 + rank() / 32 * 3, rounds = 0;
  for (; __any_sync(full, left); ++rounds) left -= left > 0;
  Bits seen = 0;
  left = v % 5 + 1;
  for (unsigned mask = full; left;) {
    seen = mix(seen, mask);
    mask = __ballot_sync(mask, --left);
  }
  return mix(rounds, seen);
}

IN_BLOCKS(one_warp_of_two, 96, 128) {
  if (rank() / 32 != 1) return 0;
  return mix(__activemask(), __ballot_sync(full, u % 2), __shfl_sync(full, u, 31),
             __shfl_up_sync(full, u, 2));
}

IN_BLOCKS(matches, ANY_BLOCK) {
  const unsigned mask = existing();
  int same, uniform;
  const Bits all =
      mix(__match_all_sync(mask, u % 2, &same), __match_all_sync(mask, rank() / 32, &uniform));
  // Floats match by their bits, so the two zeros differ.
  const float zero = __uint_as_float(u << 31);
  return mix(all, same, uniform, __match_any_sync(mask, i % 5),
             __match_any_sync(mask, ul >> 62 << 40), __match_any_sync(mask, zero),
             __match_any_sync(mask, x));
}

IN_BLOCKS(reductions, ANY_BLOCK) {
  const unsigned mask = existing();
  return mix(__reduce_add_sync(mask, i), __reduce_min_sync(mask, i), __reduce_max_sync(mask, i),
             __reduce_add_sync(mask, u), __reduce_min_sync(mask, u), __reduce_max_sync(mask, u),
             __reduce_and_sync(mask, u | 0xf0f0), __reduce_or_sync(mask, u & 0x1111),
             __reduce_xor_sync(mask, u));
}

IN_BLOCKS(through_shared_memory, WHOLE_WARPS) {
  __shared__ unsigned sums[96];
  sums[rank()] = u;
  for (unsigned step = 16; step; step /= 2) {
    __syncwarp();
    const unsigned other = lane() < step ? sums[rank() + step] : 0;
    __syncwarp();
    sums[rank()] += other;
  }
  return sums[rank()];
}

// The functions from before Volta, which nvcc no longer builds. Each must equal its successor.
IN_BLOCKS(without_masks, WHOLE_WARPS) {
#if TRIARCH_BACKEND_IS_CUDA
  return mix(__ballot_sync(full, u % 2), __any_sync(full, rank() == 5),
             __all_sync(full, rank() != 40), __shfl_sync(full, x, 3), __shfl_up_sync(full, u, 3),
             __shfl_down_sync(full, f, 3), __shfl_xor_sync(full, l, 3),
             __shfl_down_sync(full, u, 2, 8));
#else
  if (__lane_id() != lane()) return 0;
  return mix(::__ballot(u % 2), __any(rank() == 5), __all(rank() != 40), __shfl(x, 3),
             __shfl_up(u, 3), __shfl_down(f, 3), __shfl_xor(l, 3), __shfl_down(u, 2, 8));
#endif
}

IN_BLOCKS(block_votes, ANY_BLOCK, 1024) {
  return mix(__syncthreads_count(u % 3), __syncthreads_and(rank() != 70),
             __syncthreads_or(rank() == 70), __syncthreads_and(7), __syncthreads_or(0));
}

IN_BLOCKS(block_votes_after_warps_returned, 160) {
  if (rank() < 64) return 0;
  return mix(__syncthreads_count(u % 3), __syncthreads_and(1), __syncthreads_or(rank() == 70));
}
