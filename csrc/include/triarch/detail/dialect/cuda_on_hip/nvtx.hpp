// The common part of NVTX's C++ interface: a range or a mark with a name.
#pragma once
#pragma GCC system_header

#include <string>

#include <triarch/detail/dialect/cuda_on_hip/nvtx.h>

namespace nvtx3 {

struct scoped_range {
  explicit scoped_range(const char* name = "") { nvtxRangePushA(name); }
  explicit scoped_range(const std::string& name) : scoped_range(name.c_str()) {}
  scoped_range(const scoped_range&) = delete;
  scoped_range& operator=(const scoped_range&) = delete;
  ~scoped_range() { nvtxRangePop(); }
};
template <class Domain>
using scoped_range_in = scoped_range;

inline void mark(const std::string& name) {
  nvtxMarkA(name.c_str());
}

}  // namespace nvtx3

#define NVTX3_FUNC_RANGE() const ::nvtx3::scoped_range triarch_detail_range(__func__)
#define NVTX3_FUNC_RANGE_IN(Domain) NVTX3_FUNC_RANGE()
