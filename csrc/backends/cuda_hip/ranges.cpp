// Finds the ranges of a job's keys, from all of them or from a sample.
#include "backends/cuda_hip/radix_sort.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned threads = policy::Ranges::threads, depth = policy::Ranges::items_per_thread;

template <int KeyCount>
__global__ void __launch_bounds__(threads)
    measure_parts(const Keys keys, std::size_t count, int first_key, Ranges* parts) {
  EncodedKey first[KeyCount];
  Range seen[KeyCount];
  TRIARCH_UNROLL
  for (int k = 0; k < KeyCount; ++k) {
    first[k] = load_code(keys.key[k], 0);
    seen[k] = Range::of(first[k]);
  }
  constexpr std::size_t per_block = threads * depth;
  for (std::size_t i = blockIdx.x * per_block + threadIdx.x; i < count;
       i += gridDim.x * per_block) {
    std::size_t mine[depth];
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      const std::size_t index = i + j * threads;
      mine[j] = index < count ? index : i;
    }
    TRIARCH_UNROLL
    for (int k = 0; k < KeyCount; ++k) {
      EncodedKey codes[depth];
      load_codes(reread(keys).key[k], mine, codes);
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) seen[k].add(codes[j], first[k]);
    }
  }

  constexpr unsigned group = lane_group, groups = threads / group;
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
    parts[blockIdx.x].of[first_key + threadIdx.x] = all;
  }
}

}  // namespace

Ranges known_ranges(const Ordering& job) {
  if (job.hinted == Ordering::Hints::certain) return job.hints;
  Ranges ranges{};
  for (int k = 0; k < job.keys.count; ++k) {
    const EncodedKey all = ~EncodedKey{0} >> (64 - job.keys.key[k].bits());
    ranges.of[k] = {0, all, all};
  }
  return ranges;
}

Ranges measure(DeviceExecutor& executor, const Ordering& job) {
  const std::size_t blocks = std::min<std::size_t>(
      {blocks_for(job.count, threads * depth),
       policy::Ranges::blocks_per_processor * executor.processors(), Report::max_parts});
  Ranges* const parts = executor.report().parts;
  // A launch measures at most two keys, as more would not fit AMD's scalar registers.
  for (int first = 0; first < job.keys.count; first += 2) {
    Keys some{{}, std::min(2, job.keys.count - first)};
    std::copy_n(job.keys.key + first, some.count, some.key);
    launch(some.count == 2 ? measure_parts<2> : measure_parts<1>, blocks, threads, executor.stream)(
        some, job.count, first, parts);
  }
  executor.wait();
  return merged(parts, blocks, job.keys.count);
}

Ranges measure_sample(DeviceExecutor& executor, const Ordering& job) {
  Ordering sample = job;
  sample.count = std::min(job.count, policy::RangeSample::keys);
  // The step is odd, so that it meets every phase of keys whose period is a power of two.
  const std::size_t step = (job.count / sample.count - 1) | 1;
  for (Key& key : sample.keys.key) key.stride *= step;
  return measure(executor, sample);
}

std::optional<Ranges> widened(const Ordering& job, const Ranges& of_sample) {
  const Ranges widest = known_ranges(job);
  for (const int shift : policy::RangeSample::margins) {
    Ranges wider{};
    for (int k = 0; k < job.keys.count; ++k) {
      const Range& seen = of_sample.of[k];
      const EncodedKey span = seen.greatest - seen.least;
      const EncodedKey margin =
          shift >= 0 ? span >> shift : std::min(span, ~EncodedKey{0} >> -shift) << -shift;
      wider.of[k] = {seen.least - std::min(margin, seen.least),
                     seen.greatest + std::min(margin, widest.of[k].greatest - seen.greatest),
                     ~EncodedKey{0}};
    }
    if (passes_for(job, wider) == passes_for(job, of_sample)) return wider;
  }
  return {};
}

}  // namespace triarch::impl
