// The wave interface and scalar atomics of <triarch/wave.hpp> on CUDA.
#pragma once

#include <cstdint>
#include <type_traits>

// Extended lambdas are compiled for the host too, where a wave is one lane.
#if defined(__CUDA_ARCH__)

namespace triarch::detail {
inline namespace on_cuda {

class wave_lanes {
 public:
  using mask = std::uint32_t;
  static constexpr bool has_match = __CUDA_ARCH__ >= 700;

  // Records the active lanes. Lanes may diverge at any time, so every later call passes this mask.
  __device__ wave_lanes() : active_(__activemask()) {}

  __device__ static unsigned size() { return 32; }
  __device__ static unsigned lane() {
    unsigned number;
    asm("mov.u32 %0, %%laneid;" : "=r"(number));
    return number;
  }
  __device__ static unsigned lowest(mask lanes) { return __ffs(static_cast<int>(lanes)) - 1; }
  __device__ static unsigned count(mask lanes) { return __popc(lanes); }

  __device__ mask active() const { return active_; }
  __device__ mask ballot(bool vote) const { return __ballot_sync(active_, vote); }
  __device__ std::uint32_t shuffle(std::uint32_t word, unsigned from) const {
    return __shfl_sync(active_, word, static_cast<int>(from));
  }
  __device__ std::uint32_t broadcast(std::uint32_t word, unsigned from) const {
    return shuffle(word, from);
  }
  template <class Word>
  __device__ mask match(Word key) const {
    return __match_any_sync(active_, key);
  }

 private:
  mask active_;
};

template <class T>
using atomic_word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class T>
__device__ T atomic_fetch_add(T* target, T value) {
  using Word = std::conditional_t<std::is_integral_v<T>, atomic_word<T>, T>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(value)));
}

template <class T>
__device__ T atomic_swap(T* target, T value) {
  atomic_word<T> word;
  memcpy(&word, &value, sizeof word);
  word = atomicExch(reinterpret_cast<atomic_word<T>*>(target), word);
  memcpy(&value, &word, sizeof word);
  return value;
}

// Returns the value that the target held before the call.
__device__ inline std::uint32_t atomic_compare_swap(std::uint32_t* target, std::uint32_t expected,
                                                    std::uint32_t value) {
  return atomicCAS(target, expected, value);
}

__device__ inline std::uint32_t atomic_read(std::uint32_t* source) {
#if __CUDA_ARCH__ >= 700
  std::uint32_t value;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(source) : "memory");
  return value;
#else
  return atomicOr(source, 0);
#endif
}

}  // namespace on_cuda
}  // namespace triarch::detail

#else
#include <triarch/detail/wave_host.hpp>
#endif
