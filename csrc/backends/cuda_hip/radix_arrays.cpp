// argsort and the key-value sort, by radix-sorting words that hold a digit above a position.
#include "backends/cuda_hip/radix_sorts.hpp"

namespace triarch::impl {
namespace {

// Calls `finish(words)` once they are in order. False if all keys are equal, and it was not called.
template <class Finish>
bool sort_words(DeviceExecutor& executor, const Ordering& job, std::size_t extra_bytes,
                const Finish& finish) {
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits, bool certain) {
    PackedKeys words(executor, job, digits, certain, extra_bytes);
    for (const Digit& digit : digits) {
      words.pack(words.packing(job.keys, ranges, digit), &digit == &digits.front());
      words.sort(digit);
    }
    if (!certain && executor.flag_is_raised()) return false;
    finish(words);
    return true;
  };
  return sort_by_digits(executor, job, sort);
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

}  // namespace

void radix_sort(DeviceExecutor& executor, const ArgsortJob& job) {
  const auto unpack = [&](const PackedKeys& words) {
    executor.launch<Unpack::block>(blocks_for(job.count, Unpack::block * Unpack::depth), 0,
                                   Unpack{words.data(), words.mask(), job.count, job.order});
  };
  if (!sort_words(executor, job, 0, unpack)) executor.for_each(job.count, KeepOrder{job.order});
}

void radix_sort(DeviceExecutor& executor, const PairsJob& job) {
  const std::vector<Records> arrays = arrays_of(job);
  sort_words(executor, job, job.count * longest_item(arrays), [&](const PackedKeys& words) {
    permute(executor, words.data(), words.mask(), job.count, arrays, words.extra());
  });
}

}  // namespace triarch::impl
