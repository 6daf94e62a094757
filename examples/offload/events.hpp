#pragma once

#include <vector>

struct Tally {
  std::vector<int> absorbed;  // in each slab
  int out_of_order = 0;       // lookups that followed one with a later key
};

// Moves all particles one event at a time, on the GPU.
Tally run_events(int count);
