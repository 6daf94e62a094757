// argsort, sort_keys and sort_pairs against std::stable_sort, on both sides of each change of
// method.
#include "harness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>

namespace {

constexpr triarch_status invalid = TRIARCH_ERROR_INVALID_ARGUMENT;
constexpr std::size_t counts[] = {0, 1, 2, 1025, 32768, 32769, 300007};
std::mt19937_64 random_bits;

template <class T, class F>
std::vector<T> made(std::size_t count, const F& f) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(f(random_bits()));
  return values;
}

template <class Position, class Less>
std::vector<Position> stable_order(std::size_t count, const Less& less) {
  std::vector<Position> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), less);
  return order;
}

double awkward(std::uint64_t bits) {
  const double special[] = {NAN, -NAN, 0.0, -0.0, INFINITY, -INFINITY};
  return bits % 50 < 6 ? special[bits % 50] : std::ldexp(double(bits >> 20) - 8e12, bits % 7 * 9);
}

template <class T>
bool nan_last(T a, T b, bool descending = false) {
  return std::isnan(b) ? !std::isnan(a) : descending ? b < a : a < b;
}

void argsort_by_two_keys_with_and_without_hints() {
  for (const std::size_t n : counts) {
    const auto a = made<int>(n, [](auto r) { return int(r % 12) - 3; });
    const auto b = made<float>(n, awkward);
    const auto expected = stable_order<std::int64_t>(
        n, [&](auto i, auto j) { return a[i] != a[j] ? a[i] < a[j] : nan_last(b[i], b[j], true); });
    const OnDevice<int> first(a);
    const OnDevice<float> second(b);
    const auto sorts_by = [&](const auto&... keys) {
      const OnDevice<std::int64_t> order{std::vector<std::int64_t>(n, -1)};
      triarch::argsort(order.begin(), n, keys...);
      return order.read() == expected;
    };
    const auto down = triarch::descending(second.begin());
    EXPECT(sorts_by(first.begin(), down));
    EXPECT(sorts_by(triarch::ascending(first.begin()).range(-3, 8), down.range(-INFINITY, NAN)));
    EXPECT(sorts_by(triarch::ascending(first.begin()).range(0, 1), down.range(0, 1)));
    EXPECT(first.read() == a);
  }
}

void argsort_by_keys_wider_than_a_word() {
  for (const std::size_t n : counts) {
    const auto a = made<std::int8_t>(n, [](auto r) { return r % 3 * 127; });
    const auto b = made<std::uint64_t>(n, [](auto r) { return r % 5 * 0x3333333333333333; });
    const auto c = made<double>(n, awkward);
    const OnDevice<std::int8_t> first(a);
    const OnDevice<std::uint64_t> second(b);
    const OnDevice<double> third(c);
    const OnDevice<int> order{std::vector<int>(n, -1)};
    triarch::argsort(order.begin(), n, first.begin(), second.begin(), third.begin());
    EXPECT(order.read() == stable_order<int>(n, [&](int i, int j) {
             return a[i] != a[j] ? a[i] < a[j] : b[i] != b[j] ? b[i] < b[j] : nan_last(c[i], c[j]);
           }));
  }
}

template <class Key, class Value, class F>
void check_pairs(int bits, const F& make_key,
                 const std::vector<std::size_t>& sizes = {std::begin(counts), std::end(counts)}) {
  for (const std::size_t n : sizes) {
    const auto keys = made<Key>(n, make_key);
    std::vector<Value> values(n);
    for (std::size_t i = 0; i < n; ++i) values[i].fill(static_cast<typename Value::value_type>(i));
    const auto order = stable_order<std::size_t>(n, [&](auto i, auto j) {
      if constexpr (std::is_integral_v<Key>) {
        const std::uint64_t mask = bits ? ~std::uint64_t{0} >> (64 - bits) : 0;
        return bits ? (keys[i] & mask) < (keys[j] & mask) : keys[i] < keys[j];
      } else {
        return nan_last(keys[i], keys[j]);
      }
    });
    const OnDevice<Key> sorted(keys);
    const OnDevice<Value> moved(values);
    triarch::sort_pairs(sorted.begin(), moved.begin(), n, bits);
    const std::vector<Key> got_keys = sorted.read();
    const std::vector<Value> got_values = moved.read();
    for (std::size_t i = 0; i < n; ++i) {
      EXPECT(!std::memcmp(&got_keys[i], &keys[order[i]], sizeof(Key)));
      EXPECT(got_values[i] == values[order[i]]);
    }
  }
}

using Id = std::array<unsigned, 1>;

void pairs_compare_only_the_bits_asked_for() {
  const auto any = [](auto r) { return r; };
  for (const int bits : {1, 13, 24, 32}) check_pairs<unsigned, Id>(bits, any);
  check_pairs<int, Id>(9, any);
  check_pairs<int, Id>(21, any, {1100003});  // rocPRIM merges up to 2^20
  check_pairs<std::int64_t, std::array<double, 3>>(64, any);
  check_pairs<std::int16_t, std::array<char, 3>>(5, any);
}

void pairs_without_a_limit() {
  check_pairs<int, Id>(0, [](auto r) { return r % 1000 + 5000; });
  check_pairs<int, Id>(0, [](auto r) { return -1 - int(r % 1000); });
  check_pairs<int, Id>(0, [](auto r) { return int(r % 1000) - 500; });
  check_pairs<unsigned, Id>(0, [](auto r) { return r; });
  check_pairs<float, Id>(0, awkward);
  check_pairs<double, std::array<char, 1>>(0, awkward);
}

void equal_keys_keep_their_order() {
  check_pairs<int, Id>(0, [](auto) { return 7; });
  check_pairs<double, Id>(0, [](auto) { return 7; });
  for (const std::size_t n : counts) {
    const OnDevice<int> keys{std::vector<int>(n, 7)}, order{std::vector<int>(n, -1)};
    triarch::argsort(order.begin(), n, keys.begin());
    EXPECT(order.read() == stable_order<int>(n, [](int, int) { return false; }));
  }
}

constexpr std::size_t few_counts[] = {1, 1025, 90001};

template <class T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && !std::memcmp(a.data(), b.data(), a.size() * sizeof(T));
}

template <class T>
std::vector<T> in_order(const std::vector<T>& items, const std::vector<int>& order) {
  std::vector<T> moved;
  for (const int position : order) moved.push_back(items[position]);
  return moved;
}

void keys_alone_and_pairs_downward() {
  constexpr auto down = triarch::sort_order::descending;
  for (const std::size_t n : few_counts) {
    const auto reals = made<float>(n, awkward);
    const OnDevice<float> alone(reals);
    triarch::sort_keys(alone.begin(), n, down);
    const auto falls = [&](int i, int j) { return nan_last(reals[i], reals[j], true); };
    EXPECT(same_bytes(alone.read(), in_order(reals, stable_order<int>(n, falls))));

    auto whole = made<int>(n, [](auto r) { return r; });
    const OnDevice<int> keys(whole), values(stable_order<int>(n, std::less<>()));
    triarch::sort_pairs(keys.begin(), values.begin(), n, 9, down);
    const auto order =
        stable_order<int>(n, [&](int i, int j) { return (whole[i] & 511) > (whole[j] & 511); });
    EXPECT(values.read() == order && keys.read() == in_order(whole, order));
    triarch::sort_keys(keys.begin(), keys.end());
    std::sort(whole.begin(), whole.end());
    EXPECT(keys.read() == whole);
  }
}

void members_of_structs_from_the_last() {
  struct Event {
    std::int64_t time;
    int id;
    std::uint16_t half, untouched;
  };
  constexpr std::ptrdiff_t back = -std::ptrdiff_t{sizeof(Event)};
  constexpr std::uint16_t halves[] = {0xfc00, 0xbc00, 0x0001, 0x3c00, 0x7c00, 0xfe00};  // to NaN
  for (const std::size_t n : few_counts) {
    const auto times =
        made<std::int64_t>(n, [](auto r) { return r % 9 ? r % 999 - 500 : 1ul << 63; });
    const auto ranks = made<int>(n, [](auto r) { return r % 6; });
    std::vector<Event> events(n);
    for (std::size_t i = 0; i < n; ++i) {
      events[n - 1 - i] = {times[i], int(i), halves[ranks[i]], std::uint16_t(i)};
    }
    const OnDevice<Event> device(events);
    Event* const last = device.end() - 1;

    const OnDevice<int> order{std::vector<int>(n, -1)};
    const triarch_key_array key = {&last->half, TRIARCH_FLOAT16, 0, nullptr};
    triarch::check(
        triarch_argsort_strided(order.begin(), TRIARCH_INT32, n, &key, &back, 1, nullptr));
    EXPECT(order.read() == stable_order<int>(n, [&](int i, int j) { return ranks[i] < ranks[j]; }));

    triarch::check(triarch_sort_pairs_strided(&last->time, TRIARCH_TIME64, back, &last->id,
                                              sizeof(int), back, n, 0, 0, nullptr));
    const auto by_time = stable_order<int>(n, [&](int i, int j) {
      return times[i] != INT64_MIN && (times[j] == INT64_MIN || times[i] < times[j]);
    });
    for (std::size_t i = 0; i < n; ++i) {
      events[n - 1 - i].time = times[by_time[i]], events[n - 1 - i].id = by_time[i];
    }
    EXPECT(same_bytes(device.read(), events));
  }
}

void bad_input_is_refused_and_changes_nothing() {
  const std::vector<int> start = {3, 1, 2, 0};
  const OnDevice<int> a(start), b(start);
  const triarch_key_array key = {a.begin(), TRIARCH_INT32, 0, nullptr};
  const auto argsort = [&](void* order, triarch_type type, std::size_t count) {
    return triarch_argsort(order, type, count, &key, 1, nullptr);
  };
  EXPECT_ERROR(argsort(b.begin(), TRIARCH_INT16, 4), invalid, "order_type is 2");
  EXPECT_ERROR(argsort(nullptr, TRIARCH_INT32, 4), invalid, "order is null");
  EXPECT_ERROR(argsort(a.begin(), TRIARCH_INT32, 4), invalid, "shares memory with keys[0]");
  EXPECT_ERROR(argsort(b.begin() + 1, TRIARCH_INT64, 1), invalid, "order is not aligned");
  EXPECT_ERROR(argsort(b.begin(), TRIARCH_INT32, (1ul << 31) + 1), invalid, "Use a 64-bit one");
  const auto pairs = [&](triarch_type type, void* values, std::size_t size, int bits) {
    return triarch_sort_pairs(a.begin(), type, values, size, 2, bits, nullptr);
  };
  EXPECT_ERROR(pairs(TRIARCH_INT32, b.begin(), 4, 33), invalid, "bits is 33, and a key has 32");
  EXPECT_ERROR(pairs(TRIARCH_FLOAT32, b.begin(), 4, 8), invalid, "A bit limit is for integers");
  EXPECT_ERROR(pairs(TRIARCH_INT32, b.begin(), 0, 0), invalid, "value_size is 0");
  EXPECT_ERROR(pairs(TRIARCH_INT32, a.begin() + 1, 4, 0), invalid, "shares memory with values");
  const auto keys = [&](triarch_type type, std::ptrdiff_t stride) {
    return triarch_sort_keys(a.begin(), type, stride, 2, 0, nullptr);
  };
  EXPECT_ERROR(keys(TRIARCH_COMPLEX64, 8), invalid, "key_type is 13");
  EXPECT_ERROR(keys(TRIARCH_INT32, 1), invalid, "its items of 4 bytes overlap");
  EXPECT_ERROR(keys(TRIARCH_INT32, PTRDIFF_MIN), invalid, "no memory holds 2 items");
  EXPECT_ERROR(triarch_sort_pairs_strided(a.begin(), TRIARCH_INT32, 8, a.begin() + 1, 5, 8, 2, 0, 0,
                                          nullptr),
               invalid, "shares memory with values");
  if (BUILT_BACKEND != TRIARCH_BACKEND_CPU) {
    std::vector<int> host = start;
    EXPECT_ERROR(pairs(TRIARCH_INT32, host.data(), 4, 0), invalid, "but values is on cpu");
  }
  EXPECT(a.read() == start && b.read() == start);
}

}  // namespace

int main() {
  return run_cases(
      {CASE(argsort_by_two_keys_with_and_without_hints), CASE(argsort_by_keys_wider_than_a_word),
       CASE(pairs_compare_only_the_bits_asked_for), CASE(pairs_without_a_limit),
       CASE(equal_keys_keep_their_order), CASE(keys_alone_and_pairs_downward),
       CASE(members_of_structs_from_the_last), CASE(bad_input_is_refused_and_changes_nothing)});
}
