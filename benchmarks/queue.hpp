// A particle queue with the shape of OpenMC's, and its two orders.
#pragma once

#include <triarch/device.hpp>

#include <cstddef>

struct Item {
  int idx;
  int material;
  float E;
  int cell_id;
  int surface_id;
};

enum class Order { material_energy, cell_surface };

struct ByMaterialEnergy {
  TRIARCH_HOST_DEVICE bool operator()(const Item& a, const Item& b) const {
    return a.material != b.material ? a.material < b.material : a.E < b.E;
  }
};

struct ByCellSurface {
  TRIARCH_HOST_DEVICE bool operator()(const Item& a, const Item& b) const {
    return a.cell_id != b.cell_id ? a.cell_id < b.cell_id : a.surface_id < b.surface_id;
  }
};

// The peers, in vendor_sort.cpp. They sort device memory with a comparator, and wait.
namespace vendor {

const char* sort_name();
void sort(Item* first, Item* last, Order order);

// Thrust allocates on every call unless it is given an allocator that keeps its memory.
bool can_keep_scratch();
void sort_keeping_scratch(Item* first, Item* last, Order order);

const char* device_name();

}  // namespace vendor
