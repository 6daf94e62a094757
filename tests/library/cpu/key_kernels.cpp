// The CPU's sort of plain keys, with each set of kernels that this processor can run. The library
// itself only ever takes the fastest.
#include "../ordering.hpp"
#include "backends/cpu/key_sort/sort_keys.hpp"

namespace {

using namespace triarch::impl;

enum class Arrangement { as_drawn, in_order, reversed };

void check(Table table, Arrangement arrangement) {
  const triarch_key& key = table.keys[0];
  if (arrangement != Arrangement::as_drawn) {
    Table other = table;
    other.keys[0].descending ^= arrangement == Arrangement::reversed;
    table.bytes = other.sorted_on_host();
  }
  const Bytes expected = table.sorted_on_host();
  for (const AllKeyKernels* kernels : usable_key_kernels()) {
    Bytes keys = table.bytes;
    Byte* const first = keys.data() + table.skew;
    HostWorkspace workspace;
    HostExecutor executor(workspace);
    sort_keys(executor, PairsJob{ordering_of(table, first), {first, table.size}, {nullptr, 0}},
              *kernels);
    expect(keys == expected, __FILE__, __LINE__,
           std::to_string(table.count) + " keys of type " + std::to_string(key.type));
  }
}

void check_every_type(std::size_t count, Random& random) {
  for (triarch_type type = TRIARCH_INT8; type <= TRIARCH_FLOAT64; ++type) {
    Table table(count, size_of(type), random, 8);
    table.add_key(0, type, random() % 2, Spread(random() % spreads), random);
    check(table, Arrangement(random() % 5 % 3));
  }
}

// The sorting networks end at 256 keys.
void every_short_length() {
  Random random(1);
  for (std::size_t count = 2; count < 600; ++count) check_every_type(count, random);
}

void lengths_for_one_thread_and_for_several() {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) check_every_type(5000 + random() % 9000, random);
  for (int trial = 0; trial < 3; ++trial) check_every_type(270000 + random() % 9000, random);
}

}  // namespace

int main() {
  return run_cases({CASE(every_short_length), CASE(lengths_for_one_thread_and_for_several)});
}
