// <triarch/sort.hpp> on the CPU: a threaded merge sort.
#pragma once

#include <triarch/device.hpp>

#include <algorithm>

namespace triarch::detail {
inline namespace on_cpu {

// Returns how many of the first `outputs` elements of the stable merge of a and b come from a.
template <class T, class Compare>
std::size_t merge_split(const T* a, std::size_t a_size, const T* b, std::size_t b_size,
                        std::size_t outputs, const Compare& compare) {
  std::size_t low = outputs > b_size ? outputs - b_size : 0;
  std::size_t high = std::min(outputs, a_size);
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (compare(b[outputs - middle - 1], a[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class T, class Compare>
void vendor_sort(T* first, T* last, Compare compare) {
  const auto n = static_cast<std::size_t>(last - first);
  const std::size_t parts = threads_for(n, 4096);
  triarch::device_buffer<T> spare(parts > 1 ? n : 0);
  run_parts(n, parts, [&](std::size_t, std::size_t begin, std::size_t end) {
    std::stable_sort(first + begin, first + end, compare);
  });

  const auto edge = [&](std::size_t part) { return part_begin(n, parts, std::min(part, parts)); };
  T* from = first;
  T* to = spare.data();
  for (std::size_t width = 1; width < parts; width *= 2, std::swap(from, to)) {
    // Every thread writes its own share of the output, so all of them work in the last merge too.
    run_parts(n, parts, [&](std::size_t part, std::size_t begin, std::size_t end) {
      const std::size_t pair = part - part % (2 * width);
      const std::size_t start = edge(pair), middle = edge(pair + width);
      const std::size_t a_size = middle - start, b_size = edge(pair + 2 * width) - middle;
      const T *a = from + start, *b = from + middle;
      const std::size_t a_begin = merge_split(a, a_size, b, b_size, begin - start, compare);
      const std::size_t a_end = merge_split(a, a_size, b, b_size, end - start, compare);
      std::merge(a + a_begin, a + a_end, b + (begin - start - a_begin), b + (end - start - a_end),
                 to + begin, compare);
    });
  }
  if (from != first) launch(n, [=](std::size_t i) { first[i] = from[i]; });
}

template <class K, class V, class Compare>
void vendor_sort_by_key(K* first, K* last, V* values, Compare compare) {
  struct entry {
    K key;
    V value;
  };
  triarch::device_buffer<entry> buffer(static_cast<std::size_t>(last - first));
  entry* const entries = buffer.data();
  launch(buffer.size(), [=](std::size_t i) { entries[i] = {first[i], values[i]}; });
  vendor_sort(entries, entries + buffer.size(),
              [compare](const entry& a, const entry& b) { return compare(a.key, b.key); });
  launch(buffer.size(), [=](std::size_t i) {
    first[i] = entries[i].key;
    values[i] = entries[i].value;
  });
}

}  // namespace on_cpu
}  // namespace triarch::detail
