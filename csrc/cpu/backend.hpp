#pragma once

#include "common/backend.hpp"

namespace triarch::impl {

Backend& cpu_backend();

}  // namespace triarch::impl
