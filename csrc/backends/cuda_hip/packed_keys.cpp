// What the radix sorts share: they find the keys' ranges, pack and sort words, and gather.
#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/radix_sorts.hpp"

namespace triarch::impl {
namespace {

constexpr unsigned block = 256;
constexpr int depth = 4;
constexpr unsigned measure_block = 512;
constexpr int measure_depth = 4;

template <int KeyCount>
__global__ void __launch_bounds__(measure_block)
    measure_parts(std::size_t count, Keys keys, int first_key, Ranges* parts) {
  EncodedKey first[KeyCount];
  Range seen[KeyCount];
  TRIARCH_UNROLL
  for (int k = 0; k < KeyCount; ++k) {
    first[k] = load_code(keys.key[k], 0);
    seen[k] = Range::of(first[k]);
  }
  constexpr std::size_t per_block = measure_block * measure_depth;
  for (std::size_t i = blockIdx.x * per_block + threadIdx.x; i < count;
       i += gridDim.x * per_block) {
    std::size_t mine[measure_depth];
    TRIARCH_UNROLL
    for (int j = 0; j < measure_depth; ++j) {
      const std::size_t index = i + j * measure_block;
      mine[j] = index < count ? index : i;
    }
    TRIARCH_UNROLL
    for (int k = 0; k < KeyCount; ++k) {
      EncodedKey codes[measure_depth];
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
    parts[blockIdx.x].of[first_key + threadIdx.x] = all;
  }
}

__global__ void __launch_bounds__(block)
    pack_words(std::uint32_t count, Packing packing, bool fresh, EncodedKey* __restrict__ words) {
  const std::size_t first = std::size_t{blockIdx.x} * (block * depth) + threadIdx.x;
  if (first >= count) return;
  std::size_t position[depth];
  EncodedKey digits[depth];
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    const std::size_t i = first + j * block < count ? first + j * block : first;
    position[j] = fresh ? i : words[i] & ((EncodedKey{1} << packing.index_bits) - 1);
  }
  if (!load_digits(packing.keys, packing.ranges, packing.digit, position, digits)) {
    *packing.out_of_range = 1;
  }
  TRIARCH_UNROLL
  for (int j = 0; j < depth; ++j) {
    const std::size_t i = first + j * block;
    if (i < count) words[i] = digits[j] << packing.index_bits | position[j];
  }
}

template <class Unit>
__global__ void __launch_bounds__(block)
    gather_records(Records from, const EncodedKey* __restrict__ words, std::uint32_t mask,
                   std::uint32_t count, unsigned per_block, Records to) {
  const std::uint32_t start = blockIdx.x * per_block;
  move_records<Unit>(
      min(per_block, count - start), static_cast<unsigned>(to.size / sizeof(Unit)), threadIdx.x,
      block,
      [&](unsigned r, unsigned u) -> Unit& { return reinterpret_cast<Unit*>(to.at(start + r))[u]; },
      [&](unsigned r, unsigned u) {
        const std::uint32_t at =
            words ? static_cast<std::uint32_t>(words[start + r]) & mask : start + r;
        return reinterpret_cast<const Unit*>(from.at(at))[u];
      });
}

}  // namespace

Ranges measure(DeviceExecutor& executor, const Ordering& job) {
  const std::size_t blocks =
      std::min<std::size_t>({blocks_for(job.count, measure_block * measure_depth),
                             2 * executor.processors(), Report::max_parts});
  Ranges* const parts = executor.report().parts;
  // More keys at once would not fit AMD's scalar registers.
  for (int first = 0; first < job.keys.count; first += 2) {
    Keys some{{}, std::min(2, job.keys.count - first)};
    std::copy_n(job.keys.key + first, some.count, some.key);
    launch(some.count == 2 ? measure_parts<2> : measure_parts<1>, blocks, measure_block,
           executor.stream)(job.count, some, first, parts);
  }
  executor.wait();
  return merged(parts, blocks, job.keys.count);
}

std::optional<Ranges> measure_if_narrow(DeviceExecutor& executor, const Ordering& job, int bits) {
  const auto is_narrow = [&](const Ranges& ranges) {
    return plan_digits(ranges, job.keys.count, bits).size() <= 1;
  };
  Ordering sample = job;
  sample.count = std::min<std::size_t>(job.count, 512);
  for (Key& key : sample.keys.key) key.stride *= job.count / sample.count;
  if (!is_narrow(measure(executor, sample))) return {};
  const Ranges ranges = measure(executor, job);
  return is_narrow(ranges) ? std::optional(ranges) : std::nullopt;
}

void gather(DeviceExecutor& executor, const EncodedKey* words, EncodedKey mask, std::size_t count,
            const Records& from, const Records& to) {
  with_unit(from.unit_size() < to.unit_size() ? from : to, [&](auto unit) {
    using Unit = decltype(unit);
    const auto units = static_cast<unsigned>(to.size / sizeof(Unit));
    const unsigned per_block = std::max(1u, block * move_depth<Unit> / units);
    launch(gather_records<Unit>, blocks_for(count, per_block), block, executor.stream)(
        from, words, static_cast<std::uint32_t>(mask), static_cast<std::uint32_t>(count), per_block,
        to);
  });
}

void permute(DeviceExecutor& executor, const EncodedKey* words, EncodedKey mask, std::size_t count,
             const std::vector<Records>& arrays, Byte* copy) {
  for (const Records& array : arrays) {
    const Records aside{copy, array.size};
    if (array.stride == array.size) {
      executor.enqueue_copy(copy, array.start, count * array.size);
    } else {
      gather(executor, nullptr, 0, count, array, aside);
    }
    gather(executor, words, mask, count, aside, array);
  }
}

PackedKeys::PackedKeys(DeviceExecutor& executor, const Ordering& job,
                       const std::vector<Digit>& digits, bool certain, std::size_t extra_bytes)
    : call_(executor),
      count_(static_cast<std::uint32_t>(job.count)),
      index_bits_(job.index_bits()),
      out_of_range_(certain ? nullptr : executor.lowered_flag()) {
  for (const Digit& digit : digits) {
    EncodedKey placeholders[2] = {}, *words = &placeholders[0], *spare = &placeholders[1];
    std::size_t bytes = 0;
    radix_sort(nullptr, bytes, words, spare, count_, index_bits_, index_bits_ + digit.bits,
               executor.stream);
    temporary_bytes_ = std::max(temporary_bytes_, bytes);
  }
  Layout layout;
  layout.add(extra_bytes);
  const std::size_t words_at = layout.add(count_ * sizeof(EncodedKey));
  const std::size_t spare_at = layout.add(count_ * sizeof(EncodedKey));
  const std::size_t temporary_at = layout.add(temporary_bytes_);
  extra_ = executor.scratch(layout.size());
  words_ = reinterpret_cast<EncodedKey*>(extra_ + words_at);
  spare_ = reinterpret_cast<EncodedKey*>(extra_ + spare_at);
  temporary_ = extra_ + temporary_at;
}

void PackedKeys::pack(const Packing& packing, bool fresh) {
  launch(pack_words, blocks_for(count_, block * depth), block, call_.stream)(count_, packing, fresh,
                                                                             words_);
}

void PackedKeys::sort(const Digit& digit) {
  std::size_t bytes = temporary_bytes_;
  radix_sort(temporary_, bytes, words_, spare_, count_, index_bits_, index_bits_ + digit.bits,
             call_.stream);
}

}  // namespace triarch::impl
