// One source for CUDA, HIP, SYCL and the CPU.
#include "queue.hpp"

#include <triarch/device.hpp>
#include <triarch/sort.hpp>

struct ByMaterialAndEnergy {
  // Not const, as in many existing codes.
  TRIARCH_HOST_DEVICE bool operator()(const Particle& a, const Particle& b) {
    return a.material != b.material ? a.material < b.material : a.energy < b.energy;
  }
};

void scatter_and_sort(std::vector<Particle>& particles) {
  triarch::device_buffer<Particle> buffer(particles.size());
  Particle* const first = buffer.data();
  Particle* const last = triarch::copy(particles.data(), particles.data() + buffer.size(), first);

  triarch::for_each(buffer.size(), [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    first[i].energy *= first[i].material % 2 ? 0.5f : 0.25f;
  });
  triarch::sort(first, last, ByMaterialAndEnergy());

  triarch::copy(first, last, particles.data());
}

const char* queue_backend() {
  return triarch::device_backend;
}
