// scatter_add and the scatter plan on a device.
#include "algorithms/scatter/kernels.hpp"
#include "algorithms/scatter/plan.hpp"
#include "backends/device/executor.hpp"

namespace triarch::impl {

void run(DeviceExecutor& executor, const ScatterJob& job) {
  if (job.addends.is_double()) executor.require_doubles();
  if (job.checked) {
    const CheckIndex check{job.index, job.index.limit(), executor.lowered_flag()};
    executor.launch<scatter_block>(check.groups(), 0, check);
    if (executor.flag_is_raised()) reject_index(executor, job.index);
  }
  job.addends.with_floats([&](auto* out, const auto* values) {
    scatter(executor, out, job.index, values, job.addends.width);
  });
}

void run(DeviceExecutor& executor, const MakePlanJob& job) {
  make_plan(executor, job.index, *job.plan);
}

void run(DeviceExecutor& executor, const ApplyPlanJob& job) {
  if (job.addends.is_double()) executor.require_doubles();
  apply_plan(executor, job);
}

}  // namespace triarch::impl
