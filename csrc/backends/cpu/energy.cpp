#include "backends/cpu/executor.hpp"

namespace triarch::impl {
namespace {

// This loop is vectorised, as a zone's three square roots and five divisions are slow in scalar
// code.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
__attribute__((target_clones("avx2", "default")))
#endif
void update(const EnergyJob job, std::size_t begin, std::size_t end) {
#if defined(_OPENMP)
#pragma omp simd
#endif
  for (std::size_t i = begin; i < end; ++i) job(i);
}

}  // namespace

void run(HostExecutor&, const EnergyJob& job) {
  detail::run_parts(
      job.zones, detail::threads_for(job.zones, 2048),
      [&](std::size_t, std::size_t begin, std::size_t end) { update(job, begin, end); });
}

}  // namespace triarch::impl
