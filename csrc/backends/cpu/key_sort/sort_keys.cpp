// Sorts keys in place with an unstable sort, which looks stable because equal keys mostly have the
// same bits. Only zeros and NaNs (the "ties") may differ, so they are saved in their given order
// and put back afterwards.
#include "backends/cpu/key_sort/sort_keys.hpp"

#include "backends/cpu/key_sort/sort_codes.hpp"

namespace triarch::impl {
namespace {

template <class T>
KeyMap<T> map_of(const Key& key) {
  using Limits = std::numeric_limits<T>;
  const T direction = key.descending ? -1 : 0;
  if (key.is_real()) {
    return {Limits::max(), static_cast<T>(key.infinity<std::make_unsigned_t<T>>()), direction, 0};
  }
  if (key.kind == Kind::time) return {0, 0, direction, static_cast<T>(~direction)};
  return {0, 0,
          static_cast<T>(key.kind == Kind::signed_integer ? direction : direction ^ Limits::min()),
          0};
}

template <class T>
class KeySort {
 public:
  KeySort(const KeyKernels<T>& kernels, const KeyKernels<std::int32_t>& widened,
          const PairsJob& job)
      : kernels_(kernels),
        widened_(widened),
        map_(map_of<T>(job.keys.key[0])),
        count_(job.count),
        counts_(sizeof(T) == 1 ||
                (sizeof(T) == 2 &&
                 (count_ >= policy::HostCounting::least_16_bit_keys || !widened.sort))),
        threads_(
            detail::threads_for(count_, counts_ ? policy::Grain::count : policy::Grain::sort)) {}

  std::size_t scratch_bytes() const {
    if (counts_) return threads_ * counters_per_thread<T> * sizeof(std::size_t);
    return sizeof(T) == 2 ? count_ * sizeof(std::int32_t) : kernels_.sort ? 0 : count_ * sizeof(T);
  }

  // Sorts the keys. `reserve(bytes)` returns that much memory for the ties, and the scratch memory.
  // It is called before any key is changed.
  template <class Reserve>
  void run(T* keys, const Reserve& reserve) const {
    const KeyOrder order = order_of(keys);
    if (order == KeyOrder::rising) return;
    std::atomic<bool> has_ties{false};
    if (map_.magnitude) {
      in_parts(keys, [&](T* part, std::size_t size) {
        if (kernels_.has_ties(part, size, map_)) has_ties = true;
      });
    }
    const auto is_zero = [&](T bits) { return !(bits & map_.magnitude); };
    const auto is_nan = [&](T bits) { return (bits & map_.magnitude) > map_.infinity; };
    T* const end = keys + count_;
    const std::size_t zeros = has_ties ? std::count_if(keys, end, is_zero) : 0;
    const std::size_t nans = has_ties ? std::count_if(keys, end, is_nan) : 0;
    const auto [ties, scratch] = reserve((zeros + nans) * sizeof(T));
    T* const tied = reinterpret_cast<T*>(ties);
    if (zeros) std::copy_if(keys, end, tied, is_zero);
    if (nans) std::copy_if(keys, end, tied + zeros, is_nan);

    if (order == KeyOrder::falling) {
      detail::run_parts(count_ / 2, threads_, [&](std::size_t, std::size_t from, std::size_t to) {
        std::swap_ranges(keys + from, keys + to, std::make_reverse_iterator(end - from));
      });
    } else {
      const bool is_identity = !map_.magnitude && !map_.flip && !map_.bias;
      if (!is_identity)
        in_parts(keys, [&](T* part, std::size_t n) { kernels_.encode(part, n, map_); });
      sort_codes({keys, count_}, scratch);
      if (!is_identity)
        in_parts(keys, [&](T* part, std::size_t n) { kernels_.decode(part, n, map_); });
    }
    if (zeros) {
      const auto precedes_zero = [&](T bits) { return !is_zero(bits) && (bits ^ map_.flip) < 0; };
      std::copy_n(tied, zeros, std::partition_point(keys, end - nans, precedes_zero));
    }
    std::copy_n(tied + zeros, nans, end - nans);
  }

 private:
  template <class F>
  void in_parts(T* keys, const F& f) const {
    detail::run_parts(count_, threads_, [&](std::size_t, std::size_t begin, std::size_t end) {
      f(keys + begin, end - begin);
    });
  }

  KeyOrder order_of(T* keys) const {
    // The first keys of most inputs show that they are unordered, so one thread checks those first.
    const std::size_t first = std::min<std::size_t>(count_, policy::Grain::sort);
    const KeyOrder at_first = kernels_.order_of(keys, first, map_);
    if (at_first == KeyOrder::none || first == count_) return at_first;
    std::atomic<bool> falls{false}, rises{false};
    in_parts(keys, [&](T* part, std::size_t size) {
      size += part + size < keys + count_;  // includes the next part's first key
      const KeyOrder order = kernels_.order_of(part, size, map_);
      if (order != KeyOrder::rising) falls = true;
      // A part of equal keys suits either order.
      if (order == KeyOrder::none || (order == KeyOrder::rising && part[0] != part[size - 1])) {
        rises = true;
      }
    });
    return !falls ? KeyOrder::rising : rises ? KeyOrder::none : KeyOrder::falling;
  }

  void sort_codes(Codes<T> codes, Byte* scratch) const {
    if constexpr (sizeof(T) >= 4) {
      if (kernels_.sort) return quicksort(kernels_, codes, threads_);
      radix_sort_signed(codes, reinterpret_cast<T*>(scratch), threads_);
    } else if (counts_) {
      counting_sort(codes, reinterpret_cast<std::size_t*>(scratch), threads_);
    } else {
      auto* const wide = reinterpret_cast<std::int32_t*>(scratch);
      std::copy_n(codes.start, count_, wide);
      quicksort(widened_, {wide, count_}, threads_);
      std::copy_n(wide, count_, codes.start);
    }
  }

  const KeyKernels<T>& kernels_;
  const KeyKernels<std::int32_t>& widened_;
  KeyMap<T> map_;
  std::size_t count_;
  bool counts_;
  std::size_t threads_;
};

template <class T>
void sort_as(HostExecutor& executor, const PairsJob& job, const KeyKernels<T>& kernels,
             const AllKeyKernels& all) {
  const KeySort<T> sort(kernels, all.of_32_bits, job);
  const Records& given = job.key_array;
  Layout layout;
  layout.add(sort.scratch_bytes());
  if (given.stride == sizeof(T) && job.keys.key[0].aligned) {
    return sort.run(reinterpret_cast<T*>(given.start), [&](std::size_t tie_bytes) {
      const std::size_t ties_at = layout.add(tie_bytes);
      Byte* const scratch = executor.scratch(layout.size());
      return std::pair(scratch + ties_at, scratch);
    });
  }
  // Strided or unaligned keys are sorted in a copy. Its memory is taken before the ties are
  // counted, so it has room for every key to be a tie.
  const std::size_t bytes = job.count * sizeof(T), copy_at = layout.add(bytes);
  const std::size_t ties_at = layout.add(job.keys.key[0].is_real() ? bytes : 0);
  Byte* const scratch = executor.scratch(layout.size());
  T* const copy = reinterpret_cast<T*>(scratch + copy_at);
  executor.for_each(job.count,
                    [=](std::size_t i) { std::memcpy(copy + i, given.at(i), sizeof(T)); });
  sort.run(copy, [&](std::size_t) { return std::pair(scratch + ties_at, scratch); });
  executor.for_each(job.count,
                    [=](std::size_t i) { std::memcpy(given.at(i), copy + i, sizeof(T)); });
}

}  // namespace

std::vector<const AllKeyKernels*> usable_key_kernels() {
  std::vector<const AllKeyKernels*> usable;
#if defined(TRIARCH_HAS_X86_KERNELS)
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    usable.push_back(&avx512_key_kernels);
  }
  if (__builtin_cpu_supports("avx2")) usable.push_back(&avx2_key_kernels);
#endif
  usable.push_back(&portable_key_kernels);
  return usable;
}

void sort_keys(HostExecutor& executor, const PairsJob& job, const AllKeyKernels& kernels) {
  switch (job.key_array.size) {
    case 1: return sort_as(executor, job, kernels.of_8_bits, kernels);
    case 2: return sort_as(executor, job, kernels.of_16_bits, kernels);
    case 4: return sort_as(executor, job, kernels.of_32_bits, kernels);
    default: return sort_as(executor, job, kernels.of_64_bits, kernels);
  }
}

}  // namespace triarch::impl
