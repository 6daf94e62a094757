// oneDPL's radix sort takes no bit range, so digits go into the narrowest type that holds them, and
// the items' positions travel beside them as values.
#include <triarch/detail/onedpl.hpp>

#include "backends/sycl/executor.hpp"

#include <algorithm>

namespace triarch::impl {
namespace {

constexpr int digit_bits = 32;
constexpr std::size_t max_groups = 1024;

Ranges measure(DeviceExecutor& executor, const Ordering& job) {
  sycl::queue& queue = executor.queue;
  const std::size_t width = std::min<std::size_t>(
      256, queue.get_device().get_info<sycl::info::device::max_work_group_size>());
  const std::size_t groups = std::clamp<std::size_t>(job.count / (width * 16), 1, max_groups);
  auto* const parts = reinterpret_cast<Ranges*>(executor.scratch(groups * sizeof(Ranges)));
  const std::size_t count = job.count;
  const std::size_t share = (count + groups - 1) / groups;
  const Keys keys = job.keys;
  const auto kernel = [=](sycl::nd_item<1> item) {
    const auto group = item.get_group();
    const std::size_t start = item.get_group(0) * share, end = sycl::min(start + share, count);
    for (int k = 0; k < keys.count; ++k) {
      const EncodedKey first = load_code(keys.key[k], 0);
      Range seen = Range::of(first);
      for (std::size_t i = start + item.get_local_id(0); i < end; i += width) {
        seen.add(load_code(keys.key[k], i), first);
      }
      const Range all = {sycl::reduce_over_group(group, seen.least, sycl::minimum<EncodedKey>()),
                         sycl::reduce_over_group(group, seen.greatest, sycl::maximum<EncodedKey>()),
                         sycl::reduce_over_group(group, seen.varying, sycl::bit_or<EncodedKey>())};
      if (group.leader()) parts[item.get_group(0)].of[k] = all;
    }
  };
  queue.parallel_for(sycl::nd_range<1>(groups * width, width), kernel).wait_and_throw();
  std::vector<Ranges> on_host(groups);
  queue.copy(parts, on_host.data(), groups).wait_and_throw();
  return merged(on_host.data(), groups, keys.count);
}

struct Sorted {
  std::uint32_t* positions;
  Byte* spare;  // holds the digits until the positions are in order
};

// Sorts the positions by one digit, and first initialises them if `fresh`. Returns false if the
// ranges are not certain and a key is outside them.
template <class Narrow>
bool sort_by_digit(DeviceExecutor& executor, const Ordering& job, const Ranges& ranges,
                   const Digit& digit, bool fresh, bool certain, const Sorted& sorted) {
  auto* const digits = reinterpret_cast<Narrow*>(sorted.spare);
  std::uint32_t* const positions = sorted.positions;
  int* const out_of_range = fresh && !certain ? executor.lowered_flag() : nullptr;
  const Keys keys = job.keys;
  executor.for_each(job.count, [=](std::size_t i) {
    if (fresh) positions[i] = static_cast<std::uint32_t>(i);
    const std::size_t item[1] = {positions[i]};
    EncodedKey value[1];
    if (!load_digits(keys, ranges, digit, item, value) && out_of_range) *out_of_range = 1;
    digits[i] = static_cast<Narrow>(value[0]);
  });
  if (out_of_range && executor.flag_is_raised()) return false;
  detail::onedpl_stable_sort_by_key(oneapi::dpl::execution::make_device_policy(executor.queue),
                                    digits, digits + job.count, positions, std::less<Narrow>());
  return true;
}

// Returns the sorted positions, which are null if all keys are equal. The result's `spare` has room
// for all items, of `item_size` bytes each.
Sorted sort_positions(DeviceExecutor& executor, const Ordering& job, std::size_t item_size) {
  Sorted sorted{};
  const auto sort = [&](const Ranges& ranges, const std::vector<Digit>& digits, bool certain) {
    sorted = {
        reinterpret_cast<std::uint32_t*>(executor.scratch(job.count * sizeof(std::uint32_t), 1)),
        executor.scratch(job.count * std::max(item_size, sizeof(std::uint32_t)))};
    for (const Digit& digit : digits) {
      const auto step =
          digit.bits <= 16 ? sort_by_digit<std::uint16_t> : sort_by_digit<std::uint32_t>;
      if (!step(executor, job, ranges, digit, &digit == &digits.front(), certain, sorted))
        return false;
    }
    return true;
  };
  return sort_by_ranges(
             job, digit_bits, [&] { return measure(executor, job); }, sort)
             ? sorted
             : Sorted{};
}

// Sets item i of `to` to item `positions[i]` of `from`, or to item i if `positions` is null.
void gather(DeviceExecutor& executor, const std::uint32_t* positions, std::size_t count,
            const Records from, const Records to) {
  if (!positions && from.stride == from.size)
    return executor.copy(to.start, from.start, count * from.size);
  with_unit(from.unit_size() < to.unit_size() ? from : to, [&](auto unit) {
    using Unit = decltype(unit);
    executor.for_each_component(count, from.size / sizeof(Unit), [=](std::size_t i, std::size_t u) {
      reinterpret_cast<Unit*>(to.at(i))[u] =
          reinterpret_cast<const Unit*>(from.at(positions ? positions[i] : i))[u];
    });
  });
}

void put_in_order(DeviceExecutor& executor, std::size_t count, const Sorted& sorted,
                  const Records& records) {
  if (!sorted.positions || !records.size) return;
  const Records copy{sorted.spare, records.size};
  gather(executor, nullptr, count, records, copy);
  gather(executor, sorted.positions, count, copy, records);
}

}  // namespace

void run(DeviceExecutor& executor, const SortJob& job) {
  if (!job.is_in_place()) {
    const std::uint32_t* const positions = sort_positions(executor, job, 0).positions;
    return gather(executor, positions, job.count, job.records, job.sorted);
  }
  put_in_order(executor, job.count, sort_positions(executor, job, job.records.size), job.records);
}

void run(DeviceExecutor& executor, const ArgsortJob& job) {
  const std::uint32_t* const positions = sort_positions(executor, job, 0).positions;
  const Positions order = job.order;
  executor.for_each(job.count, [=](std::size_t i) { order.set(i, positions ? positions[i] : i); });
}

void run(DeviceExecutor& executor, const PairsJob& job) {
  const Sorted sorted =
      sort_positions(executor, job, std::max(job.key_array.size, job.values.size));
  put_in_order(executor, job.count, sorted, job.key_array);
  put_in_order(executor, job.count, sorted, job.values);
}

}  // namespace triarch::impl
