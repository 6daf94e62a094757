// The fused energy update: a thread for each zone.
#include "backends/device/executor.hpp"

namespace triarch::impl {

void run(DeviceExecutor& executor, const EnergyJob& job) {
  executor.require_doubles();
  if (executor.streaming_block() == 128) return executor.for_each<128>(job.zones, job);
  executor.for_each<256>(job.zones, job);
}

}  // namespace triarch::impl
