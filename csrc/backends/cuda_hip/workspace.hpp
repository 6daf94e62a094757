// Scratch memory on one GPU, safe to pass from one stream to another.
#pragma once

#include "backends/cuda_hip/vendor.hpp"
#include "support/pool.hpp"

#include <utility>

namespace triarch::impl {

// What kernels tell the host. It is mapped host memory, which saves a copy on the critical path.
struct Report {
  static constexpr unsigned max_parts = 1024;
  Ranges parts[max_parts];
  int flag;
};

// A workspace must be made and used inside a DeviceScope of its device.
class DeviceWorkspace {
 public:
  explicit DeviceWorkspace(const MemoryLocation& where) : where_(where) {
    report_ = static_cast<Report*>(allocate_mapped(sizeof(Report)));
    report_id_ = allocation_id(report_);
    const auto status = TRIARCH_GPU(EventCreateWithFlags)(&done_, TRIARCH_GPU(EventDisableTiming));
    if (status != TRIARCH_GPU(Success)) free_mapped(report_);
    check(status);
  }
  DeviceWorkspace(const DeviceWorkspace&) = delete;
  DeviceWorkspace& operator=(const DeviceWorkspace&) = delete;

  ~DeviceWorkspace() {
    if (!is_live()) return;
    try {
      const DeviceScope scope(where_);
      (void)TRIARCH_GPU(EventSynchronize)(done_);
      (void)TRIARCH_GPU(Free)(memory_);
      (void)TRIARCH_GPU(EventDestroy)(done_);
      free_mapped(report_);
    } catch (const std::exception&) {
      // The device is lost, and its memory with it.
    }
  }

  std::size_t bytes() const { return is_live() ? bytes_ : 0; }
  Report& report() { return *report_; }

  // Returns whether work on `stream` can use this workspace without waiting for another stream.
  bool suits(const MemoryLocation& where, Stream stream) const {
    if (where.device != where_.device || where.context != where_.context || !is_live())
      return false;
    if (!pending_ || stream == last_stream_) return true;
    if (TRIARCH_GPU(EventQuery)(done_) == TRIARCH_GPU(Success)) return true;
    detail::forget_last_error();
    return false;
  }

  // Makes `stream` wait for the workspace's pending work. It does so even for the same handle, as
  // equal handles may be different streams, such as two threads' default ones.
  void begin(Stream stream) {
    if (pending_) check(TRIARCH_GPU(StreamWaitEvent)(stream, done_, 0));
  }

  // Marks the end of a call's work. `finished` says that the stream has been waited for.
  void end(Stream stream, bool finished) noexcept {
    last_stream_ = stream;
    pending_ = !finished;
    if (pending_) (void)TRIARCH_GPU(EventRecord)(done_, stream);
  }

  Byte* reserve(std::size_t needed, Stream stream) {
    if (needed > bytes_) {
      check(TRIARCH_GPU(StreamSynchronize)(stream));
      bytes_ = 0;
      check(TRIARCH_GPU(Free)(std::exchange(memory_, nullptr)));
      memory_ = allocate_on_device(with_headroom(needed));
      bytes_ = with_headroom(needed);
    }
    return static_cast<Byte*>(memory_);
  }

 private:
  bool is_live() const { return allocation_id(report_) == report_id_; }

  MemoryLocation where_;
  Report* report_ = nullptr;
  unsigned long long report_id_ = 0;
  TRIARCH_GPU(Event_t) done_ = nullptr;
  Stream last_stream_ = nullptr;
  bool pending_ = false;
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace triarch::impl
