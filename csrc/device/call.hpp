// The DeviceCall of the backend that is being built, and the jobs that a module does with it.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_SYCL)
#include "sycl/call.hpp"
#else
#include "gpu/call.hpp"
#endif

namespace triarch::impl {

// In the backend's own folder.
void perform(DeviceCall& call, const SortJob& job);
void perform(DeviceCall& call, const ArgsortJob& job);
void perform(DeviceCall& call, const PairsJob& job);

// In this one.
void perform(DeviceCall& call, const ScatterJob& job);
void perform(DeviceCall& call, const PlanningJob& job);
void perform(DeviceCall& call, const PlannedJob& job);
void perform(DeviceCall& call, const EnergyJob& job);

}  // namespace triarch::impl
