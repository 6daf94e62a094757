// The peers of sort_records that take a comparator.
#include "peers.hpp"
#include "queue.hpp"
#include "vendor_sort.hpp"

extern "C" {

const char* peer_sort_by_material(Item* items, std::size_t count, std::size_t keep) {
  return error_of([&] { vendor::sort(items, items + count, Order::material_energy, keep != 0); });
}

const char* peer_sort_by_cell(Item* items, std::size_t count, std::size_t keep) {
  return error_of([&] { vendor::sort(items, items + count, Order::cell_surface, keep != 0); });
}

const char* peer_sort_by_double(ItemWith<double>* items, std::size_t count, std::size_t keep) {
  return error_of([&] { vendor::sort_by(items, items + count, ByMaterialEnergy(), keep != 0); });
}
}
