// This header has just enough to write a kernel once for CUDA, HIP, SYCL and the CPU. Failures are
// thrown as std::exception. In a file that is not a device source, only TRIARCH_HOST_DEVICE is
// defined.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_HIP) || defined(TRIARCH_DEVICE_CUDA)
#include <triarch/detail/device_gpu.hpp>
#elif defined(TRIARCH_DEVICE_SYCL)
#include <triarch/detail/device_sycl.hpp>
#elif defined(TRIARCH_DEVICE_CPU)
#include <triarch/detail/device_cpu.hpp>
#endif

#include <cstddef>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>

#if defined(TRIARCH_DETAIL_BACKEND)

namespace triarch {
inline namespace TRIARCH_DETAIL_BACKEND {

// The backend that this file is compiled for: "cuda", "hip", "sycl" or "cpu".
inline constexpr const char* device_backend = detail::backend_name;

// Calls f(i) on the device for every i in [0, n), in no fixed order. It may return before those
// calls have run; later calls into this header or <triarch/sort.hpp> see their results.
template <class F>
void for_each(std::size_t n, F f) {
  detail::launch(n, f);
}

// Holds a caller's cudaStream_t, hipStream_t or sycl::queue*. Null means the default stream. The
// CPU has no streams, and ignores the handle.
struct device_stream {
  void* handle = nullptr;
};

// Queues f(i) for every i in [0, n) in a stream of the current device. Only later work in that
// stream, or work that waits for it, sees the results.
template <class F>
void for_each(device_stream in, std::size_t n, F f) {
  detail::launch(n, f, in.handle);
}

// Waits for the work that was started on the device.
inline void synchronize() {
  detail::wait();
}

// Copies between host and device memory in any direction, and returns the end of the output when
// the copy is complete. The ranges must not overlap.
template <class In, class T>
T* copy(In* first, In* last, T* out) {
  static_assert(std::is_same_v<std::remove_const_t<In>, T>, "copy does not convert between types");
  static_assert(std::is_trivially_copyable_v<T>, "device data must be trivially copyable");
  if (last < first) throw std::invalid_argument("triarch::copy: first lies after last");
  const auto n = static_cast<std::size_t>(last - first);
  if (n) detail::copy_bytes(out, first, n * sizeof(T));
  return out + n;
}

// Owns n uninitialised elements in device memory.
template <class T>
class device_buffer {
  static_assert(std::is_trivially_copyable_v<T>, "device data must be trivially copyable");

 public:
  device_buffer() = default;
  explicit device_buffer(std::size_t n) : size_(n) {
    if (n > std::numeric_limits<std::size_t>::max() / sizeof(T)) {
      throw std::length_error("triarch::device_buffer: the size in bytes overflows");
    }
    if (n) data_ = static_cast<T*>(detail::allocate(n * sizeof(T)));
  }
  device_buffer(device_buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  device_buffer& operator=(device_buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~device_buffer() {
    if (data_) detail::release(data_);
  }

  T* data() noexcept { return data_; }
  const T* data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch

#else

namespace triarch {
template <class F>
void for_each(std::size_t, F) {
  static_assert(sizeof(F) == 0,
                "this file is not compiled as device code: list it in triarch_add_library() or "
                "triarch_target_sources()");
}
}  // namespace triarch

#endif
