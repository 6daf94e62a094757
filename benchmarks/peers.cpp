// What an application would write in place of Triarch's kernels.
#include "peers.hpp"

#include "queue.hpp"

#include <triarch/wave.hpp>

// A thread for each contribution.
template <std::size_t Width, bool Combine>
void assemble(double* out, const int* index, const double* values, std::size_t count) {
  auto* const cells = reinterpret_cast<double (*)[Width]>(out);
  const auto* const rows = reinterpret_cast<const double (*)[Width]>(values);
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    Combine ? triarch::wave::add(cells + index[i], rows[i])
            : triarch::wave::atomic_add(cells + index[i], rows[i]);
  });
}

template <bool Combine>
const char* assemble(double* out, const int* index, const double* values, std::size_t count,
                     std::size_t width) {
  return run_peer([&] {
    if (width == 1) return assemble<1, Combine>(out, index, values, count);
    if (width == 3) return assemble<3, Combine>(out, index, values, count);
    if (width == 9) return assemble<9, Combine>(out, index, values, count);
    throw std::invalid_argument("the peers take widths of 1, 3 and 9");
  });
}

// A thread for each number.
void assemble_floats(float* out, const int* index, const float* values, std::size_t count,
                     std::size_t width) {
  triarch::for_each(count * width, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    triarch::wave::atomic_add(out + index[i / width] * width + i % width, values[i]);
  });
}

void copy_chunks(Chunk* to, const Chunk* from, std::size_t count) {
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) { to[i] = from[i]; });
}

extern "C" {

const char* peer_backend() {
  return triarch::device_backend;
}

const char* peer_device_name() {
  return vendor::device_name();
}

const char* peer_sort_name() {
  return vendor::sort_name();
}

const char* peer_memory_bytes([[maybe_unused]] std::size_t* total) {
  return error_of([&] {
#if defined(TRIARCH_DEVICE_CUDA) || defined(TRIARCH_DEVICE_HIP)
    std::size_t free;
    triarch::detail::require(TRIARCH_GPU(MemGetInfo)(&free, total), "measure the memory");
#endif
  });
}

const char* peer_copy(Chunk* to, const Chunk* from, std::size_t bytes) {
  return run_peer([&] { copy_chunks(to, from, chunks_in(bytes)); });
}

const char* peer_plain_atomics(double* out, const int* index, const double* values,
                               std::size_t count, std::size_t width) {
  return assemble<false>(out, index, values, count, width);
}

const char* peer_plain_atomics_of_floats(float* out, const int* index, const float* values,
                                         std::size_t count, std::size_t width) {
  return run_peer([&] { assemble_floats(out, index, values, count, width); });
}

const char* peer_wave_combining(double* out, const int* index, const double* values,
                                std::size_t count, std::size_t width) {
  return assemble<true>(out, index, values, count, width);
}
}
