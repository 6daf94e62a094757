// The backend of libtriarch_sycl.
#include "backends/sycl/executor.hpp"

#include <triarch/detail/sycl_devices.hpp>

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace triarch::impl {
namespace {

// A queue made from a device alone uses its platform's default context, so those contexts know the
// memory of every such queue in the process.
const std::vector<sycl::context>& default_contexts() {
  static const auto* const contexts = [] {
    auto* found = new std::vector<sycl::context>;
    for (const sycl::platform& platform : sycl::platform::get_platforms()) {
      const std::vector<sycl::device> devices = platform.get_devices();
      if (!devices.empty()) found->push_back(sycl::queue(devices.front()).get_context());
    }
    return found;
  }();
  return *contexts;
}

bool is_on_device(const void* address, const sycl::context& context) {
  const sycl::usm::alloc kind = sycl::get_pointer_type(address, context);
  return kind == sycl::usm::alloc::device || kind == sycl::usm::alloc::shared;
}

std::optional<sycl::device> holder(const void* address) {
  for (const sycl::context& context : default_contexts()) {
    if (is_on_device(address, context)) return sycl::get_pointer_device(address, context);
  }
  return std::nullopt;
}

sycl::device preferred_device() {
  try {
    return detail::preferred_sycl_device();
  } catch (const std::runtime_error& none) {
    throw Failure(TRIARCH_ERROR_NO_DEVICE, none.what());
  }
}

// Devices are numbered within the platform of the preferred one, as `sycl-ls` shows them.
sycl::device numbered_device(int number) {
  const sycl::device preferred = preferred_device();
  if (number < 0) return preferred;
  const std::vector<sycl::device> devices = preferred.get_platform().get_devices();
  require_device_number(number, devices.size());
  return devices[number];
}

// Returns the one device that holds the arrays, if the default contexts know any of them.
std::optional<sycl::device> home_of(const std::vector<Array>& arrays) {
  std::optional<sycl::device> home;
  const Array* resident = nullptr;
  for (const Array& array : arrays) {
    const std::optional<sycl::device> device = holder(array.start);
    if (!device) continue;
    if (home && *home != *device) {
      reject_apart(*resident, home->get_info<sycl::info::device::name>(), array, "another device");
    }
    resident = &array;
    home = device;
  }
  return home;
}

void require_reachable(const Array& array, const sycl::queue& queue) {
  const sycl::usm::alloc kind = sycl::get_pointer_type(array.start, queue.get_context());
  if (kind == sycl::usm::alloc::unknown) {
    if (queue.get_device().has(sycl::aspect::usm_system_allocations)) return;
    reject(std::string(array.name) +
           " is not memory of the queue's SYCL context. Pass the queue that allocated it, or "
           "leave the context's backend at TRIARCH_BACKEND_AUTO to run on the CPU.");
  }
  if (sycl::get_pointer_type(array.last(), queue.get_context()) != kind) reject_overrun(array);
}

class SyclBackend final : public BackendOf<SyclBackend> {
 public:
  void require_device() override { preferred_device(); }

  std::vector<std::string> device_names() override {
    std::vector<std::string> names;
    for (const sycl::device& device : preferred_device().get_platform().get_devices()) {
      names.push_back(device.get_info<sycl::info::device::name>());
    }
    return names;
  }

  bool owns(const void* address) override { return holder(address).has_value(); }

  void* allocate(std::size_t bytes, const RunOptions& options) override {
    return allocate_on_device(bytes, queue_for(home_of(options.arrays), options));
  }

  void release(void* memory, const RunOptions& options) override {
    sycl::free(memory, queue_for(holder(memory), options));
  }

  void copy(void* to, const void* from, std::size_t bytes, const RunOptions& options) override {
    const std::optional<sycl::device> target = holder(to);
    queue_for(target ? target : holder(from), options).memcpy(to, from, bytes).wait_and_throw();
  }

  void synchronize(const RunOptions& options) override {
    queue_for(std::nullopt, options).wait_and_throw();
  }

  template <class F>
  void with_executor(const RunOptions& options, const F& f) {
    sycl::queue queue = queue_for(home_of(options.arrays), options);
    for (const Array& array : options.arrays) require_reachable(array, queue);
    auto workspace =
        pool_.borrow([&](const SyclWorkspace& idle) { return idle.suits(queue); }, queue);
    try {
      DeviceExecutor executor(*workspace, queue, options.allocator);
      f(executor);
    } catch (const sycl::exception& failure) {
      throw Failure(TRIARCH_ERROR_RUNTIME,
                    "the sycl module, which holds code for " TRIARCH_BUILT_FOR ", failed on " +
                        queue.get_device().get_info<sycl::info::device::name>() + ": " +
                        failure.what() + " (`triarch detect` shows what this machine needs).");
    }
  }

  std::size_t scratch_bytes() override { return pool_.bytes(); }

  void release_scratch() override { pool_.clear(); }

 private:
  // Returns the caller's queue, once its earlier work is done, or else this module's for the
  // device.
  sycl::queue queue_for(const std::optional<sycl::device>& home, const RunOptions& options) {
    if (options.stream) {
      sycl::queue& given = *static_cast<sycl::queue*>(options.stream);
      given.wait_and_throw();
      return given;
    }
    const sycl::device device =
        home && options.device < 0 ? *home : numbered_device(options.device);
    if (home && *home != device) {
      reject("context.device is " + std::to_string(options.device) +
             ", but the memory is on another device. Set it to -1, or copy the data.");
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    auto found = queues_.find(device);
    if (found == queues_.end())
      found = queues_.emplace(device, detail::in_order_queue(device)).first;
    return found->second;
  }

  std::mutex mutex_;
  std::unordered_map<sycl::device, sycl::queue> queues_;
  Pool<SyclWorkspace> pool_;
};

}  // namespace
}  // namespace triarch::impl

TRIARCH_DEFINE_MODULE(triarch::impl::SyclBackend)
