#pragma once

#include "cpu/workspace.hpp"

namespace triarch::impl {

void sort_on_host(const SortJob& job, HostWorkspace& workspace);

}  // namespace triarch::impl
