// The sorts of triarch._kernels.
#include "call.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace triarch::python {
namespace {

triarch_type key_type(const View& view) {
  view.require_flat();
  return view.type("biufEmM", 1, "an integer type, float16, bfloat16, float32 or float64");
}

void argsort(const View& order, std::vector<const View*> keys, const std::vector<bool>& descending,
             const Where& where) {
  std::vector<triarch_key_array> arrays;
  std::vector<std::ptrdiff_t> strides;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const triarch_type type = key_type(*keys[k]);
    keys[k]->require_length(*keys.front());
    arrays.push_back({keys[k]->strided(), type, descending.at(k), nullptr});
    strides.push_back(keys[k]->stride);
  }
  order.require_flat();
  const triarch_type order_type = position_type(order);
  order.require_length(*keys.at(0));
  keys.push_back(&order);
  Context(keys, where)
      .call(triarch_argsort_strided, order.contiguous(), order_type, order.length(), arrays.data(),
            strides.data(), arrays.size());
}

// Each of the `fields` is a key's name, offset, kind and size, and whether it descends. `out` has
// the records' type, or is null for a sort in place.
void sort_records(
    const View& records, const View* out,
    const std::vector<std::tuple<std::string, std::size_t, char, std::size_t, bool>>& fields,
    const Where& where) {
  std::vector<triarch_key> keys;
  for (const auto& [name, offset, kind, size, descending] : fields) {
    const View field(name, 0, {0}, {}, kind, size, false);
    keys.push_back({offset, key_type(field), descending, nullptr});
  }
  const std::size_t size = records.row_items() * records.item_size;
  if (!out) {
    return Context({&records}, where)
        .call(triarch_sort_records, records.contiguous(), records.length(), size, keys.data(),
              keys.size());
  }
  if (out->shape != records.shape) {
    raise(PyExc_ValueError,
          out->shape_text() + ", and " + records.shape_text() + ". They must agree.");
  }
  Context({&records, out}, where)
      .call(triarch_sort_records_copy, out->contiguous(), records.contiguous(), records.length(),
            size, keys.data(), keys.size());
}

void sort_keys(const View& keys, bool descending, const Where& where) {
  const triarch_type type = key_type(keys);
  Context({&keys}, where)
      .call(triarch_sort_keys, keys.strided(), type, keys.stride, keys.length(), descending);
}

void sort_pairs(const View& keys, const View& values, std::int32_t bits, bool descending,
                const Where& where) {
  const triarch_type type = key_type(keys);
  values.require_length(keys);
  if (!values.row_items()) raise(PyExc_ValueError, values.shape_text() + ": its rows are empty.");
  Context({&keys, &values}, where)
      .call(triarch_sort_pairs_strided, keys.strided(), type, keys.stride, values.strided(),
            values.row_items() * values.item_size, values.stride, keys.length(), bits, descending);
}

}  // namespace

void define_sorts(nb::module_& module) {
  module.def("argsort", argsort);
  module.def("sort_records", sort_records, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("sort_keys", sort_keys);
  module.def("sort_pairs", sort_pairs);
}

}  // namespace triarch::python
