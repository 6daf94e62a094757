// KeyKernels for any processor.
#include "backends/cpu/key_sort/loops.hpp"

namespace triarch::impl {

const AllKeyKernels portable_key_kernels{
    KeyLoops<std::int8_t, 16>::kernels, KeyLoops<std::int16_t, 16>::kernels,
    KeyLoops<std::int32_t, 16>::kernels, KeyLoops<std::int64_t, 16>::kernels};

}  // namespace triarch::impl
