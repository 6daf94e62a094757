// Chooses a sort's method. With a stream it goes by counts and types alone, and so never waits.
#include "backends/cuda_hip/radix_sort.hpp"
#include "backends/cuda_hip/sample_sort.hpp"

namespace triarch::impl {
namespace {

using Choice = policy::Choice;

struct RadixSort {
  decltype(&radix_sort_arrays) run;
  bool is_fastest;  // whether it also beats the comparison sorts
};

bool has_long_records(const Sorting& job) {
  return job.item_bytes() >= Choice::long_record_bytes;
}

std::size_t least_count_to_sample(const Sorting& job) {
  if (has_long_records(job) && !job.is_in_place()) return Choice::sample_long_copies_from;
  const bool is_narrow = !job.order.start && has_plain_arrays(job) && job.keys.bytes() <= 4;
  return is_narrow ? Choice::sample_narrow_ranges_from : Choice::sample_ranges_from;
}

// Returns the best of the radix sorts, for keys that take `passes` passes.
RadixSort radix_sort_for(const DeviceExecutor& executor, const Sorting& job, unsigned passes) {
  const auto reaches = [&](const auto& counts) {
    return passes <= std::size(counts) && job.count >= counts[passes - 1];
  };
  if (has_plain_arrays(job)) {
    const bool is_wide = job.order.start || job.item_bytes() - job.keys.bytes() == 8;
    return {radix_sort_arrays, reaches(is_wide ? Choice::wide_arrays_from : Choice::arrays_from)};
  }
  if (job.order.start) return {radix_sort_positions, reaches(Choice::packed_keys_from)};
  if (has_long_records(job)) return {radix_sort_positions, reaches(Choice::long_records_from)};
  const std::optional<Payload> payload = payload_of(job);
  const bool moves_in_passes = passes <= passes_for(word_bits) && payload &&
                               job.item_bytes() <= Choice::most_bytes_in_each_pass &&
                               can_move_in_passes(executor, *payload, job.count);
  return {moves_in_passes ? radix_sort_records : radix_sort_positions,
          reaches(Choice::records_from)};
}

void keep_order(DeviceExecutor& executor, const Sorting& job) {
  if (job.order.start) return executor.for_each(job.count, KeepOrder{job.order});
  if (!job.is_in_place()) permute(executor, nullptr, job, nullptr);
}

// Sorts the job and returns nothing if its keys turn out to suit a radix sort. Otherwise it returns
// the keys' ranges, as far as it has learnt them.
std::optional<Ranges> try_narrow_ranges(DeviceExecutor& executor, const Sorting& job,
                                        bool needs_radix_sort) {
  const bool is_hinted = job.hinted == Ordering::Hints::unproven;
  const Ranges known = known_ranges(job),
               seen = is_hinted ? job.hints : measure_sample(executor, job);
  const unsigned passes = passes_for(job, seen);
  if (passes == passes_for(job, known)) return known;
  if (passes) {
    const RadixSort sort = radix_sort_for(executor, job, passes);
    if (!sort.is_fastest && !needs_radix_sort) return known;
    const std::optional<Ranges> guess = is_hinted ? seen : widened(job, seen);
    if (guess && sort.run(executor, job, *guess, false)) return {};
  }
  return measure(executor, job);
}

void sort(DeviceExecutor& executor, const Sorting& job) {
  if (fits_one_block(job) &&
      job.count <= policy::BlockSort::most_items[passes_for(job.keys.key[0].bits()) - 1]) {
    return radix_sort_in_one_block(executor, job);
  }
  if (can_count(job) && job.count >= Choice::count_from[job.keys.key[0].size - 1]) {
    return counting_sort(executor, job);
  }
  const ComparisonSort by_comparing(executor, job);
  std::optional<Ranges> ranges = known_ranges(job);
  const bool is_hinted = job.hinted == Ordering::Hints::unproven;
  if (!executor.stream && job.hinted != Ordering::Hints::certain &&
      job.count >= (is_hinted ? Choice::take_hints_from : least_count_to_sample(job))) {
    ranges = try_narrow_ranges(executor, job, !by_comparing.is_possible());
    if (!ranges) return;
  }
  const unsigned passes = passes_for(job, *ranges);
  if (!passes) return keep_order(executor, job);
  const RadixSort by_radix = radix_sort_for(executor, job, passes);
  if (by_radix.is_fastest || !by_comparing.is_possible()) {
    by_radix.run(executor, job, *ranges, true);
  } else {
    by_comparing.run();
  }
}

}  // namespace

void run(DeviceExecutor& executor, const SortJob& job) {
  sort(executor, sorting_of(job));
}

void run(DeviceExecutor& executor, const ArgsortJob& job) {
  sort(executor, sorting_of(job));
}

void run(DeviceExecutor& executor, const PairsJob& job) {
  sort(executor, sorting_of(job));
}

}  // namespace triarch::impl
