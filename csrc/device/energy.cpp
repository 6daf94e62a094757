// The fused energy update: a thread for each zone.
#include "device/call.hpp"

namespace triarch::impl {

void perform(DeviceCall& call, const EnergyJob& job) {
  call.require_doubles();
  if (call.streaming_block() == 128) return call.for_each<128>(job.zones, job);
  call.for_each<256>(job.zones, job);
}

}  // namespace triarch::impl
