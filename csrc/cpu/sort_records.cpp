// Radix-sorts words that hold a digit above a record's position, then moves each record once.
#include "cpu/sort_records.hpp"

#include "cpu/radix.hpp"

#include <triarch/detail/host_threads.hpp>

#include <cstring>

namespace triarch::impl {
namespace {

constexpr int batch = 16;

// Calls f(i, size, records) for runs of `batch` records; a short run is padded with its last.
template <class Locate, class F>
void for_batches(std::size_t begin, std::size_t end, const Locate& locate, const F& f) {
  for (std::size_t i = begin; i < end; i += batch) {
    const Byte* records[batch];
    for (int j = 0; j < batch; ++j) records[j] = locate(std::min(i + j, end - 1));
    f(i, std::min<std::size_t>(batch, end - i), records);
  }
}

Ranges measure(const SortJob& job, std::size_t threads) {
  std::vector<Ranges> parts(threads);
  detail::run_parts(job.count, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
    Code first[max_keys];
    Ranges seen{};
    for (int k = 0; k < job.keys.count; ++k) {
      first[k] = load_code(job.keys.key[k], job.records);
      seen.of[k] = Range::of(first[k]);
    }
    const auto locate = [&](std::size_t i) { return job.records + i * job.record_size; };
    for_batches(begin, end, locate, [&](std::size_t, std::size_t, const auto& records) {
      for (int k = 0; k < job.keys.count; ++k) {
        Code codes[batch];
        load_codes(job.keys.key[k], records, codes);
        Range range = seen.of[k];
        for (const Code code : codes) range.add(code, first[k]);
        seen.of[k] = range;
      }
    });
    parts[part] = seen;
  });
  return merged(parts.data(), threads, job.keys.count);
}

// Sets words[i] to the digit of the record at position(i), above that position.
template <class Position>
bool pack(const SortJob& job, const Ranges& ranges, const Digit& digit, Code* words,
          std::size_t threads, const Position& position) {
  std::atomic<bool> within{true};
  const int index_bits = job.index_bits();
  const auto locate = [&](std::size_t i) { return job.records + position(i) * job.record_size; };
  detail::run_parts(job.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
    for_batches(begin, end, locate, [&](std::size_t i, std::size_t size, const auto& records) {
      Code digits[batch];
      if (!load_digits(job.keys, ranges, digit, records, digits)) within = false;
      for (std::size_t j = 0; j < size; ++j)
        words[i + j] = digits[j] << index_bits | position(i + j);
    });
  });
  return within;
}

// Two overlapping copies of a fixed size move any record of up to twice that size without a call.
template <std::size_t Half>
void gather(Byte* to, const Byte* from, std::size_t size, const Code* words, Code mask,
            std::size_t count) {
  constexpr std::size_t ahead = 24;
  for (std::size_t i = 0; i < count; ++i, to += size) {
    const Byte* later = from + (words[std::min(i + ahead, count - 1)] & mask) * size;
    __builtin_prefetch(later);
    __builtin_prefetch(later + size - 1);
    const Byte* record = from + (words[i] & mask) * size;
    if constexpr (Half == 0) {
      std::memcpy(to, record, size);
    } else {
      std::memcpy(to, record, Half);
      std::memcpy(to + size - Half, record + size - Half, Half);
    }
  }
}

auto gather_for(std::size_t size) {
  if (size < 4 || size > 64) return gather<0>;
  return size > 32 ? gather<32> : size > 16 ? gather<16> : size > 8 ? gather<8> : gather<4>;
}

}  // namespace

void sort_on_host(const SortJob& job, HostWorkspace& workspace) {
  const std::size_t threads = detail::threads_for(job.count, 16384);
  const std::size_t size = job.record_size;
  const int index_bits = job.index_bits();
  const Code mask = (Code{1} << index_bits) - 1;

  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits) {
    Layout layout;
    layout.add(job.count * sizeof(Code));
    // The radix sort's second array later holds the sorted records.
    const std::size_t spare_at = layout.add(job.count * std::max(size, sizeof(Code)));
    Byte* const scratch = workspace.reserve(layout.size());
    Byte* const spare = scratch + spare_at;
    Code* const words = reinterpret_cast<Code*>(scratch);

    for (const Digit& digit : digits) {
      if (&digit != &digits.front()) {
        pack(job, ranges, digit, words, threads, [=](std::size_t i) { return words[i] & mask; });
      } else if (!pack(job, ranges, digit, words, threads, [](std::size_t i) { return i; })) {
        return false;
      }
      radix_sort(words, reinterpret_cast<Code*>(spare), job.count, index_bits,
                 index_bits + digit.bits, threads);
    }
    detail::run_parts(job.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
      gather_for(size)(spare + begin * size, job.records, size, words + begin, mask, end - begin);
    });
    detail::run_parts(job.bytes(), threads, [&](std::size_t, std::size_t begin, std::size_t end) {
      std::memcpy(job.records + begin, spare + begin, end - begin);
    });
    return true;
  };
  sort_by_ranges(job, 64 - index_bits, [&] { return measure(job, threads); }, sort);
}

}  // namespace triarch::impl
