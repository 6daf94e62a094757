// Defines the names that mean a warp in a program's own code, and the whole wave in rocPRIM and in
// <triarch/wave.hpp>. Those libraries call some of them as ::__ballot, which no declaration in
// their namespace could change. So a macro adds an argument, whose type is looked up at the call
// site.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/lanes.hpp>

namespace triarch::detail::dialect {
struct Warp {};
struct Wave {};
}  // namespace triarch::detail::dialect

using triarch_detail_lanes = triarch_cuda::Warp;
namespace triarch::detail {
using triarch_detail_lanes = dialect::Wave;
}

namespace rocprim {
using triarch_detail_lanes = triarch_cuda::Wave;
static constexpr auto& warpSize = triarch_hip_warpSize;

#define TRIARCH_DETAIL_OF_A_WAVE(name)           \
  template <class... Arguments>                  \
  __device__ auto name(Arguments... arguments) { \
    return triarch_hip_##name(arguments...);     \
  }
TRIARCH_DETAIL_OF_A_WAVE(__shfl)
TRIARCH_DETAIL_OF_A_WAVE(__shfl_up)
TRIARCH_DETAIL_OF_A_WAVE(__shfl_down)
TRIARCH_DETAIL_OF_A_WAVE(__shfl_xor)
#undef TRIARCH_DETAIL_OF_A_WAVE
}  // namespace rocprim

__device__ inline unsigned triarch_detail_lane(triarch_cuda::Warp) {
  return triarch_cuda::lane();
}
__device__ inline unsigned triarch_detail_lane(triarch_cuda::Wave) {
  return triarch_cuda::wave_lane();
}

__device__ inline unsigned triarch_detail_ballot(triarch_cuda::Warp, int predicate) {
  return triarch_cuda::ballot(predicate);
}
__device__ inline unsigned long long triarch_detail_ballot(triarch_cuda::Wave, int predicate) {
  return triarch_cuda::wave_ballot(predicate);
}

template <class Lanes>
__device__ int triarch_detail_any(Lanes lanes, int predicate) {
  return triarch_detail_ballot(lanes, predicate) != 0;
}
template <class Lanes>
__device__ int triarch_detail_all(Lanes lanes, int predicate) {
  return triarch_detail_ballot(lanes, !predicate) == 0;
}

#define __lane_id() triarch_detail_lane(triarch_detail_lanes{})
#define __ballot(...) triarch_detail_ballot(triarch_detail_lanes{}, __VA_ARGS__)
#define __any(...) triarch_detail_any(triarch_detail_lanes{}, __VA_ARGS__)
#define __all(...) triarch_detail_all(triarch_detail_lanes{}, __VA_ARGS__)
