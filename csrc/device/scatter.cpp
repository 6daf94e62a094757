// scatter_add and the scatter plan on a device.
#include "common/scatter_plan.hpp"
#include "device/call.hpp"
#include "device/scatter_kernels.hpp"

namespace triarch::impl {

void perform(DeviceCall& call, const ScatterJob& job) {
  if (job.addends.is_double) call.require_doubles();
  if (job.checked) {
    const CheckIndex check{job.index, job.index.limit(), call.lowered_flag()};
    call.launch<scatter_block>(check.groups(), 0, check);
    if (call.flag_is_raised()) reject_index(call, job.index);
  }
  job.addends.with_type([&](auto* out, const auto* values) {
    scatter(call, out, job.index, values, job.addends.width);
  });
}

void perform(DeviceCall& call, const PlanningJob& job) {
  make_plan(call, job.index, *job.plan);
}

void perform(DeviceCall& call, const PlannedJob& job) {
  if (job.addends.is_double) call.require_doubles();
  apply_plan(call, job);
}

}  // namespace triarch::impl
