// Moves items to the places that a sort of their positions has found.
#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/sorting.hpp"

namespace triarch::impl {
namespace {

template <class Unit>
struct Gather {
  static constexpr unsigned threads = policy::Gather::threads;
  Records from, to;
  const unsigned* positions;
  std::size_t count;
  unsigned units, per_block;

  __device__ void operator()(const Thread& thread) const {
    const std::size_t start = thread.group * per_block;
    move_records<Unit>(
        count - start < per_block ? static_cast<unsigned>(count - start) : per_block, units,
        thread.id, threads,
        [&](unsigned r, unsigned u) -> Unit& {
          return reinterpret_cast<Unit*>(to.at(start + r))[u];
        },
        [&](unsigned r, unsigned u) {
          const std::size_t at = positions ? positions[start + r] : start + r;
          return reinterpret_cast<const Unit*>(from.at(at))[u];
        });
  }
};

}  // namespace

void gather(DeviceExecutor& executor, const unsigned* positions, std::size_t count,
            const Records& from, const Records& to) {
  if (!positions && from.stride == from.size && to.stride == to.size) {
    return executor.enqueue_copy(to.start, from.start, count * from.size);
  }
  with_unit(from.unit_size() < to.unit_size() ? from : to, [&](auto unit) {
    using Kernel = Gather<decltype(unit)>;
    const auto units = static_cast<unsigned>(to.size / sizeof unit);
    const unsigned rows = std::max(1u, Kernel::threads / units);
    const unsigned per_block = rows * units_in_flight<decltype(unit)>;
    executor.launch<Kernel::threads>(blocks_for(count, per_block), 0,
                                     Kernel{from, to, positions, count, units, per_block});
  });
}

std::size_t spare_bytes_to_permute(const Sorting& job) {
  std::size_t longest = 0;
  for (const Move& move : job.moves) {
    if (move.is_in_place()) longest = std::max(longest, move.from.size);
  }
  return job.count * longest;
}

void permute(DeviceExecutor& executor, const unsigned* positions, const Sorting& job, Byte* spare) {
  for (const Move& move : job.moves) {
    const Records from = move.is_in_place() ? Records{spare, move.from.size} : move.from;
    if (move.is_in_place()) gather(executor, nullptr, job.count, move.from, from);
    gather(executor, positions, job.count, from, move.to);
  }
}

}  // namespace triarch::impl
