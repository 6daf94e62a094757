// Scratch memory from the allocator in a context.
#include "assembly.hpp"
#include "table.hpp"

#include <map>

namespace {

// Its memory starts at odd addresses, and holds no zeros.
struct CountingAllocator : triarch_allocator {
  std::map<void*, std::size_t> lent;
  std::size_t requests = 0, peak = 0;
  bool is_empty = false, got_a_wrong_release = false;

  CountingAllocator() : triarch_allocator{lend, take_back, this} {}

  static void* lend(std::size_t bytes, std::int32_t, void*, void* user) {
    auto& self = *static_cast<CountingAllocator*>(user);
    ++self.requests;
    const triarch::context where(BUILT_BACKEND);
    void* memory = nullptr;
    if (self.is_empty || triarch_malloc(&memory, bytes + 1, &where)) return nullptr;
    triarch_memcpy(memory, Bytes(bytes + 1, 0xab).data(), bytes + 1, nullptr);
    memory = static_cast<char*>(memory) + 1;
    self.lent[memory] = bytes, self.peak = std::max(self.peak, bytes);
    return memory;
  }

  static void take_back(void* memory, std::size_t bytes, std::int32_t, void*, void* user) {
    auto& self = *static_cast<CountingAllocator*>(user);
    self.got_a_wrong_release |= self.lent[memory] != bytes;
    self.lent.erase(memory);
    const triarch::context where(BUILT_BACKEND);
    triarch_synchronize(&where);
    triarch_free(static_cast<char*>(memory) - 1, nullptr);
  }

  triarch::context context() const { return triarch::context(BUILT_BACKEND, -1, nullptr, this); }
};

std::size_t kept_by_the_library() {
  std::size_t bytes = 0;
  triarch::check(triarch_scratch_bytes(&bytes));
  return bytes;
}

Table some_records(std::size_t count) {
  Random random(1);
  Table table(count, 20, random);
  table.add_key(4, TRIARCH_INT32, false, few_values, random);
  table.add_key(8, TRIARCH_FLOAT64, true, any_bits, random);
  return table;
}

triarch_status sort(const Table& table, void* records, const triarch_context& where) {
  return triarch_sort_records(records, table.count, table.size, table.keys.data(), 2, &where);
}

void a_sort_returns_all_that_it_takes_and_keeps_nothing() {
  triarch::check(triarch_release_scratch());
  for (const std::size_t count : {3001, 70001}) {
    CountingAllocator allocator;
    const Table table = some_records(count);
    table.check([&](void* records) { triarch::check(sort(table, records, allocator.context())); });
    EXPECT(allocator.peak >= count * table.size);
    EXPECT(allocator.lent.empty() && !allocator.got_a_wrong_release);
    EXPECT(kept_by_the_library() == 0);
  }
}

void a_checked_sum_keeps_nothing() {
  const Assembly<double, int> data(70001, 16, 3, [](std::size_t, std::size_t r) { return r; });
  const OnDevice<int> index(data.index);
  const OnDevice<double> values(data.values), out(data.start);
  CountingAllocator allocator;
  const triarch::context where = allocator.context();
  triarch::check(triarch_release_scratch());
  triarch::check(triarch_scatter_add(out.begin(), 16, index.begin(), TRIARCH_INT32, values.begin(),
                                     TRIARCH_FLOAT64, data.index.size(), 3, 0, &where));
  EXPECT(out.read() == data.expected && allocator.lent.empty() && kept_by_the_library() == 0);
}

void an_allocator_with_no_memory_leaves_the_data() {
  CountingAllocator allocator;
  allocator.is_empty = true;
  const Table table = some_records(70001);
  const OnDevice<unsigned char> records(table.bytes);
  EXPECT_ERROR(sort(table, records.begin(), allocator.context()), TRIARCH_ERROR_OUT_OF_MEMORY,
               "from the caller's allocator");
  EXPECT(records.read() == table.bytes);
  allocator.release = nullptr;
  EXPECT_ERROR(sort(table, records.begin(), allocator.context()), TRIARCH_ERROR_INVALID_ARGUMENT,
               "Set both allocate and release");
}

// The context of a program that was compiled with Triarch 0.1 ends before the allocator.
void a_shorter_context_has_no_allocator() {
  CountingAllocator allocator;
  triarch::context where = allocator.context();
  where.size = offsetof(triarch_context, allocator);
  const Table table = some_records(3001);
  table.check([&](void* records) { triarch::check(sort(table, records, where)); });
  EXPECT(allocator.requests == 0);
}

}  // namespace

int main() {
  return run_cases({CASE(a_sort_returns_all_that_it_takes_and_keeps_nothing),
                    CASE(a_checked_sum_keeps_nothing),
                    CASE(an_allocator_with_no_memory_leaves_the_data),
                    CASE(a_shorter_context_has_no_allocator)});
}
