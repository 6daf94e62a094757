// Splits by the most significant bits until a span fits the cache, then finishes each span from
// its least significant bits. So memory is streamed once or twice, however wide the key.
#include "backends/cpu/radix.hpp"

#include "algorithms/sort/digits.hpp"
#include "backends/cpu/policies.hpp"

#include <triarch/detail/host_threads.hpp>

#include <array>
#include <utility>

namespace triarch::impl {
namespace {

using Policy = policy::RadixSort;
constexpr int split_bits = Policy::split_bits, widest_pass = Policy::widest_pass;

template <class Word>
struct Span {
  Word* words;
  Word* spare;
  std::size_t count;
  bool end_in_spare;

  void swap() {
    std::swap(words, spare);
    end_in_spare = !end_in_spare;
  }

  void settle() const {
    if (end_in_spare) std::copy_n(words, count, spare);
  }
};

template <class Word>
void insertion_sort(const Span<Word>& span, int low) {
  for (std::size_t i = 1; i < span.count; ++i) {
    const Word word = span.words[i];
    std::size_t j = i;
    for (; j > 0 && span.words[j - 1] >> low > word >> low; --j) span.words[j] = span.words[j - 1];
    span.words[j] = word;
  }
}

template <class Word>
void sort_in_cache(Span<Word> span, int low, int high) {
  if (span.count <= Policy::most_to_insert) {
    insertion_sort(span, low);
    return span.settle();
  }
  const int widest = std::min(widest_pass, bit_width(span.count));
  const int passes = (high - low + widest - 1) / widest;
  const int bits = (high - low + passes - 1) / passes;
  const Word mask = (Word{1} << bits) - 1;
  std::array<std::uint32_t, 1 << widest_pass> next;
  for (int shift = low; shift < high; shift += bits) {
    const Word* const words = span.words;
    std::fill_n(next.begin(), mask + 1, 0);
    for (std::size_t i = 0; i < span.count; ++i) ++next[words[i] >> shift & mask];
    if (next[words[0] >> shift & mask] == span.count) continue;
    std::uint32_t sum = 0;
    for (Word bucket = 0; bucket <= mask; ++bucket) sum += std::exchange(next[bucket], sum);
    Word* const out = span.spare;
    for (std::size_t i = 0, n = span.count; i < n; ++i) {
      out[next[words[i] >> shift & mask]++] = words[i];
    }
    span.swap();
  }
  span.settle();
}

constexpr std::size_t buckets = 1 << split_bits;
using Edges = std::array<std::size_t, buckets + 1>;

// Groups the span by `split_bits` bits from `shift` up, and returns where each group starts.
template <class Word>
Edges split(Span<Word>& span, int shift, std::size_t threads) {
  struct alignas(128) Counts : std::array<std::size_t, buckets> {};
  std::vector<Counts> next(threads, Counts{});
  const Word* const words = span.words;
  detail::run_parts(span.count, threads, [&](std::size_t part, std::size_t i, std::size_t end) {
    Counts mine{};
    for (; i < end; ++i) ++mine[words[i] >> shift & (buckets - 1)];
    next[part] = mine;
  });
  Edges edges;
  std::size_t sum = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    edges[bucket] = sum;
    for (Counts& counts : next) sum += std::exchange(counts[bucket], sum);
  }
  edges[buckets] = sum;
  const std::size_t first = words[0] >> shift & (buckets - 1);
  if (edges[first + 1] - edges[first] == span.count) return edges;
  Word* const out = span.spare;
  detail::run_parts(span.count, threads, [&](std::size_t part, std::size_t i, std::size_t end) {
    Counts mine = next[part];
    for (; i < end; ++i) out[mine[words[i] >> shift & (buckets - 1)]++] = words[i];
  });
  span.swap();
  return edges;
}

template <class Word>
void sort_span(Span<Word> span, int low, int high, std::size_t threads) {
  constexpr std::size_t cache_words = Policy::bytes_in_cache / sizeof(Word);
  if (high <= low) return span.settle();
  if (span.count <= cache_words) return sort_in_cache(span, low, high);
  const int shift = std::max(low, high - split_bits);
  const Edges edges = split(span, shift, threads);
  const auto group = [&](std::size_t bucket) {
    const std::size_t start = edges[bucket];
    return Span<Word>{span.words + start, span.spare + start, edges[bucket + 1] - start,
                      span.end_in_spare};
  };
  // A group that is too large for one thread is sorted by all threads together.
  const std::size_t large = std::max(span.count / threads / 2, threads * cache_words / 4);
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    if (group(bucket).count > large) sort_span(group(bucket), low, shift, threads);
  }
  detail::run_tasks(buckets, threads, [&](std::size_t bucket) {
    if (group(bucket).count <= large) sort_span(group(bucket), low, shift, 1);
  });
}

}  // namespace

template <class Word>
void radix_sort(Word* words, Word* spare, std::size_t count, int low, int high,
                std::size_t threads) {
  sort_span<Word>({words, spare, count, false}, low, high, threads);
}

template void radix_sort(std::uint32_t*, std::uint32_t*, std::size_t, int, int, std::size_t);
template void radix_sort(std::uint64_t*, std::uint64_t*, std::size_t, int, int, std::size_t);

}  // namespace triarch::impl
