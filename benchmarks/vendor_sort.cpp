// The vendor's own sort, called as an application would call it.
#include "queue.hpp"

#include <triarch/sort.hpp>

#include <string>

namespace vendor {
namespace {

template <class Sort>
void in_order(Order order, const Sort& sort) {
  if (order == Order::material_energy) {
    sort(ByMaterialEnergy());
  } else {
    sort(ByCellSurface());
  }
}

}  // namespace

#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)

namespace {

// A comparison sort asks for one block a call.
struct KeptScratch {
  using value_type = char;
  triarch::device_buffer<char> memory;

  char* allocate(std::ptrdiff_t bytes) {
    const auto size = static_cast<std::size_t>(bytes);
    if (size > memory.size()) memory = triarch::device_buffer<char>(size);
    return memory.data();
  }
  void deallocate(char*, std::size_t) {}
};

}  // namespace

const char* sort_name() {
  return "thrust::sort";
}

void sort(Item* first, Item* last, Order order) {
  in_order(order, [&](auto compare) { thrust::sort(thrust::device, first, last, compare); });
}

bool can_keep_scratch() {
  return true;
}

void sort_keeping_scratch(Item* first, Item* last, Order order) {
  static auto& kept = *new KeptScratch;
  in_order(order, [&](auto compare) { thrust::sort(thrust::device(kept), first, last, compare); });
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

void sort_keeping_scratch(Item* first, Item* last, Order order) {
  sort(first, last, order);
}

#if defined(TRIARCH_DEVICE_SYCL)

const char* sort_name() {
  return "oneapi::dpl::sort";
}

void sort(Item* first, Item* last, Order order) {
  const auto policy = oneapi::dpl::execution::make_device_policy(triarch::detail::queue());
  in_order(order, [&](auto compare) { oneapi::dpl::sort(policy, first, last, compare); });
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

void sort(Item* first, Item* last, Order order) {
  in_order(order, [&](auto compare) { triarch::sort(first, last, compare); });
}

const char* device_name() {
  static const std::string name =
      std::to_string(triarch::detail::threads_for(~std::size_t{0}, 1)) + " host threads";
  return name.c_str();
}

#endif
#endif

}  // namespace vendor
