// The vendor's sort of a queue in both orders, and the names of that sort and of the device.
#include "vendor_sort.hpp"

#include "queue.hpp"

#include <string>

namespace vendor {

void sort(Item* first, Item* last, Order order, bool keep_scratch) {
  if (order == Order::material_energy) {
    sort_by(first, last, ByMaterialEnergy(), keep_scratch);
  } else {
    sort_by(first, last, ByCellSurface(), keep_scratch);
  }
}

#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)

const char* sort_name() {
  return "thrust::sort";
}

bool can_keep_scratch() {
  return true;
}

const char* device_name() {
#if defined(TRIARCH_DEVICE_CUDA)
  static cudaDeviceProp properties;
#else
  static hipDeviceProp_t properties;
#endif
  triarch::detail::require(TRIARCH_GPU(GetDeviceProperties)(&properties, 0), "name the device");
  return properties.name;
}

#else

bool can_keep_scratch() {
  return false;
}

#if defined(TRIARCH_DEVICE_SYCL)

const char* sort_name() {
  return "oneapi::dpl::sort";
}

const char* device_name() {
  static const std::string name =
      triarch::detail::queue().get_device().get_info<sycl::info::device::name>();
  return name.c_str();
}

#else

const char* sort_name() {
  return "threaded merge sort";
}

const char* device_name() {
  static const std::string name =
      std::to_string(triarch::detail::threads_for(~std::size_t{0}, 1)) + " host threads";
  return name.c_str();
}

#endif
#endif

}  // namespace vendor
