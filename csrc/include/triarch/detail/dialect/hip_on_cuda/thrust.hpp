// Wraps Thrust's configuration header, and makes thrust::hip mean thrust::cuda.
#pragma once
#pragma GCC system_header

#include <thrust/detail/config/config.h>
#include <thrust/version.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {}
namespace hip {
using namespace cuda;
}
namespace system {
namespace cuda {}
namespace hip {
using namespace cuda;
}
}  // namespace system
THRUST_NAMESPACE_END
