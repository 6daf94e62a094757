// The sort of keys that have no values.
#pragma once

#include "backends/cpu/executor.hpp"
#include "backends/cpu/key_sort/kernels.hpp"

namespace triarch::impl {

// Returns the sets of kernels that this processor can run, the fastest first.
std::vector<const AllKeyKernels*> usable_key_kernels();

void sort_keys(HostExecutor& executor, const PairsJob& job, const AllKeyKernels& kernels);

}  // namespace triarch::impl
