// The jobs that a module does with its backend's DeviceExecutor.
#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

class DeviceExecutor;

// Each backend defines the sorts in its own folder.
void run(DeviceExecutor& executor, const SortJob& job);
void run(DeviceExecutor& executor, const ArgsortJob& job);
void run(DeviceExecutor& executor, const PairsJob& job);

// These jobs are defined once for all backends, in backends/device.
void run(DeviceExecutor& executor, const ScatterJob& job);
void run(DeviceExecutor& executor, const MakePlanJob& job);
void run(DeviceExecutor& executor, const ApplyPlanJob& job);
void run(DeviceExecutor& executor, const EnergyJob& job);

}  // namespace triarch::impl
