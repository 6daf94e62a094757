// The backend of libtriarch_cuda and libtriarch_hip.
#include "device/call.hpp"
#include "gpu/device_addresses.hpp"

namespace triarch::impl {
namespace {

// Where to run for memory at `home`: on its device, or for host memory on the one asked for.
Residence destination(const Residence& home, const Place& place) {
  if (!home.on_device) {
    require_device_number(place.device, device_count());
    return {true, false, place.device};
  }
  if (place.device >= 0 && place.device != home.device) {
    reject("context.device is " + std::to_string(place.device) + ", but the memory is on device " +
           std::to_string(home.device) + ". Set it to -1, or copy the data.");
  }
  return home;
}

// Those of a call's arrays that are in host memory.
struct OnHost {
  const Array* pageable = nullptr;  // any one
  std::vector<const Array*> pinned;
};

// The one device that holds the arrays, if any does. A stray access would cost the whole process
// its device, so their far ends are looked at too.
Residence home_of(const std::vector<Array>& arrays, OnHost& on_host) {
  Residence home;
  const Array* resident = nullptr;
  for (const Array& array : arrays) {
    const Residence start = residence(array.start), end = residence(array.last());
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

  int device_of(const void* memory) override { return residence(memory).device; }

  void* allocate(std::size_t bytes, const Place& place) override {
    const DeviceScope scope(destination({}, place));
    return allocate_on_device(bytes);
  }

  void release(void* memory, const Place& place) override {
    const DeviceScope scope(destination(residence(memory), place));
    check(TRIARCH_GPU(Free)(memory));
  }

  void copy(void* to, const void* from, std::size_t bytes, const Place& place) override {
    const Residence target = residence(to);
    const DeviceScope scope(destination(target.on_device ? target : residence(from), place));
    const Stream stream = usable_stream(place.stream, scope.where().device);
    check(TRIARCH_GPU(MemcpyAsync)(to, from, bytes, TRIARCH_GPU(MemcpyDefault), stream));
    if (!stream) check(TRIARCH_GPU(StreamSynchronize)(stream));
  }

  void synchronize(const Place& place) override {
    const DeviceScope scope(destination({}, place));
    check(TRIARCH_GPU(StreamSynchronize)(usable_stream(place.stream, scope.where().device)));
  }

  template <class Job>
  void start(const Job& job, const Place& place) {
    OnHost on_host;
    const DeviceScope scope(destination(home_of(place.arrays, on_host), place));
    if (on_host.pageable && !reads_host_memory(scope.where().device)) {
      reject(std::string(on_host.pageable->name) +
             " is plain host memory, which this GPU cannot reach. Allocate it on the device, or "
             "leave the context's backend at TRIARCH_BACKEND_AUTO to run on the CPU.");
    }
    DeviceCall call(pool_, scope.where(), usable_stream(place.stream, scope.where().device));
    perform(call, with_device_addresses(job, on_host.pinned));
    call.finish();
  }

  std::size_t scratch_bytes() override { return pool_.bytes(); }

  void release_scratch() override { pool_.clear(); }

 private:
  Pool<DeviceWorkspace> pool_;
};

}  // namespace
}  // namespace triarch::impl

TRIARCH_DEFINE_MODULE(triarch::impl::GpuBackend)
