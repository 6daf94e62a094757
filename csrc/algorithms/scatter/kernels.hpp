// Chooses the kernel of a scatter_add, for CUDA, HIP and SYCL at any number of lanes. The choice
// depends on the shapes alone, so it never waits for the device.
#pragma once

#include "algorithms/scatter/add_components.hpp"
#include "algorithms/scatter/add_privately.hpp"
#include "algorithms/scatter/add_rows.hpp"

namespace triarch::impl {

template <unsigned Width, class Executor, class T>
void add_rows(Executor& executor, const Sums<T>& out, const Contributions<T>& in) {
  using Kernel = AddRows<T, Width>;
  const std::size_t tiles = blocks_for(in.index.count, Kernel::tile);
  Kernel kernel{out, in, 0, true};
  using Policy = policy::AddRows;
  const std::size_t resident = std::min<std::size_t>(executor.local_limit() / kernel.local_bytes(),
                                                     Policy::most_blocks_per_processor);
  const std::size_t least = Policy::least_blocks_per_processor * executor.processors();
  kernel.groups =
      std::min(std::max(tiles / Policy::tiles_per_block, least), resident * executor.processors());
  if (tiles < least || !resident || !Kernel::Cache::can_name(in.index.rows)) {
    kernel.groups = tiles, kernel.cached = false;
  }
  executor.template launch<scatter_block>(kernel.groups, kernel.local_bytes(), kernel);
}

template <class Executor, class T>
void add_components(Executor& executor, const Sums<T>& out, const Contributions<T>& in,
                    std::size_t width) {
  using Kernel = AddComponents<T>;
  using Policy = policy::AddComponents;
  const std::size_t pieces = blocks_for(in.index.count, Kernel::depth) * width;
  const std::size_t tiles = blocks_for(pieces, scatter_block);
  Kernel kernel{out, in, SlotsOfAnyWidth::of(width, sizeof(Summed<T>)), pieces,
                std::min(tiles / Policy::least_tiles_per_block,
                         Policy::blocks_per_processor * executor.processors())};
  if (!kernel.cached.slots || kernel.groups < executor.processors() ||
      in.index.count < scatter_block * policy::HotRows::samples_per_thread ||
      kernel.local_bytes() > executor.local_limit() || !Kernel::Cache::can_name(in.index.rows)) {
    kernel.groups = tiles, kernel.cached.slots = 0;
  }
  executor.template launch<scatter_block>(kernel.groups, kernel.local_bytes(), kernel);
}

// Adds through copies of the output in local memory. Returns false if the output is too large.
template <class Executor, class T>
bool add_privately(Executor& executor, const Sums<T>& out, const Contributions<T>& in,
                   std::size_t width) {
  using Policy = policy::AddPrivately;
  constexpr unsigned block = Executor::large_block;
  const std::size_t numbers = in.index.rows * width, bytes = numbers * sizeof(Summed<T>);
  if (width > block || in.index.count / Policy::least_contributions_per_row < in.index.rows)
    return false;
  if (bytes > executor.local_limit()) return false;
  // The copies are few enough that clearing and summing them is a small part of a group's work.
  const std::size_t share = in.index.count * width / executor.processors();
  const std::size_t room =
      std::min(executor.local_limit(),
               std::max<std::size_t>(Policy::free_bytes, share / 2 * sizeof(Summed<T>)));
  unsigned copies = Policy::most_copies;
  while (copies > 1 && bytes * copies > room) copies /= 2;
  const std::size_t resident =
      std::clamp<std::size_t>(executor.local_limit() / (bytes * copies), 1, 1024 / block);
  const std::size_t groups = std::clamp<std::size_t>(
      in.index.count * width /
          std::max<std::size_t>(2 * numbers * copies, Policy::contributions_per_thread * block),
      1, resident * executor.processors());
  const AddPrivately<T, block> kernel{out, in, static_cast<unsigned>(width), copies, groups};
  executor.template launch<block>(groups, kernel.local_bytes(), kernel);
  return true;
}

template <class Executor, class T>
void scatter(Executor& executor, T* sums, const Contributions<T>& in, std::size_t width) {
  const Sums<T> out{sums, executor.is_coarse_grained(sums)};
  if (add_privately(executor, out, in, width)) return;
  if constexpr (sizeof(T) >= 4) {
    if (width == 1) return add_rows<1>(executor, out, in);
  }
  if constexpr (std::is_floating_point_v<T>) {
    switch (width) {
      case 2: return add_rows<2>(executor, out, in);
      case 3: return add_rows<3>(executor, out, in);
      case 4: return add_rows<4>(executor, out, in);
      case 6: return add_rows<6>(executor, out, in);
      case 9: return add_rows<9>(executor, out, in);
    }
  }
  add_components(executor, out, in, width);
}

}  // namespace triarch::impl
