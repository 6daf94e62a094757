// scatter_add and the scatter plan on a device.
#include "algorithms/scatter/checked.hpp"
#include "algorithms/scatter/plan.hpp"
#include "backends/device/executor.hpp"

#include <cstring>

namespace triarch::impl {

void run(DeviceExecutor& executor, const ScatterJob& job) {
  if (job.addends.is_double()) executor.require_doubles();
#if !defined(TRIARCH_DEVICE_SYCL)
  if (gains_by_sorting(executor, job) && add_in_sorted_order(executor, job)) return;
#endif
  const Addends& addends = job.addends;
  addends.with_type([&](auto number) {
    using T = decltype(number);
    Contributions<T> in{job.index, static_cast<const T*>(addends.values), {}, {}, nullptr, 0,
                        nullptr};
    std::memcpy(&in.even, &addends.scalar[0], sizeof(T));
    std::memcpy(&in.odd, &addends.scalar[1], sizeof(T));
    scatter_add(executor, static_cast<T*>(addends.out), in, addends.width, job.checked);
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
