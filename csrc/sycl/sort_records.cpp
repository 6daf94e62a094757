// oneDPL's radix sort takes no bit range, so digits go into the narrowest type that holds them, and
// the records' positions travel beside them as values.
#include <triarch/detail/onedpl.hpp>

#include "sycl/workspace.hpp"

#include <algorithm>

namespace triarch::impl {
namespace {

constexpr int digit_bits = 32;
constexpr std::size_t max_groups = 1024;

// Calls f(i) for i in [0, n) and waits. icpx assumes that a range fits an int.
template <class F>
void for_each(sycl::queue& queue, std::size_t n, const F& f) {
  constexpr std::size_t most = std::size_t{1} << 30;
  for (std::size_t first = 0; first < n; first += most) {
    queue
        .parallel_for(sycl::range<1>(std::min(most, n - first)),
                      [=](sycl::id<1> i) { f(first + i[0]); })
        .wait_and_throw();
  }
}

Ranges measure(const SortJob& job, SyclWorkspace& workspace, sycl::queue& queue) {
  const std::size_t width = std::min<std::size_t>(
      256, queue.get_device().get_info<sycl::info::device::max_work_group_size>());
  const std::size_t groups = std::clamp<std::size_t>(job.count / (width * 16), 1, max_groups);
  auto* const parts = reinterpret_cast<Ranges*>(workspace.reserve(groups * sizeof(Ranges), queue));
  const Byte* const records = job.records;
  const std::size_t count = job.count, size = job.record_size;
  const std::size_t share = (count + groups - 1) / groups;
  const Keys keys = job.keys;
  const auto kernel = [=](sycl::nd_item<1> item) {
    const auto group = item.get_group();
    const std::size_t start = item.get_group(0) * share, end = sycl::min(start + share, count);
    for (int k = 0; k < keys.count; ++k) {
      const Code first = load_code(keys.key[k], records);
      Range seen = Range::of(first);
      for (std::size_t i = start + item.get_local_id(0); i < end; i += width) {
        seen.add(load_code(keys.key[k], records + i * size), first);
      }
      const Range all = {sycl::reduce_over_group(group, seen.least, sycl::minimum<Code>()),
                         sycl::reduce_over_group(group, seen.greatest, sycl::maximum<Code>()),
                         sycl::reduce_over_group(group, seen.varying, sycl::bit_or<Code>())};
      if (group.leader()) parts[item.get_group(0)].of[k] = all;
    }
  };
  queue.parallel_for(sycl::nd_range<1>(groups * width, width), kernel).wait_and_throw();
  std::vector<Ranges> on_host(groups);
  queue.copy(parts, on_host.data(), groups).wait_and_throw();
  return merged(on_host.data(), groups, keys.count);
}

struct Arrays {
  Byte* copy;
  void* digits;
  std::uint32_t* positions;
  int* out_of_range;
};

// Sorts the positions by one digit; if `fresh`, they are not set yet. False if a key is out of
// range.
template <class Narrow>
bool sort_by_digit(const SortJob& job, const Ranges& ranges, const Digit& digit, bool fresh,
                   const Arrays& arrays, sycl::queue& queue) {
  auto* const digits = static_cast<Narrow*>(arrays.digits);
  const Byte* const records = job.records;
  const std::size_t size = job.record_size;
  const Keys keys = job.keys;
  for_each(queue, job.count, [=](std::size_t i) {
    if (fresh) arrays.positions[i] = static_cast<std::uint32_t>(i);
    const Byte* const record[1] = {records + arrays.positions[i] * size};
    Code value[1];
    if (!load_digits(keys, ranges, digit, record, value)) *arrays.out_of_range = 1;
    digits[i] = static_cast<Narrow>(value[0]);
  });
  int out_of_range = 0;
  if (fresh && job.hinted) queue.copy(arrays.out_of_range, &out_of_range, 1).wait_and_throw();
  if (out_of_range) return false;
  oneapi::dpl::stable_sort_by_key(oneapi::dpl::execution::make_device_policy(queue), digits,
                                  digits + job.count, arrays.positions);
  return true;
}

template <class Unit>
void gather(const SortJob& job, const Arrays& arrays, sycl::queue& queue) {
  const std::size_t units = job.record_size / sizeof(Unit);
  const auto* const from = reinterpret_cast<const Unit*>(arrays.copy);
  auto* const to = reinterpret_cast<Unit*>(job.records);
  const std::uint32_t* const positions = arrays.positions;
  queue.memcpy(arrays.copy, job.records, job.bytes()).wait_and_throw();
  // A work-item for each unit, so that neighbours write neighbouring addresses.
  for_each(queue, job.count * units,
           [=](std::size_t u) { to[u] = from[positions[u / units] * units + u % units]; });
}

}  // namespace

void sort_on_queue(const SortJob& job, SyclWorkspace& workspace, sycl::queue& queue) {
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits) {
    Layout layout;
    // The digits are done with before the records are copied, so the two share their place.
    layout.add(std::max(job.bytes(), job.count * sizeof(std::uint32_t)));
    const std::size_t positions_at = layout.add(job.count * sizeof(std::uint32_t));
    const std::size_t flag_at = layout.add(sizeof(int));
    Byte* const scratch = workspace.reserve(layout.size(), queue);
    const Arrays arrays{scratch, scratch, reinterpret_cast<std::uint32_t*>(scratch + positions_at),
                        reinterpret_cast<int*>(scratch + flag_at)};
    if (job.hinted) queue.memset(arrays.out_of_range, 0, sizeof(int)).wait_and_throw();
    for (const Digit& digit : digits) {
      const auto step =
          digit.bits <= 16 ? sort_by_digit<std::uint16_t> : sort_by_digit<std::uint32_t>;
      if (!step(job, ranges, digit, &digit == &digits.front(), arrays, queue)) return false;
    }
    with_unit(job, [&](auto unit) { gather<decltype(unit)>(job, arrays, queue); });
    return true;
  };
  sort_by_ranges(job, digit_bits, [&] { return measure(job, workspace, queue); }, sort);
}

}  // namespace triarch::impl
