// The backend of libtriarch_cuda and libtriarch_hip.
#include "gpu/sorts.hpp"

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

// A stray access would cost the whole process its device.
void require_reachable(const SortJob& job, const Residence& home, int device) {
  if (!home.on_device && !home.pinned) {
    if (reads_host_memory(device)) return;
    reject(
        "records is plain host memory, which this GPU cannot reach. Allocate it on the device, "
        "or leave the context's backend at TRIARCH_BACKEND_AUTO to sort on the CPU.");
  }
  const Residence end = residence(job.records + job.bytes() - 1);
  if (end.on_device != home.on_device || end.pinned != home.pinned) {
    reject_overrun(job);
  }
}

void require_not_capturing(Stream stream) {
  TRIARCH_GPU(StreamCaptureStatus) status = TRIARCH_GPU(StreamCaptureStatusNone);
  check(TRIARCH_GPU(StreamIsCapturing)(stream, &status));
  if (status != TRIARCH_GPU(StreamCaptureStatusNone)) {
    reject(
        "the stream is being captured into a graph, and a sort's steps depend on its keys. "
        "Sort outside the capture.");
  }
}

class GpuBackend final : public Backend {
 public:
  void require_device() override { device_count(); }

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
    const auto stream = static_cast<Stream>(place.stream);
    check(TRIARCH_GPU(MemcpyAsync)(to, from, bytes, TRIARCH_GPU(MemcpyDefault), stream));
    if (!stream) check(TRIARCH_GPU(StreamSynchronize)(stream));
  }

  void sort_records(const SortJob& job, const Place& place) override {
    require_device_sized(job);
    const Residence home = residence(job.records);
    const DeviceScope scope(destination(home, place));
    const Residence where = scope.where();
    const auto stream = static_cast<Stream>(place.stream);
    require_reachable(job, home, where.device);
    if (stream) require_not_capturing(stream);

    auto workspace =
        pool_.borrow([&](const DeviceWorkspace& idle) { return idle.suits(where, stream); }, where);
    workspace->begin(stream);
    try {
      (is_small(job) ? sort_small : sort_large)(job, *workspace, stream);
      if (!stream) check(TRIARCH_GPU(StreamSynchronize)(stream));
    } catch (...) {
      workspace->end(stream, false);
      throw;
    }
    workspace->end(stream, !stream);
  }

  std::size_t scratch_bytes() override { return pool_.bytes(); }

  void release_scratch() override { pool_.clear(); }

 private:
  Pool<DeviceWorkspace> pool_;
};

}  // namespace
}  // namespace triarch::impl

TRIARCH_DEFINE_MODULE(triarch::impl::GpuBackend)
