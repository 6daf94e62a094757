// Event-based transport through slabs that only absorb, each 1 cm thick. The pointers are to device
// memory.
#pragma once

#include <triarch/triarch.h>

#include <cstddef>
#include <cstdint>

constexpr int slabs = 6, materials = 3;

struct Particle {
  std::uint64_t seed;
  float E, cross_section;
  int cell;
  bool alive;
};

// An entry of an event queue, as in OpenMC.
struct Item {
  int idx;
  int material;
  float E;
  int cell_id;
  int surface_id;
};

// The one that the events are compiled for.
triarch_backend backend();

void initialise(Particle* particles, std::size_t count);
// Returns the length of the queue. `length` is room for one int.
std::size_t fill_queue(const Particle* particles, std::size_t count, Item* queue, int* length);
void look_up_cross_sections(Particle* particles, const Item* queue, std::size_t length);
void advance(Particle* particles, const Item* queue, std::size_t length);
