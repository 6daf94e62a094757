// The event loop, built by the project's own compiler. It checks itself against Beer's law.
#include "events.hpp"

#include <triarch/kernels.hpp>

#include <cmath>
#include <cstdio>

template <class T>
T* allocate(std::size_t count) {
  const triarch::context where(backend());
  void* memory = nullptr;
  triarch::check(triarch_malloc(&memory, count * sizeof(T), &where));
  return static_cast<T*>(memory);
}

int main() try {
  constexpr std::size_t count = 200000;
  Particle* const particles = allocate<Particle>(count);
  Item* const queue = allocate<Item>(count);
  int* const length = allocate<int>(1);

  initialise(particles, count);
  std::size_t living = fill_queue(particles, count, queue, length);
  for (int step = 0; step < slabs; ++step) {
    triarch::sort_records(queue, queue + count, &Item::material, &Item::E);
    look_up_cross_sections(particles, queue, living);
    triarch::sort_records(queue, queue + living, &Item::cell_id, &Item::surface_id);
    advance(particles, queue, living);
    living = fill_queue(particles, count, queue, length);
  }
  for (void* memory : std::initializer_list<void*>{particles, queue, length}) {
    triarch::check(triarch_free(memory, nullptr));
  }

  const double passed = double(living) / count, exact = (std::exp(-1.2) + std::exp(-0.6)) / 2;
  std::printf("%.2f of the particles pass on %s; Beer's law gives %.2f\n", passed,
              triarch_backend_name(backend()), exact);
  return std::abs(passed - exact) < 0.005 ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
