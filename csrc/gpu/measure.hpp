// Finds the ranges of the keys in one pass over the records.
#pragma once

#include "gpu/workspace.hpp"

#include <algorithm>

namespace triarch::impl {

constexpr unsigned measure_block = 512;
constexpr int measure_depth = 4;

template <int KeyCount>
__global__ void __launch_bounds__(measure_block)
    measure_parts(const Byte* __restrict__ records, std::size_t count, std::size_t record_size,
                  Keys keys, Ranges* parts) {
  Code first[KeyCount];
  Range seen[KeyCount];
  TRIARCH_UNROLL
  for (int k = 0; k < KeyCount; ++k) {
    first[k] = load_code(keys.key[k], records);
    seen[k] = Range::of(first[k]);
  }
  constexpr std::size_t per_block = measure_block * measure_depth;
  for (std::size_t i = blockIdx.x * per_block + threadIdx.x; i < count;
       i += gridDim.x * per_block) {
    const Byte* mine[measure_depth];
    TRIARCH_UNROLL
    for (int j = 0; j < measure_depth; ++j) {
      const std::size_t index = i + j * measure_block;
      mine[j] = records + (index < count ? index : i) * record_size;
    }
    TRIARCH_UNROLL
    for (int k = 0; k < KeyCount; ++k) {
      Code codes[measure_depth];
      load_codes(keys.key[k], mine, codes);
      TRIARCH_UNROLL
      for (int j = 0; j < measure_depth; ++j) seen[k].add(codes[j], first[k]);
    }
  }

  // Groups of 32 lanes are whole waves or half waves, on either vendor.
  constexpr unsigned group = 32, groups = measure_block / group;
  __shared__ Range of_group[KeyCount][groups];
  TRIARCH_UNROLL
  for (int k = 0; k < KeyCount; ++k) {
    for (int lanes = group / 2; lanes; lanes /= 2) {
      seen[k].merge({shuffle_xor(seen[k].least, lanes), shuffle_xor(seen[k].greatest, lanes),
                     shuffle_xor(seen[k].varying, lanes)});
    }
    if (threadIdx.x % group == 0) of_group[k][threadIdx.x / group] = seen[k];
  }
  __syncthreads();
  if (threadIdx.x < KeyCount) {
    Range all = of_group[threadIdx.x][0];
    for (unsigned g = 1; g < groups; ++g) all.merge(of_group[threadIdx.x][g]);
    parts[blockIdx.x].of[threadIdx.x] = all;
  }
}

// Waits for the stream.
inline Ranges measure(const SortJob& job, DeviceWorkspace& workspace, Stream stream) {
  const std::size_t blocks = std::min<std::size_t>(
      {blocks_for(job.count, measure_block * measure_depth),
       2 * static_cast<std::size_t>(workspace.processors()), Report::max_parts});
  constexpr decltype(&measure_parts<1>) kernels[] = {measure_parts<1>, measure_parts<2>,
                                                     measure_parts<3>, measure_parts<4>};
  Ranges* const parts = workspace.report().parts;
  launch(kernels[job.keys.count - 1], blocks, measure_block, stream)(
      job.records, job.count, job.record_size, job.keys, parts);
  check(TRIARCH_GPU(StreamSynchronize)(stream));
  return merged(parts, blocks, job.keys.count);
}

}  // namespace triarch::impl
