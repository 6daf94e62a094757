// sort_records against std::stable_sort, with a comparator that shares no code with the library.
#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <future>
#include <limits>
#include <numeric>
#include <random>

namespace {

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

std::size_t size_of(triarch_type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

int three_way(const triarch_key& key, const unsigned char* left, const unsigned char* right) {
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

  // The bytes around the records must stay as they are.
  Bytes sorted_on_host() const {
    std::vector<const unsigned char*> order(count);
    for (std::size_t i = 0; i < count; ++i) order[i] = &bytes[skew + i * size];
    std::stable_sort(order.begin(), order.end(), [&](auto* a, auto* b) {
      for (const triarch_key& key : keys) {
        if (const int sign = three_way(key, a, b)) return sign < 0;
      }
      return false;
    });
    Bytes sorted = bytes;
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&sorted[skew + i * size], order[i], size);
    return sorted;
  }

  void check() const {
    const OnDevice<unsigned char> device(bytes);
    triarch::check(triarch_sort_records(device.begin() + skew, count, size, keys.data(),
                                        keys.size(), nullptr));
    std::string what = std::to_string(count) + " records of " + std::to_string(size) + ", keys";
    for (const triarch_key& key : keys) {
      what += " " + std::to_string(key.type) + "@" + std::to_string(key.offset);
    }
    expect(device.read() == sorted_on_host(), __FILE__, __LINE__, what);
  }
};

// Above the size at which the GPU backends change their method, and not a whole number of tiles.
constexpr std::size_t large = 140001;

void every_type_direction_and_spread() {
  Random random(1);
  for (triarch_type type = TRIARCH_INT8; type <= TRIARCH_FLOAT64; ++type) {
    for (int spread = 0; spread < spreads; ++spread) {
      for (const std::size_t count : {std::size_t{33}, std::size_t{2500}, large}) {
        for (const bool descending : {false, true}) {
          Table table(count, 16, random);
          table.add_key(8, type, descending, Spread(spread), random);
          table.check();
        }
      }
    }
  }
}

void sizes_around_tiles() {
  Random random(2);
  for (const std::size_t edge : {1, 32, 64, 1024, 2048, 32768, 65536, 81920, 131072, 262144}) {
    for (const std::size_t count : {edge - 1, edge, edge + 1}) {
      Table table(count, 20, random);
      table.add_key(4, TRIARCH_INT32, false, extremes, random);
      table.add_key(8, TRIARCH_UINT32, false, extremes, random);
      table.check();
    }
  }
}

void random_layouts() {
  Random random(3);
  const std::size_t counts[] = {2, 100, 1500, 20000, large};
  const std::size_t paddings[] = {0, 0, 1, 4, 8, 23, 40, 100, 270};
  for (int trial = 0; trial < 120; ++trial) {
    const bool packed = random() % 2;
    std::vector<std::pair<std::size_t, triarch_type>> fields;
    std::size_t size = 0;
    for (std::size_t k = random() % 4 + 1; k; --k) {
      const auto type = static_cast<triarch_type>(TRIARCH_INT8 + random() % 10);
      if (!packed) size += -size % size_of(type);
      fields.emplace_back(size, type);
      size += size_of(type);
    }
    size += paddings[random() % std::size(paddings)];
    if (!packed) size += -size % 8;
    std::shuffle(fields.begin(), fields.end(), random);
    Table table(counts[trial % std::size(counts)], size, random, random() % 3 * (packed ? 1 : 8));
    for (const auto& [offset, type] : fields) {
      table.add_key(offset, type, random() % 2, Spread(random() % spreads), random);
    }
    table.check();
  }
}

// Each key matters only where those before it tie, so they take few values over their whole width.
void keys_of_256_bits() {
  Random random(4);
  Table table(large, 40, random);
  table.add_key(0, TRIARCH_FLOAT64, true, extremes, random);
  table.add_key(8, TRIARCH_INT64, false, extremes, random);
  table.add_key(16, TRIARCH_UINT64, true, extremes, random);
  table.add_key(24, TRIARCH_FLOAT64, false, any_bits, random);
  table.check();
}

// Large enough for the GPU backends to cluster their copy, and for rocPRIM to radix-sort where it
// would merge up to 2^20. With one digit and with two.
void a_million_records() {
  Random random(5);
  for (const triarch_type second : {TRIARCH_FLOAT32, TRIARCH_FLOAT64}) {
    Table table(1100003, 24, random);
    table.add_key(0, TRIARCH_INT32, true, few_values, random);
    table.add_key(8, second, false, any_bits, random);
    table.check();
  }
}

void hints_never_change_the_result() {
  Random random(6);
  const std::int32_t ranges[][2] = {{-3, 3}, {INT32_MIN, INT32_MAX}, {-2, 3}, {-3, 2}, {0, 0}};
  const float energies[][2] = {{5, 48000}, {-INFINITY, INFINITY}, {6, 7}};
  for (const std::size_t size : {12, 200}) {
    for (const auto& range : ranges) {
      for (const auto& energy : energies) {
        Table table(large, size, random);
        table.add_key(0, TRIARCH_INT32, random() % 2, few_values, random);
        table.add_key(4, TRIARCH_FLOAT32, random() % 2, multiples, random);
        table.keys[0].range = range;
        table.keys[1].range = energy;
        table.check();
      }
    }
  }
}

void threads_sort_at_once() {
  std::vector<std::future<void>> threads;
  for (int seed = 0; seed < 4; ++seed) {
    threads.push_back(std::async(std::launch::async, [seed] {
      Random random(seed);
      for (const std::size_t count : {std::size_t{5000}, large, 2 * large, std::size_t{70}}) {
        Table table(count, 12, random);
        table.add_key(4, TRIARCH_FLOAT32, false, any_bits, random);
        table.check();
      }
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace

int main() {
  return run_cases({CASE(every_type_direction_and_spread), CASE(sizes_around_tiles),
                    CASE(random_layouts), CASE(keys_of_256_bits), CASE(a_million_records),
                    CASE(hints_never_change_the_result), CASE(threads_sort_at_once)});
}
