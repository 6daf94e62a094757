// The backend of libtriarch_cuda and libtriarch_hip.
#include "backends/cuda_hip/device_addresses.hpp"
#include "backends/cuda_hip/executor.hpp"

namespace triarch::impl {
namespace {

#if defined(TRIARCH_DEVICE_HIP)
using DeviceProperties = hipDeviceProp_t;
#else
using DeviceProperties = cudaDeviceProp;
#endif

// Returns where to run for memory at `home`: on its device, or for host memory on the one asked
// for.
MemoryLocation destination(const MemoryLocation& home, const RunOptions& options) {
  if (!home.on_device) {
    require_device_number(options.device, device_count());
    return {true, false, options.device};
  }
  if (options.device >= 0 && options.device != home.device) {
    reject("context.device is " + std::to_string(options.device) +
           ", but the memory is on device " + std::to_string(home.device) +
           ". Set it to -1, or copy the data.");
  }
  return home;
}

// The arrays of a call that are in host memory.
struct OnHost {
  const Array* pageable = nullptr;  // any one of the pageable arrays
  std::vector<const Array*> pinned;
};

// Returns the one device that holds the arrays, if any does. Each array's last byte is checked too,
// as a stray access would make the device unusable for the whole process.
MemoryLocation home_of(const std::vector<Array>& arrays, OnHost& on_host) {
  MemoryLocation home;
  const Array* resident = nullptr;
  for (const Array& array : arrays) {
    const MemoryLocation start = location_of(array.start), end = location_of(array.last());
    if (end.on_device != start.on_device || end.pinned != start.pinned) reject_overrun(array);
    if (start.pinned) {
      on_host.pinned.push_back(&array);
    } else if (!start.on_device) {
      on_host.pageable = &array;
    } else if (resident && start.device != home.device) {
      reject_apart(*resident, "device " + std::to_string(home.device), array,
                   "device " + std::to_string(start.device));
    } else if (!resident || !home.context) {
      resident = &array;
      home = start;
    }
  }
  return home;
}

class GpuBackend final : public BackendOf<GpuBackend> {
 public:
  void require_device() override { device_count(); }

  std::vector<std::string> device_names() override {
    std::vector<std::string> names;
    for (int device = 0, count = device_count(); device < count; ++device) {
      DeviceProperties properties{};
      check(TRIARCH_GPU(GetDeviceProperties)(&properties, device));
      names.push_back(properties.name);
    }
    return names;
  }

  int device_of(const void* memory) override { return location_of(memory).device; }

  void* allocate(std::size_t bytes, const RunOptions& options) override {
    const MemoryLocation beside =
        options.arrays.empty() ? MemoryLocation{} : location_of(options.arrays[0].start);
    const DeviceScope scope(destination(beside, options));
    return allocate_on_device(bytes);
  }

  void release(void* memory, const RunOptions& options) override {
    const DeviceScope scope(destination(location_of(memory), options));
    check(TRIARCH_GPU(Free)(memory));
  }

  void copy(void* to, const void* from, std::size_t bytes, const RunOptions& options) override {
    const MemoryLocation target = location_of(to);
    const DeviceScope scope(destination(target.on_device ? target : location_of(from), options));
    const Stream stream = usable_stream(options.stream, scope.where().device);
    check(TRIARCH_GPU(MemcpyAsync)(to, from, bytes, TRIARCH_GPU(MemcpyDefault), stream));
    if (!stream) check(TRIARCH_GPU(StreamSynchronize)(stream));
  }

  void synchronize(const RunOptions& options) override {
    const DeviceScope scope(destination({}, options));
    check(TRIARCH_GPU(StreamSynchronize)(usable_stream(options.stream, scope.where().device)));
  }

  template <class Job>
  void start(const Job& job, const RunOptions& options) {
    OnHost on_host;
    const DeviceScope scope(destination(home_of(options.arrays, on_host), options));
    if (on_host.pageable && !reads_host_memory(scope.where().device)) {
      reject(std::string(on_host.pageable->name) +
             " is plain host memory, which this GPU cannot reach. Allocate it on the device, or "
             "leave the context's backend at TRIARCH_BACKEND_AUTO to run on the CPU.");
    }
    DeviceExecutor executor(pool_, scope.where(),
                            usable_stream(options.stream, scope.where().device), options.allocator);
    run(executor, with_device_addresses(job, on_host.pinned));
    executor.finish();
  }

  std::size_t scratch_bytes() override { return pool_.bytes(); }

  void release_scratch() override { pool_.clear(); }

 private:
  Pool<DeviceWorkspace> pool_;
};

}  // namespace
}  // namespace triarch::impl

TRIARCH_DEFINE_MODULE(triarch::impl::GpuBackend)
