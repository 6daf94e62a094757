// Radix-sorts words that have a digit of the keys in their high bits and the item's position in
// their low bits, then moves each item once.
#include "backends/cpu/executor.hpp"
#include "backends/cpu/key_sort/sort_keys.hpp"
#include "backends/cpu/radix.hpp"

#include <cstring>

namespace triarch::impl {
namespace {

constexpr int batch = policy::RadixSort::keys_per_batch;

std::size_t threads_for(const Ordering& job) {
  return detail::threads_for(job.count, policy::Grain::sort);
}

// Calls f(i, size, positions) for runs of `batch` items. A short run repeats its last item.
template <class Position, class F>
void for_batches(std::size_t begin, std::size_t end, const Position& position, const F& f) {
  for (std::size_t i = begin; i < end; i += batch) {
    std::size_t items[batch];
    for (int j = 0; j < batch; ++j) items[j] = position(std::min(i + j, end - 1));
    f(i, std::min<std::size_t>(batch, end - i), items);
  }
}

constexpr auto unmoved = [](std::size_t i) { return i; };

Ranges measure(const Ordering& job, std::size_t threads) {
  std::vector<Ranges> parts(threads);
  detail::run_parts(job.count, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
    EncodedKey first[max_keys];
    Ranges seen{};
    for (int k = 0; k < job.keys.count; ++k) {
      first[k] = load_code(job.keys.key[k], 0);
      seen.of[k] = Range::of(first[k]);
    }
    for_batches(begin, end, unmoved, [&](std::size_t, std::size_t, const auto& items) {
      for (int k = 0; k < job.keys.count; ++k) {
        EncodedKey codes[batch];
        load_codes(job.keys.key[k], items, codes);
        Range range = seen.of[k];
        for (const EncodedKey code : codes) range.add(code, first[k]);
        seen.of[k] = range;
      }
    });
    parts[part] = seen;
  });
  return merged(parts.data(), threads, job.keys.count);
}

// Sets words[i] to the digit of the item at position(i), with that position in the low bits.
// Returns whether all keys are within `ranges`.
template <class Position>
bool pack(const Ordering& job, const Ranges& ranges, const Digit& digit, EncodedKey* words,
          std::size_t threads, const Position& position) {
  std::atomic<bool> within{true};
  const int index_bits = job.index_bits();
  detail::run_parts(job.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
    for_batches(begin, end, position, [&](std::size_t i, std::size_t size, const auto& items) {
      EncodedKey digits[batch];
      if (!load_digits(job.keys, ranges, digit, items, digits)) within = false;
      for (std::size_t j = 0; j < size; ++j) words[i + j] = digits[j] << index_bits | items[j];
    });
  });
  return within;
}

// Two overlapping copies of a fixed size move any record of up to twice that size without a call.
template <std::size_t Half>
void copy_record(Byte* to, const Byte* from, std::size_t size) {
  if constexpr (Half == 0) {
    std::memcpy(to, from, size);
  } else {
    std::memcpy(to, from, Half);
    std::memcpy(to + size - Half, from + size - Half, Half);
  }
}

template <std::size_t Half>
void gather(Byte* to, const Records from, const EncodedKey* words, EncodedKey mask,
            std::size_t count) {
  constexpr std::size_t ahead = policy::RadixSort::prefetch_distance;
  for (std::size_t i = 0; i < count; ++i, to += from.size) {
    const Byte* later = from.at(words[std::min(i + ahead, count - 1)] & mask);
    __builtin_prefetch(later);
    __builtin_prefetch(later + from.size - 1);
    copy_record<Half>(to, from.at(words[i] & mask), from.size);
  }
}

template <std::size_t Half>
void put_back(const Records to, const Byte* from, std::size_t begin, std::size_t end) {
  if (to.stride == to.size) {
    std::memcpy(to.at(begin), from + begin * to.size, (end - begin) * to.size);
    return;
  }
  for (std::size_t i = begin; i < end; ++i)
    copy_record<Half>(to.at(i), from + i * to.size, to.size);
}

// The result of sort_words. The low bits of word i are the position of the item that belongs at i.
struct Sorted {
  const EncodedKey* words = nullptr;  // null if all keys are equal
  EncodedKey mask;
  Byte* spare;
};

// Finds the items' order. The result's `spare` has room for all items, of `item_size` bytes each.
Sorted sort_words(HostExecutor& executor, const Ordering& job, std::size_t item_size) {
  const std::size_t threads = threads_for(job);
  const int index_bits = job.index_bits();
  const EncodedKey mask = (EncodedKey{1} << index_bits) - 1;
  Sorted sorted{nullptr, mask, nullptr};

  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits, bool) {
    Layout layout;
    layout.add(job.count * sizeof(EncodedKey));
    const std::size_t spare_at = layout.add(job.count * std::max(item_size, sizeof(EncodedKey)));
    Byte* const scratch = executor.scratch(layout.size());
    EncodedKey* const words = reinterpret_cast<EncodedKey*>(scratch);

    for (const Digit& digit : digits) {
      if (&digit != &digits.front()) {
        pack(job, ranges, digit, words, threads, [=](std::size_t i) { return words[i] & mask; });
      } else if (!pack(job, ranges, digit, words, threads, unmoved)) {
        return false;
      }
      radix_sort(words, reinterpret_cast<EncodedKey*>(scratch + spare_at), job.count, index_bits,
                 index_bits + digit.bits, threads);
    }
    sorted = {words, mask, scratch + spare_at};
    return true;
  };
  sort_by_ranges(job, 64 - index_bits, [&] { return measure(job, threads); }, sort);
  return sorted;
}

// Moves the records in sorted order to `out`, which is their own array or a contiguous one.
template <std::size_t Half>
void move(const Ordering& job, const Sorted& sorted, const Records& records, const Records& out) {
  const std::size_t threads = threads_for(job);
  const bool is_in_place = out.start == records.start;
  Byte* const gathered = is_in_place ? sorted.spare : out.start;
  detail::run_parts(job.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
    gather<Half>(gathered + begin * records.size, records, sorted.words + begin, sorted.mask,
                 end - begin);
  });
  if (!is_in_place) return;
  detail::run_parts(job.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
    put_back<Half>(records, sorted.spare, begin, end);
  });
}

void put_in_order(const Ordering& job, const Sorted& sorted, const Records& records,
                  const Records& out) {
  if (!sorted.words) return;
  constexpr decltype(&move<0>) by_size[] = {move<1>, move<1>,  move<2>,  move<4>,
                                            move<8>, move<16>, move<32>, move<0>};
  by_size[std::min(bit_width(records.size - 1), 7)](job, sorted, records, out);
}

}  // namespace

void run(HostExecutor& executor, const SortJob& job) {
  const Sorted sorted = sort_words(executor, job, job.is_in_place() ? job.records.size : 0);
  if (sorted.words || job.is_in_place()) return put_in_order(job, sorted, job.records, job.sorted);
  executor.copy(job.sorted.start, job.records.start, job.count * job.records.size);
}

void run(HostExecutor& executor, const ArgsortJob& job) {
  const Sorted sorted = sort_words(executor, job, 0);
  if (!sorted.words) return executor.for_each(job.count, KeepOrder{job.order});
  executor.for_each(job.count, [sorted, order = job.order](std::size_t i) {
    order.set(i, sorted.words[i] & sorted.mask);
  });
}

void run(HostExecutor& executor, const PairsJob& job) {
  if (!job.values.size) return sort_keys(executor, job, *usable_key_kernels().front());
  const Sorted sorted = sort_words(executor, job, job.values.size);
  put_in_order(job, sorted, job.key_array, job.key_array);
  put_in_order(job, sorted, job.values, job.values);
}

}  // namespace triarch::impl
