// sort_records against std::stable_sort.
#include "table.hpp"

#include <cmath>
#include <future>

namespace {

// Above the size at which the GPU backends change their method, and not a whole number of tiles.
constexpr std::size_t large = 70001;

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
  for (const std::size_t edge : {1, 32, 64, 256, 1024, 8192, 16384, 32768, 65536, 262144}) {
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

// More tiles than an AMD GPU has processors. With keys of one word, and of two.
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
