// The parts of the CUDA and HIP modules' sorts. They enqueue on the call's stream, and may wait.
#pragma once

#include "backends/cuda_hip/executor.hpp"

namespace triarch::impl {

// sort_small.cpp: two kernels and no word with the host, for jobs whose time goes into launches.
bool is_small(const Ordering& job);
void sort_small(DeviceExecutor& executor, const SortJob& job);
std::size_t small_argsort_bytes(const Ordering& job);
void argsort_small(DeviceExecutor& executor, const ArgsortJob& job, Byte* scratch);

// packed_keys.cpp. Waits for the stream.
Ranges measure(DeviceExecutor& executor, const Ordering& job);

// Puts item `words[i] & mask` of `from` at place i of `to`.
void gather(DeviceExecutor& executor, const EncodedKey* words, EncodedKey mask, std::size_t count,
            const Byte* from, const Records& to);

struct Packing {
  Keys keys;
  Ranges ranges;
  Digit digit;
  int index_bits;
  int* out_of_range;
};

// Words in scratch memory that hold a digit above an item's position.
class PackedKeys {
 public:
  // The top bit stays unused: rocPRIM's mask overflows for a range that ends at bit 64.
  static int digit_bits(const Ordering& job) { return 63 - job.index_bits(); }

  PackedKeys(DeviceExecutor& executor, const Ordering& job, const std::vector<Digit>& digits,
             std::size_t extra_bytes);

  EncodedKey* data() const { return words_; }
  EncodedKey mask() const { return (EncodedKey{1} << index_bits_) - 1; }
  Byte* extra() const { return extra_; }

  Packing packing(const Keys& keys, const Ranges& ranges, const Digit& digit) const {
    return {keys, ranges, digit, index_bits_, out_of_range_};
  }
  // Replaces the digit in each word; if `fresh`, the words hold no position yet.
  void pack(const Packing& packing, bool fresh);
  void sort(const Digit& digit);

 private:
  DeviceExecutor& call_;
  std::uint32_t count_;
  int index_bits_;
  int* out_of_range_;
  EncodedKey *words_, *spare_;
  Byte *extra_, *temporary_;
  std::size_t temporary_bytes_ = 0;
};

// radix.cpp and radix_pairs.cpp: the vendor's sorts of the bits from `low` up to `high`. They swap
// the pointers if the result is in the spare arrays. With a null `temporary` they only set
// `temporary_bytes`; the arrays must not be null even then, or rocPRIM asks for room for its own.
void radix_sort(void* temporary, std::size_t& temporary_bytes, EncodedKey*& words,
                EncodedKey*& spare, std::uint32_t count, int low, int high, Stream stream);

struct Pairs {
  std::uint32_t *keys, *values;
};
void radix_sort(void* temporary, std::size_t& temporary_bytes, Pairs& pairs, Pairs& spare,
                std::uint32_t count, int high, Stream stream);

}  // namespace triarch::impl
