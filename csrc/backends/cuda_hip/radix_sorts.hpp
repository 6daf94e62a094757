// The sorts that stand on the vendor's radix sort. They take any count and any keys.
#pragma once

#include "backends/cuda_hip/executor.hpp"

namespace triarch::impl {

// radix_records.cpp and radix_arrays.cpp.
void radix_sort(DeviceExecutor& executor, const SortJob& job);
void radix_sort(DeviceExecutor& executor, const ArgsortJob& job);
void radix_sort(DeviceExecutor& executor, const PairsJob& job);

// radix_pairs.cpp: pairs that the vendor's sort moves as they are.
bool vendor_can_sort(const PairsJob& job);
void vendor_sort(DeviceExecutor& executor, const PairsJob& job);

// packed_keys.cpp. Waits for the stream.
Ranges measure(DeviceExecutor& executor, const Ordering& job);
// Nothing if the keys together vary in more than `bits`. A sample mostly shows that, at little
// cost.
std::optional<Ranges> measure_if_narrow(DeviceExecutor& executor, const Ordering& job, int bits);

// Puts item `words[i] & mask` of `from` at place i of `to`. Without words, item i.
void gather(DeviceExecutor& executor, const EncodedKey* words, EncodedKey mask, std::size_t count,
            const Records& from, const Records& to);

// The same within each of the arrays, by way of a copy that can hold any one of them.
void permute(DeviceExecutor& executor, const EncodedKey* words, EncodedKey mask, std::size_t count,
             const std::vector<Records>& arrays, Byte* copy);

inline std::vector<Records> arrays_of(const PairsJob& job) {
  if (!job.values.size) return {job.key_array};
  return {job.key_array, job.values};
}

inline std::size_t longest_item(const std::vector<Records>& arrays) {
  return std::max(arrays.front().size, arrays.back().size);
}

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
             bool certain, std::size_t extra_bytes);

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

// As sort_by_ranges. A call with a stream must not wait for the ranges, so it takes the widest.
template <class Sort>
bool sort_by_digits(DeviceExecutor& executor, Ordering job, const Sort& sort) {
  if (executor.stream && job.hinted != Ordering::Hints::certain) {
    job.hinted = Ordering::Hints::certain;
    for (int k = 0; k < job.keys.count; ++k) {
      const EncodedKey all = ~EncodedKey{0} >> (64 - 8 * job.keys.key[k].size);
      job.hints.of[k] = {0, all, all};
    }
  }
  return sort_by_ranges(
      job, PackedKeys::digit_bits(job), [&] { return measure(executor, job); }, sort);
}

// radix.cpp: the vendor's sort of the bits from `low` up to `high`. It swaps the pointers if the
// result is in the spare array. With a null `temporary` it only sets `temporary_bytes`; the arrays
// must not be null even then, or rocPRIM asks for room for its own.
void radix_sort(void* temporary, std::size_t& temporary_bytes, EncodedKey*& words,
                EncodedKey*& spare, std::uint32_t count, int low, int high, Stream stream);

}  // namespace triarch::impl
