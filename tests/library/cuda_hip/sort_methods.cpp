// The methods of the CUDA and HIP sorts that only huge inputs or bad luck would reach. The program
// holds the module's own objects, and calls them with small inputs.
#include "../ordering.hpp"
#include "backends/cuda_hip/radix_sort.hpp"
#include "backends/cuda_hip/sample_sort.hpp"
#include "on_the_device.hpp"

namespace {

using namespace triarch::impl;

// Checks `sort(executor, job)` for an argsort, a sorted copy and a sort in place.
template <class Sort>
void check_each_job(const Table& table, const Sort& sort, Stream stream = nullptr) {
  table.check([&](unsigned char* records) {
    const Ordering ordering = ordering_of(table, records);
    const OnDevice<unsigned> order{std::vector<unsigned>(table.count)};
    const OnDevice<Byte> copy(table.bytes);
    const Records given{records, table.size};
    const auto each = [&](DeviceExecutor& executor) {
      sort(executor, sorting_of(ArgsortJob{ordering, {order.begin(), false}}));
      sort(executor, sorting_of(SortJob{ordering, given, {copy.begin() + table.skew, table.size}}));
      sort(executor, sorting_of(SortJob{ordering, given, given}));
    };
    on_the_device(each, stream);
    EXPECT(order.read() == table.order_on_host());
    EXPECT(copy.read() == table.sorted_on_host());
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

// Each record's first bytes go into an array of keys, and the others into one of values. The keys
// are also sorted into 64-bit positions, in place of values of 4 bytes.
template <class Sort>
void check_as_arrays(const Table& table, const Sort& sort) {
  const std::size_t key_size = size_of(table.keys[0].type), value_size = table.size - key_size;
  const auto column = [&](const std::vector<unsigned>& order, std::size_t at, std::size_t size) {
    Bytes bytes(table.skew);
    for (const unsigned i : order) {
      bytes.insert(bytes.end(), table.record(i) + at, table.record(i) + at + size);
    }
    bytes.resize(bytes.size() + 16);
    return bytes;
  };
  std::vector<unsigned> given(table.count);
  std::iota(given.begin(), given.end(), 0);
  const OnDevice<Byte> keys(column(given, 0, key_size)),
      values(column(given, key_size, value_size));
  const OnDevice<std::uint64_t> positions{std::vector<std::uint64_t>(table.count)};
  Ordering ordering = ordering_of(table, keys.begin() + table.skew);
  ordering.keys.key[0].stride = key_size, ordering.keys.key[0].aligned = true;
  const bool has_positions = value_size == 4 && key_size <= 4;
  on_the_device([&](DeviceExecutor& executor) {
    if (has_positions) sort(executor, sorting_of(ArgsortJob{ordering, {positions.begin(), true}}));
    sort(executor, sorting_of(PairsJob{ordering,
                                       {keys.begin() + table.skew, key_size},
                                       {values.begin() + table.skew, value_size}}));
  });
  const std::vector<unsigned> order = table.order_on_host();
  EXPECT(keys.read() == column(order, 0, key_size));
  EXPECT(values.read() == column(order, key_size, value_size));
  if (has_positions) EXPECT(std::equal(order.begin(), order.end(), positions.read().begin()));
}

// A radix sort by the bits that vary. It is not for keys that are all the same.
auto by_radix(decltype(&radix_sort_arrays) sort) {
  return [sort](DeviceExecutor& executor, const Sorting& job) {
    Ranges ranges = executor.stream ? known_ranges(job) : measure(executor, job);
    if (!passes_for(job, ranges)) ranges = known_ranges(job);
    EXPECT(sort(executor, job, ranges, true));
  };
}

// The pass that moves whole records makes no order.
void by_moving_records(DeviceExecutor& executor, const Sorting& job) {
  by_radix(job.order.start ? radix_sort_positions : radix_sort_records)(executor, job);
}

void buckets_that_do_not_fit_are_taken_in_pieces() {
  Random random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const Table table = with_keys(33001, 32, trial % 4 + 1, random);
    check_each_job(table, [&](DeviceExecutor& executor, const Sorting& job) {
      ComparisonSort sort(executor, job);
      SampleShape& shape = sort.shape.value();
      shape.levels = 3 + trial / 2, shape.oversampling = 1;
      shape.capacity = 1024, shape.bucket_threads = 128;
      sort.run();
    });
  }
}

// As many as tens of millions of items would have.
void many_samples_are_merged_in_two_steps() {
  Random random(7);
  Table table(70001, 12, random);
  table.add_key(0, TRIARCH_INT64, false, multiples, random);
  check_each_job(table, [&](DeviceExecutor& executor, const Sorting& job) {
    ComparisonSort sort(executor, job);
    sort.shape.value().oversampling = 65536 >> sort.shape->levels;
    sort.run();
  });
}

void the_input_is_split_into_segments() {
  Random random(9);
  for (int keys = 1; keys <= 4; ++keys) {
    for (const Spread spread : {any_bits, few_values}) {
      Table table(40009, 8 * keys + 4, random);
      for (int k = 0; k < keys; ++k) table.add_key(8 * k, TRIARCH_FLOAT64, k % 2, spread, random);
      check_each_job(table, [&](DeviceExecutor& executor, const Sorting& job) {
        ComparisonSort sort(executor, job);
        // An argsort cannot carry more than one such key, and so is left in one piece.
        if (keys == 1) {
          sort.shape = sort.shape_in_segments().value();
          sort.shape->segments = 5, sort.shape->levels = 3;
        } else if (job.order.start) {
          EXPECT(!sort.shape_in_segments());
        } else {
          sort.shape = SampleShape{3, 4, 16, 512, 4, 2048, 256};
        }
        sort.run();
      });
    }
  }
}

// The sizes take each unit of a move.
void positions_are_sorted_by_any_keys_with_a_stream_or_without() {
  Random random(2);
  Stream stream;
  EXPECT(!TRIARCH_GPU(StreamCreate)(&stream));
  const auto sort = by_radix(radix_sort_positions);
  for (const std::size_t size : {32, 33, 34, 36, 40, 200}) {
    for (int keys = 1; keys <= 4; ++keys) {
      check_each_job(with_keys(keys % 2 ? 9001 : 300, size, keys, random), sort);
    }
    check_each_job(with_keys(9001, size, 2, random), sort, stream);
  }
  EXPECT(!TRIARCH_GPU(StreamDestroy)(stream));
}

// The spreads take odd and even numbers of passes.
void records_move_in_each_pass() {
  Random random(3);
  for (const std::size_t size : {7, 8, 10, 20, 24}) {
    for (const Spread spread : {few_values, multiples, any_bits}) {
      Table one(9001, size, random, size == 20 ? 4 : 0), two = one;
      one.add_key(size % 4, spread == any_bits ? TRIARCH_FLOAT32 : TRIARCH_INT32, true, spread,
                  random);
      check_each_job(one, by_moving_records);
      two.add_key(4, TRIARCH_INT16, false, spread, random);
      two.add_key(1, TRIARCH_UINT8, true, few_values, random);
      check_each_job(two, by_moving_records);
    }
  }
}

void plain_arrays_of_every_type() {
  Random random(6);
  for (triarch_type type = TRIARCH_INT8; type <= TRIARCH_FLOAT64; ++type) {
    for (const std::size_t value_size : {0, 4, 8}) {
      if (size_of(type) + value_size == 1) continue;
      for (const Spread spread : {any_bits, extremes, multiples}) {
        Table table(12007, size_of(type) + value_size, random);
        table.add_key(0, type, random() % 2, spread, random);
        check_as_arrays(table, by_radix(radix_sort_arrays));
      }
    }
  }
}

// With all bits sorted, these keys have a pass that only copies: first, last or in between.
void a_digit_that_all_keys_share() {
  Random random(12);
  for (const Spread spread : {constant, multiples}) {
    for (const std::size_t value_size : {0, 4, 8}) {
      for (const triarch_type type : {TRIARCH_UINT32, TRIARCH_FLOAT32, TRIARCH_INT64}) {
        Table table(12007, size_of(type) + value_size, random);
        table.add_key(0, type, random() % 2, spread, random);
        check_as_arrays(table, [](DeviceExecutor& executor, const Sorting& job) {
          EXPECT(radix_sort_arrays(executor, job, known_ranges(job), true));
        });
      }
    }
  }
}

void one_block_takes_every_length() {
  Random random(13);
  using Block = policy::BlockSort;
  const auto sort = [](DeviceExecutor& executor, const Sorting& job) {
    EXPECT(fits_one_block(job));
    radix_sort_in_one_block(executor, job);
  };
  for (unsigned most = Block::threads * Block::most_items_per_thread; most > 1;
       most = most * 5 / 6) {
    for (const triarch_type type : {TRIARCH_INT8, TRIARCH_UINT16, TRIARCH_FLOAT32}) {
      Table pairs(most, size_of(type) + (1 << random() % 4), random), records(most, 8, random);
      for (Table* table : {&pairs, &records}) {
        table->add_key(0, type, random() % 2, Spread(random() % spreads), random);
      }
      check_as_arrays(pairs, sort);
      check_each_job(records, sort);
    }
  }
}

// Enough for the longer tiles, which wait for many before them.
void plain_arrays_in_many_tiles() {
  Random random(10);
  std::size_t count = 0;
  on_the_device([&](DeviceExecutor& executor) {
    using Pass = policy::ArrayPass;
    count = Pass::least_tiles_per_processor * executor.processors() * Pass::threads *
            Pass::items_per_thread(2, 4);
  });
  Table table(count + 77, 6, random);
  table.add_key(0, TRIARCH_INT16, true, any_bits, random);
  check_as_arrays(table, by_radix(radix_sort_arrays));
}

// The arrays start and end within a vector.
void short_integers_are_counted() {
  Random random(11);
  for (const triarch_type type : {TRIARCH_INT8, TRIARCH_UINT8, TRIARCH_INT16, TRIARCH_UINT16}) {
    for (const Spread spread : {any_bits, few_values, extremes}) {
      Table table(spread == extremes ? 5 : 150001, size_of(type), random, 6);
      table.add_key(0, type, random() % 2, spread, random);
      check_as_arrays(table, [](DeviceExecutor& executor, const Sorting& job) {
        EXPECT(can_count(job));
        counting_sort(executor, job);
      });
    }
  }
}

// Each sort must notice the key beyond the guess before it has moved anything.
void a_wrong_guess_of_the_range_changes_nothing() {
  Random random(4);
  Table table(9001, 8, random);
  table.add_key(0, TRIARCH_UINT32, false, one_outlier, random);
  const auto guessing = [](decltype(&radix_sort_arrays) sort) {
    return [sort](DeviceExecutor& executor, const Sorting& job) {
      const bool has_no_order = sort == radix_sort_records && job.order.start;
      const auto usable = has_no_order ? radix_sort_positions : sort;
      for (const EncodedKey greatest : {100, 48000}) {
        EXPECT(!usable(executor, job, {{{0, greatest, ~EncodedKey{0}}}}, false));
      }
      EXPECT(usable(executor, job, known_ranges(job), false));
    };
  };
  check_each_job(table, guessing(radix_sort_positions));
  check_each_job(table, guessing(radix_sort_records));
  check_as_arrays(table, guessing(radix_sort_arrays));
}

void a_guess_from_a_sample_holds_unless_there_is_an_outlier() {
  Random random(8);
  for (const Spread spread : {few_values, multiples, one_outlier}) {
    Table table(40009, 8, random);
    table.add_key(0, TRIARCH_INT32, false, spread, random);
    check_each_job(table, [&](DeviceExecutor& executor, const Sorting& job) {
      const Ranges guess = widened(job, measure_sample(executor, job)).value();
      EXPECT(passes_for(job, guess) <= 2);
      const bool held = radix_sort_positions(executor, job, guess, false);
      EXPECT(held == (spread != one_outlier));
      if (!held) by_radix(radix_sort_positions)(executor, job);
    });
  }
}

// The hint may be right, too narrow, or of one value, which leaves nothing to sort if it is right.
void a_hint_is_taken_and_checked() {
  Random random(14);
  for (const Spread spread : {constant, one_outlier}) {
    Table table(policy::Choice::take_hints_from, 4, random);
    table.add_key(0, TRIARCH_UINT32, false, spread, random);
    const OnDevice<Byte> keys(table.bytes);
    const std::vector<unsigned> expected = table.order_on_host();
    for (const Range hint : {Range{42, 42, 0}, Range{0, 99, ~EncodedKey{0}}}) {
      const OnDevice<unsigned> order{std::vector<unsigned>(table.count, 7)};
      ArgsortJob job{ordering_of(table, keys.begin()), {order.begin(), false}};
      job.hinted = Ordering::Hints::unproven, job.hints.of[0] = hint;
      on_the_device([&](DeviceExecutor& executor) { run(executor, job); });
      EXPECT(order.read() == expected);
    }
  }
}

// Each record is a key and a value, which go as two strided arrays.
void the_radix_sorts_take_strided_pairs() {
  Random random(5);
  for (const auto sort : {radix_sort_positions, radix_sort_records}) {
    for (const Spread spread : {few_values, constant}) {
      Table table(9001, 20, random);
      table.add_key(0, TRIARCH_FLOAT32, true, spread, random);
      table.check([&](unsigned char* records) {
        const PairsJob job{ordering_of(table, records), {records, 4, 20}, {records + 4, 16, 20}};
        on_the_device([&](DeviceExecutor& executor) { by_radix(sort)(executor, sorting_of(job)); });
      });
    }
  }
}

}  // namespace

int main() {
  return run_cases({CASE(buckets_that_do_not_fit_are_taken_in_pieces),
                    CASE(many_samples_are_merged_in_two_steps),
                    CASE(the_input_is_split_into_segments),
                    CASE(positions_are_sorted_by_any_keys_with_a_stream_or_without),
                    CASE(records_move_in_each_pass), CASE(plain_arrays_of_every_type),
                    CASE(a_digit_that_all_keys_share), CASE(one_block_takes_every_length),
                    CASE(plain_arrays_in_many_tiles), CASE(short_integers_are_counted),
                    CASE(a_wrong_guess_of_the_range_changes_nothing),
                    CASE(a_guess_from_a_sample_holds_unless_there_is_an_outlier),
                    CASE(a_hint_is_taken_and_checked), CASE(the_radix_sorts_take_strided_pairs)});
}
