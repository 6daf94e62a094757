#pragma once

#include <vector>

struct Particle {
  int id;
  int material;
  float energy;
};

// Slows each particle down on the device, and sorts them by material and energy.
void scatter_and_sort(std::vector<Particle>& particles);

const char* queue_backend();
