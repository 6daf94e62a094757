// argsort and the key-value sort.
#include "backends/cuda_hip/sorts.hpp"

namespace triarch::impl {
namespace {

// Calls `finish(words)` once they are in order. False if all keys are equal, and it was not called.
template <class Finish>
bool sort_words(DeviceExecutor& executor, const Ordering& job, std::size_t extra_bytes,
                const Finish& finish) {
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits, bool certain) {
    PackedKeys words(executor, job, digits, extra_bytes);
    for (const Digit& digit : digits) {
      words.pack(words.packing(job.keys, ranges, digit), &digit == &digits.front());
      words.sort(digit);
    }
    if (!certain && executor.flag_is_raised()) return false;
    finish(words);
    return true;
  };
  return sort_by_ranges(
      job, PackedKeys::digit_bits(job), [&] { return measure(executor, job); }, sort);
}

struct Unpack {
  static constexpr unsigned block = 256, depth = 4;
  const EncodedKey* words;
  EncodedKey mask;
  std::size_t count;
  Positions order;

  __device__ void operator()(const Thread& thread) const {
    const std::size_t first = thread.group * (block * depth) + thread.id;
    EncodedKey word[depth];
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      if (first + j * block < count) word[j] = words[first + j * block];
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      if (first + j * block < count) order.set(first + j * block, word[j] & mask);
    }
  }
};

// How many low bits order 32-bit integer keys with 32-bit values, or -1 if no number of them does.
// Such pairs are no larger than a word, so the vendor's sort moves them as they are.
int bits_for_direct_sort(DeviceExecutor& executor, const PairsJob& job) {
  const Key& key = job.keys.key[0];
  if (key.kind == Kind::floating || key.size != 4 || !key.aligned) return -1;
  if (job.values.size != 4 || job.values.unit_size() != 4) return -1;
  int bits = bit_width(job.hints.of[0].greatest);
  if (job.hinted != Ordering::Hints::certain) {
    if (is_small(job)) return -1;
    const Range range = measure(executor, job).of[0];
    if (key.kind == Kind::signed_integer && range.varying >> 31) return -1;
    bits = bit_width(range.varying);
  }
#if defined(TRIARCH_DEVICE_HIP)
  if (bits == 32) return -1;  // rocPRIM's mask overflows for a range that ends at the key's end
#endif
  return bits;
}

void sort_directly(DeviceExecutor& executor, const PairsJob& job, int bits) {
  const auto count = static_cast<std::uint32_t>(job.count);
  const std::size_t bytes = job.count * sizeof(std::uint32_t);
  const Pairs given{reinterpret_cast<std::uint32_t*>(job.key_array.start),
                    reinterpret_cast<std::uint32_t*>(job.values.start)};
  Pairs pairs = given, spare = given;
  std::size_t temporary_bytes = 0;
  radix_sort(nullptr, temporary_bytes, pairs, spare, count, bits, executor.stream);
  Layout layout;
  layout.add(bytes);
  const std::size_t values_at = layout.add(bytes), temporary_at = layout.add(temporary_bytes);
  Byte* const scratch = executor.scratch(layout.size());
  spare = {reinterpret_cast<std::uint32_t*>(scratch),
           reinterpret_cast<std::uint32_t*>(scratch + values_at)};
  radix_sort(scratch + temporary_at, temporary_bytes, pairs, spare, count, bits, executor.stream);
  if (pairs.keys == given.keys) return;
  executor.enqueue_copy(given.keys, pairs.keys, bytes);
  executor.enqueue_copy(given.values, pairs.values, bytes);
}

}  // namespace

void run(DeviceExecutor& executor, const ArgsortJob& job) {
  if (is_small(job))
    return argsort_small(executor, job, executor.scratch(small_argsort_bytes(job)));
  const auto unpack = [&](const PackedKeys& words) {
    executor.launch<Unpack::block>(blocks_for(job.count, Unpack::block * Unpack::depth), 0,
                                   Unpack{words.data(), words.mask(), job.count, job.order});
  };
  if (!sort_words(executor, job, 0, unpack)) executor.for_each(job.count, KeepOrder{job.order});
}

void run(DeviceExecutor& executor, const PairsJob& job) {
  const int bits = bits_for_direct_sort(executor, job);
  if (bits == 0) return;
  if (bits > 0) return sort_directly(executor, job, bits);

  const std::size_t copy_bytes = job.count * std::max(job.key_array.size, job.values.size);
  const auto move = [&](const EncodedKey* words, EncodedKey mask, Byte* copy) {
    for (const Records& records : {job.key_array, job.values}) {
      executor.enqueue_copy(copy, records.start, job.count * records.size);
      gather(executor, words, mask, job.count, copy, records);
    }
  };
  if (!is_small(job)) {
    sort_words(executor, job, copy_bytes,
               [&](const PackedKeys& words) { move(words.data(), words.mask(), words.extra()); });
    return;
  }
  Layout layout;
  layout.add(std::max(copy_bytes, small_argsort_bytes(job)));
  const std::size_t order_at = layout.add(job.count * sizeof(EncodedKey));
  Byte* const scratch = executor.scratch(layout.size());
  argsort_small(executor, {job, {scratch + order_at, true}}, scratch);
  move(reinterpret_cast<EncodedKey*>(scratch + order_at), ~EncodedKey{0}, scratch);
}

}  // namespace triarch::impl
