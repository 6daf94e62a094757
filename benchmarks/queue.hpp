// A particle queue with the shape of OpenMC's, and its two orders.
#pragma once

#include <triarch/device.hpp>

#include <cstddef>

template <class Energy>
struct ItemWith {
  int idx;
  int material;
  Energy E;
  int cell_id;
  int surface_id;
};

using Item = ItemWith<float>;

// A particle of an SPH or PIC code, with the number of its cell in one of its words.
template <std::size_t Size>
struct InCell {
  unsigned word[Size / 4];
};

constexpr std::size_t cell_word = 3;

enum class Order { material_energy, cell_surface };

struct ByMaterialEnergy {
  template <class Energy>
  TRIARCH_HOST_DEVICE bool operator()(const ItemWith<Energy>& a, const ItemWith<Energy>& b) const {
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
void sort(Item* first, Item* last, Order order, bool keep_scratch);

// Thrust allocates on every call unless it is given an allocator that keeps its memory.
bool can_keep_scratch();

const char* device_name();

}  // namespace vendor
