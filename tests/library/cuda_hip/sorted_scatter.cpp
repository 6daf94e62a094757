// scatter_add in the order of the rows, which the library only chooses for huge inputs.
#include "../assembly.hpp"
#include "../harness.hpp"
#include "on_the_device.hpp"

namespace {

using namespace triarch::impl;

template <class T, class Row>
ScatterJob job_for(T* out, std::size_t rows, const Row* index, const T* values, std::size_t count,
                   std::size_t width) {
  return {{out, values, width, sizeof(T), std::is_floating_point_v<T>, {}},
          {index, count, rows, sizeof(Row) == 8, true},
          true};
}

template <class T, class Row>
void check_sums(const Assembly<T, Row>& data) {
  const OnDevice<Row> index(data.index);
  const OnDevice<T> values(data.values), out(data.start);
  const ScatterJob job =
      job_for(out.begin(), data.rows, index.begin(), values.begin(), data.index.size(), data.width);
  bool added = false;
  on_the_device([&](DeviceExecutor& executor) { added = add_in_sorted_order(executor, job); });
  EXPECT(added == (data.rows > 1));
  expect(out.read() == (added ? data.expected : data.start), __FILE__, __LINE__, data.name());
}

void every_type_and_pattern() {
  for_patterns<float, int>(14001, 50, check_sums<float, int>);
  for_patterns<double, std::int64_t>(3001, 24, check_sums<double, std::int64_t>);
  for_patterns<std::uint32_t, int>(700, 300, check_sums<std::uint32_t, int>);
  for_patterns<std::uint64_t, int>(3001, 33, check_sums<std::uint64_t, int>);
}

void a_bad_index_adds_nothing() {
  for (const int bad : {-1, 1000, 1 << 20}) {
    Assembly<float, int> data(3001, 1000, 50, [](std::size_t, std::size_t r) { return r; });
    data.index[2999] = bad;
    std::string message;
    const OnDevice<int> index(data.index);
    const OnDevice<float> values(data.values), out(data.start);
    try {
      on_the_device([&](DeviceExecutor& executor) {
        add_in_sorted_order(executor,
                            job_for(out.begin(), 1000, index.begin(), values.begin(), 3001, 50));
      });
    } catch (const Failure& failure) {
      message = failure.what();
    }
    EXPECT(message.find("index[2999] is " + std::to_string(bad)) == 0 && out.read() == data.start);
  }
}

// The choice reads the index alone, so the rows need not exist.
void it_is_chosen_for_an_index_that_jumps() {
  constexpr std::size_t count = 1 << 17, rows = count / 8, width = 4096;
  for (const bool jumps : {false, true}) {
    std::vector<int> at(count);
    for (std::size_t i = 0; i < count; ++i) at[i] = (jumps ? i * 7919 : i / 8) % rows;
    const OnDevice<int> index(at);
    const OnDevice<float> one({1});
    const ScatterJob job = job_for(one.begin(), rows, index.begin(), one.begin(), count, width);
    on_the_device(
        [&](DeviceExecutor& executor) { EXPECT(gains_by_sorting(executor, job) == jumps); });
  }
}

}  // namespace

int main() {
  return run_cases({CASE(every_type_and_pattern), CASE(a_bad_index_adds_nothing),
                    CASE(it_is_chosen_for_an_index_that_jumps)});
}
