#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

Backend& cpu_backend();

}  // namespace triarch::impl
