// The sorts of the CUDA and HIP modules. They enqueue on `stream`, and may wait for it.
#pragma once

#include "gpu/workspace.hpp"

namespace triarch::impl {

// Two kernels and no word with the host, for jobs whose time goes into launches.
bool is_small(const SortJob& job);
void sort_small(const SortJob& job, DeviceWorkspace& workspace, Stream stream);

void sort_large(const SortJob& job, DeviceWorkspace& workspace, Stream stream);

// The vendor's radix sort of the bits from `low` up to `high`. It leaves the result in `words`,
// swapping the pointers if need be. With a null `temporary` it only sets `temporary_bytes`.
void radix_sort(void* temporary, std::size_t& temporary_bytes, Code*& words, Code*& spare,
                std::uint32_t count, int low, int high, Stream stream);

}  // namespace triarch::impl
