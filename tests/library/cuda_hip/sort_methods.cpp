// The methods of the CUDA and HIP sorts that only huge inputs or bad luck would reach. The program
// holds the module's own objects, and calls them with small inputs.
#include "../table.hpp"
#include "backends/cuda_hip/radix_sorts.hpp"
#include "backends/cuda_hip/sample_sort.hpp"

namespace {

using namespace triarch::impl;

template <class F>
void on_the_device(const F& f, Stream stream = nullptr) {
  Pool<DeviceWorkspace> pool;
  const DeviceScope scope({true, false, 0});
  DeviceExecutor executor(pool, scope.where(), stream);
  f(executor);
  executor.wait();
}

Ordering ordering_of(const Table& table, const unsigned char* records) {
  Ordering ordering{table.count, {}, Ordering::Hints::none, {}};
  for (const triarch_key& key : table.keys) {
    const auto size = static_cast<std::uint8_t>(size_of(key.type));
    const Kind kind = key.type >= TRIARCH_FLOAT32 ? Kind::floating
                      : key.type >= TRIARCH_UINT8 ? Kind::unsigned_integer
                                                  : Kind::signed_integer;
    const bool aligned = (table.skew | table.size | key.offset) % size == 0;
    ordering.keys.key[ordering.keys.count++] = {records, table.size, key.offset,          0,
                                                size,    kind,       key.descending != 0, aligned};
  }
  return ordering;
}

// Checks `sort(executor, job)` with a SortJob and with an ArgsortJob.
template <class Sort>
void check_both_jobs(const Table& table, const Sort& sort, Stream stream = nullptr) {
  table.check([&](unsigned char* records) {
    const Ordering ordering = ordering_of(table, records);
    const OnDevice<unsigned> order{std::vector<unsigned>(table.count)};
    const auto both = [&](DeviceExecutor& executor) {
      sort(executor, ArgsortJob{ordering, {order.begin(), false}});
      sort(executor, SortJob{ordering, {records, table.size}});
    };
    on_the_device(both, stream);
    EXPECT(order.read() == table.order_on_host());
  });
}

Table with_keys(std::size_t count, std::size_t size, int key_count, Random& random) {
  Table table(count, size, random);
  for (int k = 0; k < key_count; ++k) {
    const auto type = static_cast<triarch_type>(TRIARCH_INT8 + random() % 10);
    table.add_key(8 * k, type, random() % 2, Spread(random() % spreads), random);
  }
  return table;
}

Cargo cargo_of(const ArgsortJob& job) {
  return {{}, 0, job.order};
}

Cargo cargo_of(const SortJob& job) {
  Cargo cargo{};
  cargo.add(job.records);
  return cargo;
}

void sort_in_shape(DeviceExecutor& executor, const Load& load, const SortShape& shape) {
  sample_sort(executor, load, shape, executor.scratch(sample_sort(executor, load, shape, nullptr)));
}

void buckets_that_do_not_fit_are_taken_in_pieces() {
  Random random(1);
  for (int trial = 0; trial < 16; ++trial) {
    check_both_jobs(with_keys(3001, 32, trial % 4 + 1, random), [&](auto& executor, auto job) {
      const Load load{static_cast<unsigned>(job.count), job.keys, cargo_of(job)};
      SortShape shape = shape_for(executor, load).value();
      shape.levels = trial / 4, shape.oversampling = 1;
      shape.capacity = 512, shape.bucket_threads = 64;
      sort_in_shape(executor, load, shape);
    });
  }
}

// As many as tens of millions of items would have.
void many_samples_are_merged_in_two_steps() {
  Random random(7);
  Table table(70001, 12, random);
  table.add_key(0, TRIARCH_INT64, false, multiples, random);
  check_both_jobs(table, [&](auto& executor, auto job) {
    const Load load{static_cast<unsigned>(job.count), job.keys, cargo_of(job)};
    SortShape shape = shape_for(executor, load).value();
    shape.oversampling = 65536 >> shape.levels;
    sort_in_shape(executor, load, shape);
  });
}

const auto by_radix = [](DeviceExecutor& executor, const auto& job) { radix_sort(executor, job); };

// The sizes take each unit of a move, and the last is too long to cluster.
void the_radix_sort_takes_any_keys_with_a_stream_or_without() {
  Random random(2);
  Stream stream;
  EXPECT(!TRIARCH_GPU(StreamCreate)(&stream));
  for (const std::size_t size : {32, 33, 34, 36, 40, 200}) {
    for (int keys = 1; keys <= 4; ++keys) {
      check_both_jobs(with_keys(keys % 2 ? 9001 : 300, size, keys, random), by_radix);
    }
    check_both_jobs(with_keys(9001, size, 2, random), by_radix, stream);
  }
  EXPECT(!TRIARCH_GPU(StreamDestroy)(stream));
}

// Enough for several clusters, and for rocPRIM to radix-sort where it would merge up to 2^20.
void the_radix_sort_of_a_million_records() {
  Random random(3);
  Table table(1100003, 24, random);
  table.add_key(0, TRIARCH_INT32, true, few_values, random);
  table.add_key(8, TRIARCH_FLOAT64, false, any_bits, random);
  table.check([&](unsigned char* records) {
    const SortJob job{ordering_of(table, records), {records, table.size}};
    on_the_device([&](DeviceExecutor& executor) { radix_sort(executor, job); });
  });
}

void the_radix_sort_survives_a_wrong_hint() {
  Random random(4);
  Table table(9001, 8, random);
  table.add_key(0, TRIARCH_UINT32, false, multiples, random);
  for (const EncodedKey greatest : {100, 48000}) {
    check_both_jobs(table, [&](DeviceExecutor& executor, auto job) {
      job.hinted = Ordering::Hints::unproven, job.hints.of[0] = {5, greatest, ~EncodedKey{0}};
      radix_sort(executor, job);
    });
  }
}

void an_outlier_that_the_sample_misses_still_widens_the_keys() {
  Random random(8);
  for (const Spread spread : {few_values, one_outlier, any_bits}) {
    Table table(9001, 8, random);
    table.add_key(0, TRIARCH_INT32, false, spread, random);
    check_both_jobs(table, [&](DeviceExecutor& executor, auto job) {
      const std::optional<Ranges> ranges = measure_if_narrow(executor, job, 16);
      EXPECT(ranges.has_value() == (spread == few_values));
      if (ranges) job.hinted = Ordering::Hints::certain, job.hints = *ranges;
      radix_sort(executor, job);
    });
  }
}

// Each record is a key and a value, which go as two strided arrays.
void the_radix_sort_of_strided_pairs() {
  Random random(5);
  for (const Spread spread : {few_values, constant}) {
    Table table(9001, 20, random);
    table.add_key(0, TRIARCH_FLOAT32, true, spread, random);
    table.check([&](unsigned char* records) {
      const PairsJob job{ordering_of(table, records), {records, 4, 20}, {records + 4, 16, 20}};
      on_the_device([&](DeviceExecutor& executor) { radix_sort(executor, job); });
    });
  }
}

// Each record's first bytes are the key, and the others the value. Returns whether it could.
bool vendor_sorts(const Table& table, int bits) {
  const triarch_key& key = table.keys[0];
  const std::size_t key_size = size_of(key.type), value_size = table.size - key_size;
  const auto column = [&](const std::vector<unsigned>& order, std::size_t at, std::size_t size) {
    Bytes bytes;
    for (const unsigned i : order)
      bytes.insert(bytes.end(), table.record(i) + at, table.record(i) + at + size);
    return bytes;
  };
  std::vector<unsigned> given(table.count);
  std::iota(given.begin(), given.end(), 0);
  const OnDevice<Byte> keys(column(given, 0, key_size)),
      values(column(given, key_size, value_size));
  PairsJob job{
      ordering_of(table, keys.begin()), {keys.begin(), key_size}, {values.begin(), value_size}};
  Table compared = table;
  if (bits) {
    job.limit_to(bits);
    compared.keys[0].type = bits == 8 ? TRIARCH_UINT8 : TRIARCH_UINT16;
  }
  if (!vendor_can_sort(job)) return false;
  on_the_device([&](DeviceExecutor& executor) { vendor_sort(executor, job); });
  const std::vector<unsigned> order = compared.order_on_host();
  EXPECT(keys.read() == column(order, 0, key_size));
  EXPECT(values.read() == column(order, key_size, value_size));
  return true;
}

void the_vendor_sorts_plain_pairs() {
  Random random(6);
  const auto pairs = [&](std::size_t count, triarch_type type, std::size_t value_size,
                         bool descending, Spread spread) {
    Table table(count, size_of(type) + value_size, random);
    table.add_key(0, type, descending, spread, random);
    return table;
  };
  // rocPRIM has a method for each of these counts.
  for (const std::size_t count : {300, 9001, 1100003}) {
    EXPECT(vendor_sorts(pairs(count, TRIARCH_INT32, 4, false, any_bits), 8));
  }
  if (BUILT_BACKEND != TRIARCH_BACKEND_CUDA) return;
  for (const std::size_t value_size : {0, 4, 8}) {
    EXPECT(vendor_sorts(pairs(9001, TRIARCH_INT64, value_size, false, any_bits), 16));
    EXPECT(vendor_sorts(pairs(9001, TRIARCH_INT32, value_size, true, any_bits), 16));
    for (const triarch_type type : {TRIARCH_INT32, TRIARCH_UINT32, TRIARCH_FLOAT32}) {
      for (const Spread spread : {any_bits, extremes}) {
        EXPECT(vendor_sorts(pairs(300007, type, value_size, false, spread), 0));
        EXPECT(vendor_sorts(pairs(300007, type, value_size, true, spread), 0));
      }
    }
  }
}

}  // namespace

int main() {
  return run_cases({CASE(buckets_that_do_not_fit_are_taken_in_pieces),
                    CASE(many_samples_are_merged_in_two_steps),
                    CASE(the_radix_sort_takes_any_keys_with_a_stream_or_without),
                    CASE(the_radix_sort_of_a_million_records),
                    CASE(the_radix_sort_survives_a_wrong_hint),
                    CASE(an_outlier_that_the_sample_misses_still_widens_the_keys),
                    CASE(the_radix_sort_of_strided_pairs), CASE(the_vendor_sorts_plain_pairs)});
}
