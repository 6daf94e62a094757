// The jobs that a module does with its backend's DeviceExecutor.
#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

class DeviceExecutor;

// In the backend's own folder.
void run(DeviceExecutor& executor, const SortJob& job);
void run(DeviceExecutor& executor, const ArgsortJob& job);
void run(DeviceExecutor& executor, const PairsJob& job);

// In backends/device, once for all of them.
void run(DeviceExecutor& executor, const ScatterJob& job);
void run(DeviceExecutor& executor, const MakePlanJob& job);
void run(DeviceExecutor& executor, const ApplyPlanJob& job);
void run(DeviceExecutor& executor, const EnergyJob& job);

}  // namespace triarch::impl
