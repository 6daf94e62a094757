#pragma once

#include <vector>

namespace field {

// Doubles the values on the GPU.
void twice(std::vector<float>& values);

}  // namespace field
