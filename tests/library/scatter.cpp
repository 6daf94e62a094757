// scatter_add and ScatterPlan.
#include "assembly.hpp"
#include "harness.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <limits>
#include <thread>

namespace {

constexpr triarch_status invalid = TRIARCH_ERROR_INVALID_ARGUMENT;
constexpr triarch_status out_of_range = TRIARCH_ERROR_INDEX_OUT_OF_RANGE;
using triarch::detail::type_of;

template <class T, class Index>
void check_every_way(const Assembly<T, Index>& data) {
  const OnDevice<Index> index(data.index);
  const OnDevice<T> values(data.values);
  const std::size_t count = data.index.size();
  for (const std::uint32_t flags : {0u, TRIARCH_UNCHECKED}) {
    const OnDevice<T> out(data.start);
    triarch::check(triarch_scatter_add(out.begin(), data.rows, index.begin(), type_of<Index>(),
                                       values.begin(), type_of<T>(), count, data.width, flags,
                                       nullptr));
    expect(out.read() == data.expected, __FILE__, __LINE__, data.name());
  }
  const OnDevice<T> out(data.start);
  triarch_scatter_plan* plan = nullptr;
  triarch::check(triarch_scatter_plan_create(&plan, data.rows, index.begin(), type_of<Index>(),
                                             count, nullptr));
  const triarch_status status = triarch_scatter_plan_add(
      plan, out.begin(), data.rows, values.begin(), type_of<T>(), count, data.width, nullptr);
  triarch_scatter_plan_destroy(plan);
  triarch::check(status);
  expect(out.read() == data.expected, __FILE__, __LINE__, "planned: " + data.name());
}

void every_width_type_and_pattern() {
  for (const std::size_t count : {0, 1, 129, 70001}) {
    for (const std::size_t width : {1, 2, 3, 4, 5, 6, 9}) {
      for_patterns<double, int>(count, width, check_every_way<double, int>);
    }
    for (const std::size_t width : {1, 2, 3, 4, 6, 7, 9}) {
      for_patterns<float, std::int64_t>(count, width, check_every_way<float, std::int64_t>);
    }
  }
  for_patterns<float, unsigned>(700, 300, check_every_way<float, unsigned>);
  for_patterns<double, std::uint64_t>(400000, 1, check_every_way<double, std::uint64_t>);
}

// Enough that each group of an H100 keeps a cache, and that a plan has windows.
void hot_rows_among_millions_of_contributions() {
  const auto skewed = [](std::size_t, std::size_t r) { return r % 4 ? r % 50 * 997 : r; };
  check_every_way(Assembly<double, int>(3200001, 100003, 1, skewed));
  check_every_way(Assembly<float, int>(500001, 100003, 3, skewed));
}

// Rows of three put a small integer at every place within a word.
template <class T, int Width = 3, class Make>
void check_values_and_a_scalar(const Make& make) {
  using Row = std::array<T, Width>;
  constexpr std::size_t count = 24001;
  for (const std::size_t rows : {5, 9001}) {
    std::vector<int> at(count);
    std::vector<Row> addends(count), expected(rows);
    std::mt19937_64 random(rows);
    const T scalar = make(random());
    for (std::size_t i = 0; i < count; ++i) {
      at[i] = random() % rows;
      for (int c = 0; c < Width; ++c)
        expected[at[i]][c] += (addends[i][c] = make(random())) + scalar;
    }
    const OnDevice<int> index(at);
    const OnDevice<Row> values(addends), out{std::vector<Row>(rows)};
    triarch::scatter_add(out.begin(), rows, index.begin(), values.begin(), count);
    triarch::scatter_add_scalar(out.begin(), rows, index.begin(), scalar, count);
    EXPECT(out.read() == expected);
  }
}

void integers_complex_numbers_and_scalars() {
  const auto any = [](std::uint64_t bits) { return bits; };
  const auto small = [](std::uint64_t bits) { return int(bits % 19) - 9; };
  check_values_and_a_scalar<std::uint8_t>(any);
  check_values_and_a_scalar<std::int16_t>(any);
  check_values_and_a_scalar<int>(small);
  check_values_and_a_scalar<std::uint64_t>(any);
  check_values_and_a_scalar<int, 1>(small);
  check_values_and_a_scalar<std::uint64_t, 1>(any);
  check_values_and_a_scalar<double>(small);
  using Complex = std::complex<float>;
  check_values_and_a_scalar<Complex>(
      [&](auto bits) { return Complex(small(bits), bits % 7 + 10); });

  using Wide = std::complex<double>;
  const OnDevice<int> index({1, 1});
  const OnDevice<Wide> values({Wide(1, 2), Wide(3, 5)}), out{std::vector<Wide>(2)};
  triarch::ScatterPlan(2, index.begin(), 2).add(out.begin(), values.begin());
  EXPECT(out.read() == std::vector<Wide>({Wide(0, 0), Wide(4, 7)}));
}

// Against a plan on the CPU, so against another order of work altogether.
void a_plan_gives_the_same_bits_everywhere() {
  const auto check = [](Assembly<float, int> data) {
    using Row = float[3];
    for (std::size_t i = 0; i < data.values.size(); ++i) data.values[i] *= std::exp(i % 23 * 0.7f);
    std::vector<float> on_host = data.start;
    triarch::ScatterPlan(data.rows, data.index.data(), data.index.size())
        .add(reinterpret_cast<Row*>(on_host.data()), reinterpret_cast<Row*>(data.values.data()));
    const OnDevice<float> values(data.values);
    for (int made = 0; made < 2; ++made) {
      const triarch::ScatterPlan plan(data.rows, OnDevice<int>(data.index).begin(),
                                      data.index.size());
      for (int run = 0; run < 2; ++run) {
        const OnDevice<float> out(data.start);
        plan.add(reinterpret_cast<Row*>(out.begin()), reinterpret_cast<Row*>(values.begin()));
        EXPECT(out.read() == on_host);
      }
    }
  };
  for_patterns<float, int>(100003, 3, check);
  check({3200001, 100003, 3, [](std::size_t, std::size_t r) { return r % 4 ? r % 50 : r; }});
}

void nan_and_infinity_stay_in_their_rows() {
  for (const std::size_t count : {6, 6000}) {
    std::vector<int> rows(count);
    for (std::size_t i = 0; i < count; ++i) rows[i] = i % 3;
    std::vector<double> numbers(count, 1);
    numbers[0] = NAN, numbers[count - 1] = INFINITY;
    const OnDevice<int> index(rows);
    const OnDevice<double> values(numbers), out({0, 0, 0, 5});
    triarch::scatter_add(out.begin(), 4, index.begin(), values.begin(), count);
    const std::vector<double> sums = out.read();
    EXPECT(std::isnan(sums[0]) && sums[1] == count / 3 && sums[2] == INFINITY && sums[3] == 5);
  }
}

template <class Index>
void check_bad_index(Index bad, const char* words, std::size_t size = 3) {
  std::vector<Index> rows((1 << 20) + 9, 1);
  rows[rows.size() - 2] = bad;
  const OnDevice<Index> index(rows);
  const std::vector<float> start(size, 2);
  const OnDevice<float> values(std::vector<float>(rows.size(), 1)), out(start);
  EXPECT(
      fails_with(triarch_scatter_add(out.begin(), size, index.begin(), type_of<Index>(),
                                     values.begin(), TRIARCH_FLOAT32, rows.size(), 1, 0, nullptr),
                 out_of_range, words));
  triarch_scatter_plan* plan = nullptr;
  EXPECT(fails_with(triarch_scatter_plan_create(&plan, size, index.begin(), type_of<Index>(),
                                                rows.size(), nullptr),
                    out_of_range, words));
  EXPECT(!plan && out.read() == start);
}

void an_index_out_of_range_is_named_and_adds_nothing() {
  check_bad_index<int>(3, "index[1048583] is 3, but the output has 3 rows");
  check_bad_index<int>(600000, "has 600000 rows", 600000);  // too many to sum aside
  check_bad_index<int>(-1, "is -1,");
  check_bad_index<unsigned>(~0u, "is 4294967295,");
  check_bad_index<std::int64_t>(1l << 32, "is 4294967296,");
  check_bad_index<std::int64_t>(-5, "is -5,");
}

void bad_input_is_refused_and_changes_nothing() {
  const OnDevice<int> index({0, 1});
  const OnDevice<double> values({1, 2}), out({3, 4});
  const auto add = [&](void* to, std::size_t rows, triarch_type type, std::uint32_t flags = 0) {
    return triarch_scatter_add(to, rows, index.begin(), TRIARCH_INT32, values.begin(), type, 2, 1,
                               flags, nullptr);
  };
  EXPECT_ERROR(add(out.begin(), 2, TRIARCH_FLOAT16), invalid,
               "type is 11. Use an integer type, or");
  EXPECT_ERROR(add(out.begin(), 2, TRIARCH_FLOAT64, 2), invalid, "flags is 2");
  EXPECT_ERROR(add(nullptr, 2, TRIARCH_FLOAT64), invalid, "out is null");
  EXPECT_ERROR(add(out.begin(), -1, TRIARCH_FLOAT64), invalid, "Is it a negative number?");
  EXPECT_ERROR(add(out.begin(), 0, TRIARCH_FLOAT64), out_of_range, "the output has no rows");
  EXPECT_ERROR(add(values.begin(), 2, TRIARCH_FLOAT64), invalid, "shares memory with values");
  const auto add_scalar = [&](const void* value) {
    return triarch_scatter_add_scalar(out.begin(), 2, index.begin(), TRIARCH_INT32, value,
                                      TRIARCH_FLOAT64, 2, 1, 0, nullptr);
  };
  EXPECT_ERROR(add_scalar(nullptr), invalid, "value is null");

  triarch_scatter_plan* plan = nullptr;
  EXPECT_ERROR(
      triarch_scatter_plan_create(&plan, 2, index.begin(), TRIARCH_INT32, 1ul << 32, nullptr),
      invalid, "at most 4294967295");
  triarch::check(triarch_scatter_plan_create(&plan, 2, index.begin(), TRIARCH_INT32, 2, nullptr));
  const auto planned = [&](double* to, std::size_t rows, const double* from) {
    return triarch_scatter_plan_add(plan, to, rows, from, TRIARCH_FLOAT64, 2, 1, nullptr);
  };
  EXPECT_ERROR(planned(out.begin(), 1, values.begin()), invalid, "adds 2 values into 2 rows");
  EXPECT_ERROR(
      triarch_scatter_plan_add(plan, out.begin(), 2, values.begin(), TRIARCH_INT64, 2, 1, nullptr),
      invalid, "Use scatter_add");
  if (BUILT_BACKEND != TRIARCH_BACKEND_CPU) {
    EXPECT_ERROR(add_scalar(values.begin()), invalid, "a number in host memory");
    double host[4] = {};
    EXPECT_ERROR(add(host, 2, TRIARCH_FLOAT64), invalid, "out is on cpu, but values is on");
    EXPECT_ERROR(planned(host, 2, host + 2), invalid, "but out is on cpu");
  }
  triarch_scatter_plan_destroy(plan);
  triarch_scatter_plan_destroy(nullptr);
  EXPECT(out.read() == std::vector<double>({3, 4}));
}

void threads_share_a_plan_and_the_scratch() {
  const Assembly<double, int> data(50000, 40, 1, [](std::size_t, std::size_t r) { return r; });
  const OnDevice<int> index(data.index);
  const OnDevice<double> values(data.values);
  const triarch::ScatterPlan plan(40, index.begin(), 50000);
  std::atomic<int> right{0};
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([&] {
      for (int round = 0; round < 10; ++round) {
        const OnDevice<double> planned(data.start), added(data.start);
        plan.add(planned.begin(), values.begin());
        triarch::scatter_add(added.begin(), 40, index.begin(), values.begin(), 50000);
        right += planned.read() == data.expected && added.read() == data.expected;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT(right == 40);
}

}  // namespace

int main() {
  return run_cases(
      {CASE(every_width_type_and_pattern), CASE(hot_rows_among_millions_of_contributions),
       CASE(integers_complex_numbers_and_scalars), CASE(a_plan_gives_the_same_bits_everywhere),
       CASE(nan_and_infinity_stay_in_their_rows),
       CASE(an_index_out_of_range_is_named_and_adds_nothing),
       CASE(bad_input_is_refused_and_changes_nothing), CASE(threads_share_a_plan_and_the_scratch)});
}
