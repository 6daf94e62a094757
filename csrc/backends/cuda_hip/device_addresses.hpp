// Translates a job's pointers, as registered host memory may have another address on the device.
#pragma once

#include "backends/cuda_hip/runtime.hpp"

#include <algorithm>

namespace triarch::impl {

// Each visit_pointers overload calls f with all of a job's pointers into the caller's arrays.
template <class F>
void visit_keys(Ordering& job, const F& f) {
  for (int k = 0; k < job.keys.count; ++k) f(job.keys.key[k].items);
}

template <class F>
void visit_pointers(SortJob& job, const F& f) {
  visit_keys(job, f), f(job.records.start), f(job.sorted.start);
}

template <class F>
void visit_pointers(ArgsortJob& job, const F& f) {
  visit_keys(job, f), f(job.order.start);
}

template <class F>
void visit_pointers(PairsJob& job, const F& f) {
  visit_keys(job, f), f(job.key_array.start), f(job.values.start);
}

template <class F>
void visit_pointers(ScatterJob& job, const F& f) {
  f(job.addends.out), f(job.addends.values), f(job.index.start);
}

template <class F>
void visit_pointers(MakePlanJob& job, const F& f) {
  f(job.index.start);
}

template <class F>
void visit_pointers(ApplyPlanJob& job, const F& f) {
  f(job.addends.out), f(job.addends.values);
}

template <class F>
void visit_pointers(EnergyJob& job, const F& f) {
  triarch_energy_arrays& a = job.arrays;
  f(a.e_new), f(a.q_new), f(a.e_old), f(a.delvc), f(a.p_old), f(a.q_old), f(a.work);
  f(a.comp_half_step), f(a.p_half_step), f(a.p_new), f(a.bvc), f(a.pbvc), f(a.ql_old);
  f(a.qq_old), f(a.vnewc);
}

// Returns the job with its pointers into `pinned` arrays translated for the current device. Memory
// that the runtime did not pin itself keeps its address.
template <class Job>
Job with_device_addresses(Job job, const std::vector<const Array*>& pinned) {
  visit_pointers(job, [&](auto*& pointer) {
    // A pointer may lie anywhere in its array: with a negative stride, the first item is the
    // highest. A null pointer lies in no array.
    const auto holds_it = [&](const Array* array) {
      const auto start = reinterpret_cast<std::uintptr_t>(array->start);
      return reinterpret_cast<std::uintptr_t>(pointer) - start < array->bytes;
    };
    if (std::none_of(pinned.begin(), pinned.end(), holds_it)) return;
    void *const on_host = const_cast<void*>(static_cast<const void*>(pointer)), *on_device;
    if (TRIARCH_GPU(HostGetDevicePointer)(&on_device, on_host, 0) == TRIARCH_GPU(Success)) {
      pointer = static_cast<std::remove_reference_t<decltype(pointer)>>(on_device);
    } else {
      detail::forget_last_error();
    }
  });
  return job;
}

}  // namespace triarch::impl
