// Records of any layout, and their order by std::stable_sort, with a comparator that shares no code
// with the library.
#pragma once

#include "harness.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

using Bytes = std::vector<unsigned char>;
using Random = std::mt19937_64;

template <class F>
auto with_type(triarch_type type, const F& f) {
  switch (type) {
    case TRIARCH_INT8: return f(std::int8_t{});
    case TRIARCH_INT16: return f(std::int16_t{});
    case TRIARCH_INT32: return f(std::int32_t{});
    case TRIARCH_INT64: return f(std::int64_t{});
    case TRIARCH_UINT8: return f(std::uint8_t{});
    case TRIARCH_UINT16: return f(std::uint16_t{});
    case TRIARCH_UINT32: return f(std::uint32_t{});
    case TRIARCH_UINT64: return f(std::uint64_t{});
    case TRIARCH_FLOAT32: return f(float{});
    default: return f(double{});
  }
}

inline std::size_t size_of(triarch_type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

inline int three_way(const triarch_key& key, const unsigned char* left,
                     const unsigned char* right) {
  return with_type(key.type, [&](auto a) {
    auto b = a;
    std::memcpy(&a, left + key.offset, sizeof a);
    std::memcpy(&b, right + key.offset, sizeof b);
    if (a != a || b != b) return (a != a) - (b != b);
    return key.descending ? (a < b) - (b < a) : (b < a) - (a < b);
  });
}

enum Spread { any_bits, few_values, extremes, constant, multiples, one_outlier, spreads };

template <class T>
T draw(Spread spread, std::size_t index, Random& random) {
  using Limits = std::numeric_limits<T>;
  const T special[] = {Limits::lowest(),
                       Limits::max(),
                       T(0),
                       T(-T(0)),
                       Limits::infinity(),
                       T(-Limits::infinity()),
                       Limits::quiet_NaN(),
                       T(-Limits::quiet_NaN()),
                       Limits::denorm_min(),
                       T(1)};
  const std::uint64_t bits = random();
  T value;
  switch (spread) {
    case few_values: return T(static_cast<int>(bits % 7) - 3);
    case extremes: return special[bits % std::size(special)];
    case constant: return T(42);
    case multiples: return T(static_cast<int>(bits % 3000) * 16 + 5);
    case one_outlier: return index == 1 ? Limits::max() : T(bits % 100);
    default: std::memcpy(&value, &bits, sizeof value); return value;
  }
}

struct Table {
  std::size_t count, size;
  std::size_t skew;  // bytes before the first record
  std::vector<triarch_key> keys;
  Bytes bytes;

  Table(std::size_t records, std::size_t record_size, Random& random, std::size_t lead = 0)
      : count(records), size(record_size), skew(lead), bytes(lead + records * record_size + 16) {
    for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  }

  void add_key(std::size_t offset, triarch_type type, bool descending, Spread spread,
               Random& random) {
    keys.push_back({offset, type, descending, nullptr});
    with_type(type, [&](auto value) {
      for (std::size_t i = 0; i < count; ++i) {
        value = draw<decltype(value)>(spread, i, random);
        std::memcpy(&bytes[skew + i * size + offset], &value, sizeof value);
      }
    });
  }

  const unsigned char* record(std::size_t i) const { return &bytes[skew + i * size]; }

  std::vector<unsigned> order_on_host() const {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) {
      for (const triarch_key& key : keys) {
        if (const int sign = three_way(key, record(a), record(b))) return sign < 0;
      }
      return false;
    });
    return order;
  }

  // The bytes around the records must stay as they are.
  Bytes sorted_on_host() const {
    Bytes sorted = bytes;
    std::size_t i = 0;
    for (const unsigned from : order_on_host()) {
      std::memcpy(&sorted[skew + i++ * size], record(from), size);
    }
    return sorted;
  }

  // A sorted copy first, and then the sort in place.
  void check() const {
    const OnDevice<unsigned char> copy(bytes);
    const Bytes sorted = check([&](unsigned char* records) {
      triarch::check(triarch_sort_records_copy(copy.begin() + skew, records, count, size,
                                               keys.data(), keys.size(), nullptr));
      triarch::check(triarch_sort_records(records, count, size, keys.data(), keys.size(), nullptr));
    });
    EXPECT(copy.read() == sorted);
  }

  // Returns the bytes that it has found to be right.
  template <class Sort>
  Bytes check(const Sort& sort) const {
    const OnDevice<unsigned char> device(bytes);
    sort(device.begin() + skew);
    std::string what = std::to_string(count) + " records of " + std::to_string(size) + ", keys";
    for (const triarch_key& key : keys) {
      what += " " + std::to_string(key.type) + "@" + std::to_string(key.offset);
    }
    const Bytes sorted = device.read();
    expect(sorted == sorted_on_host(), __FILE__, __LINE__, what);
    return sorted;
  }
};
