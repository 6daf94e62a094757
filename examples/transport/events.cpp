// The one device source.
#include "events.hpp"

#include <triarch/device.hpp>
#include <triarch/wave.hpp>

#include <cmath>
#include <cstring>

// From 0 up to 1. The seed is scrambled, so neighbouring ones are unrelated.
TRIARCH_HOST_DEVICE float next_random(std::uint64_t& seed) {
  std::uint64_t bits = seed += 0x9e3779b97f4a7c15;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  return static_cast<float>(bits >> 40) * 0x1p-24f;
}

triarch_backend backend() {
  triarch_backend id = TRIARCH_BACKEND_SYCL;
  while (std::strcmp(triarch_backend_name(id), triarch::device_backend)) --id;
  return id;
}

void initialise(Particle* particles, std::size_t count) {
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    particles[i] = {i << 20, i % 2 ? 1.0f : 4.0f, 0, 0, true};
  });
}

std::size_t fill_queue(const Particle* particles, std::size_t count, Item* queue, int* length) {
  int living = 0;
  triarch::copy(&living, &living + 1, length);
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    const Particle p = particles[i];
    // The dead get the last material, so the sort puts them behind the queue's end.
    queue[i] = {static_cast<int>(i), p.alive ? p.cell % materials : materials, p.E, p.cell, 0};
    if (p.alive) triarch::wave::add(length, 1);
  });
  triarch::copy(length, length + 1, &living);
  return living;
}

// Absorption falls with speed.
void look_up_cross_sections(Particle* particles, const Item* queue, std::size_t length) {
  triarch::for_each(length, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    particles[queue[i].idx].cross_section = 0.1f * (queue[i].material + 1) / std::sqrt(queue[i].E);
  });
}

void advance(Particle* particles, const Item* queue, std::size_t length) {
  triarch::for_each(length, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    Particle& p = particles[queue[i].idx];
    p.alive = next_random(p.seed) < std::exp(-p.cross_section);
    ++p.cell;
  });
}
