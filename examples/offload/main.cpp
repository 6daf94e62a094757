// Event-based transport in OpenMP offload, checked against one history at a time on the host.
#include <omp.h>

#include <cstdio>
#include <exception>

#include "events.hpp"
#include "physics.hpp"

static std::vector<int> run_histories(int count) {
  std::vector<int> absorbed(slabs);
  for (int i = 0; i < count; ++i) {
    Particle particle = born(i);
    Fate fate = Fate::alive;
    while (fate == Fate::alive) {
      look_up(particle);
      fate = collide(particle);
    }
    if (fate == Fate::absorbed) ++absorbed[particle.slab];
  }
  return absorbed;
}

int main() try {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
#ifndef TRIARCH_BACKEND_IS_CPU
  if (on_host) {
    std::fputs("offload: OpenMP finds no GPU here.\n", stderr);
    return 1;
  }
#endif

  const int count = 200000;
  const Tally tally = run_events(count);
  const bool right = tally.absorbed == run_histories(count) && tally.out_of_order == 0;
  std::printf("%d particles %s on the %s\n", count, right ? "pass" : "FAIL",
              on_host ? "host" : "GPU");
  return !right;
} catch (const std::exception& error) {
  std::fprintf(stderr, "offload: %s\n", error.what());
  return 1;
}
