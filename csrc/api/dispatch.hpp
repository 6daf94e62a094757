// Decides where a call runs, from the caller's context and from where the memory lives.
#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

struct Dispatch {
  triarch_backend backend = TRIARCH_BACKEND_AUTO;
  RunOptions options;
};

// Validates the caller's context, which may be null, and returns what it asks for.
Dispatch requested(const triarch_context* context);

// Returns the backend that owns the address: the CPU for host memory, pinned or not.
triarch_backend owner(const void* address);

// Returns the request with its backend filled in, for memory that `memory_owner` owns.
Dispatch settle(Dispatch request, triarch_backend memory_owner);

// Returns the request settled for a call on these arrays, which one backend must be able to reach.
Dispatch locate(Dispatch request, std::vector<Array> arrays);

// Rejects a range that the CPU would fault on, as far as its two ends tell.
void require_host_access(const Array& array);

}  // namespace triarch::impl
