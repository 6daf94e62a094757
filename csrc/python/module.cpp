// triarch._kernels: the C interface for Views. triarch.kernels makes them and finds the stream.
#include "view.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>

namespace triarch::python {
namespace {

using Stream = std::uintptr_t;

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  triarch_status status;
  {
    const nb::gil_scoped_release others_may_run;
    status = function(arguments...);
  }
  check(status);
}

triarch_type key_type(const View& view) {
  view.require_flat();
  return view.type("biuf", 1, "an integer type, float32 or float64");
}

triarch_type position_type(const View& view) {
  view.require_flat();
  return view.type("iu", 4, "int32 or int64");
}

triarch_type addend_type(const View& out, const View& values) {
  const triarch_type type = out.type("f", 4, "float32 or float64");
  if (values.type("f", 4, "float32 or float64") != type) {
    raise(PyExc_TypeError,
          "one of out and values holds float32, and the other float64. Convert "
          "values to the type of out.");
  }
  out.length(), values.length();
  if (!std::equal(out.shape.begin() + 1, out.shape.end(), values.shape.begin() + 1,
                  values.shape.end())) {
    raise(PyExc_ValueError, out.shape_text() + ", and " + values.shape_text() +
                                ". They must agree after the first axis.");
  }
  return type;
}

void argsort(const View& order, std::vector<const View*> keys, const std::vector<bool>& descending,
             Stream stream) {
  std::vector<triarch_key_array> arrays;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    arrays.push_back({keys[k]->data, key_type(*keys[k]), descending.at(k), nullptr});
    keys[k]->require_length(*keys.front());
  }
  const triarch_type order_type = position_type(order);
  order.require_length(*keys.at(0));
  keys.push_back(&order);
  const triarch_context context = context_for(keys, stream);
  call(triarch_argsort, order.data, order_type, order.length(), arrays.data(), arrays.size(),
       &context);
}

// A key is its name, offset, kind and size, and whether it descends.
void sort_records(
    const View& records,
    const std::vector<std::tuple<std::string, std::size_t, char, std::size_t, bool>>& fields,
    Stream stream) {
  std::vector<triarch_key> keys;
  for (const auto& [name, offset, kind, size, descending] : fields) {
    const View field(name, 0, {0}, kind, size, false);
    keys.push_back({offset, key_type(field), descending, nullptr});
  }
  const triarch_context context = context_for({&records}, stream);
  call(triarch_sort_records, records.data, records.length(),
       records.row_items() * records.item_size, keys.data(), keys.size(), &context);
}

void sort_pairs(const View& keys, const View& values, std::int32_t bits, Stream stream) {
  const triarch_type type = key_type(keys);
  values.require_length(keys);
  if (!values.row_items()) raise(PyExc_ValueError, values.shape_text() + ": its rows are empty.");
  const triarch_context context = context_for({&keys, &values}, stream);
  call(triarch_sort_pairs, keys.data, type, values.data, values.row_items() * values.item_size,
       keys.length(), bits, &context);
}

void scatter_add(const View& out, const View& index, const View& values, bool checked,
                 Stream stream) {
  const triarch_type index_type = position_type(index), type = addend_type(out, values);
  values.require_length(index);
  const triarch_context context = context_for({&out, &index, &values}, stream);
  call(triarch_scatter_add, out.data, out.length(), index.data, index_type, values.data, type,
       index.length(), out.row_items(), checked ? 0u : TRIARCH_UNCHECKED, &context);
}

class Plan {
 public:
  Plan(const View& index, std::size_t rows, Stream stream) {
    const triarch_type type = position_type(index);
    const triarch_context context = context_for({&index}, stream);
    call(triarch_scatter_plan_create, &plan_, rows, index.data, type, index.length(), &context);
  }
  Plan(const Plan&) = delete;
  ~Plan() {
    const nb::gil_scoped_release while_the_device_finishes;
    triarch_scatter_plan_destroy(plan_);
  }

  void add(const View& out, const View& values, Stream stream) const {
    const triarch_type type = addend_type(out, values);
    const triarch_context context = context_for({&out, &values}, stream);
    call(triarch_scatter_plan_add, plan_, out.data, out.length(), values.data, type,
         values.length(), out.row_items(), &context);
  }

 private:
  triarch_scatter_plan* plan_ = nullptr;
};

// The views are in the order of triarch_energy_arrays.
void lulesh_energy(const std::vector<const View*>& views, const std::array<double, 4>& scalars,
                   Stream stream) {
  const View& first = *views.at(0);
  for (const View* view : views) {
    view->type("f", 8, "float64");
    if (view->shape == first.shape) continue;
    raise(PyExc_ValueError,
          view->shape_text() + ", and " + first.shape_text() + ". They must agree.");
  }
  const auto at = [&](std::size_t i) { return static_cast<double*>(views.at(i)->data); };
  const triarch_energy_arrays arrays{at(0), at(1), at(2),  at(3),  at(4),  at(5),  at(6), at(7),
                                     at(8), at(9), at(10), at(11), at(12), at(13), at(14)};
  const triarch_energy_constants constants{scalars[0], scalars[1], scalars[2], scalars[3]};
  const triarch_context context = context_for(views, stream);
  call(triarch_lulesh_energy, &arrays, first.length() * first.row_items(), &constants, &context);
}

void synchronize(const View& view, Stream stream) {
  const triarch_context context{sizeof context, view.backend, view.device,
                                reinterpret_cast<void*>(stream)};
  call(triarch_synchronize, &context);
}

// int64 positions on the device of a view.
class Positions {
 public:
  Positions(const View& like, int dlpack_type, int dlpack_id)
      : count_(like.length()), dlpack_type_(dlpack_type), dlpack_id_(dlpack_id) {
    const triarch_context context{sizeof context, like.backend, like.device, nullptr};
    call(triarch_malloc, &data_, count_ * sizeof(std::int64_t), &context);
  }
  Positions(const Positions&) = delete;
  ~Positions() { triarch_free(data_, nullptr); }

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(data_); }
  nb::ndarray<std::int64_t> capsule() {
    return {data_,        {count_},  nb::find(this), {}, nb::dtype<std::int64_t>(),
            dlpack_type_, dlpack_id_};
  }

 private:
  void* data_ = nullptr;
  std::size_t count_;
  int dlpack_type_, dlpack_id_;
};

}  // namespace
}  // namespace triarch::python

NB_MODULE(_kernels, m) {
  using namespace triarch::python;
  nb::class_<View>(m, "View")
      .def(nb::init<std::string, nb::handle, bool>(), nb::arg(), nb::arg().none(), nb::arg())
      .def(nb::init<std::string, std::uintptr_t, std::vector<std::size_t>, char, std::size_t,
                    bool>())
      .def_ro("shape", &View::shape)
      .def_ro("kind", &View::kind)
      .def_ro("item_size", &View::item_size)
      .def_ro("device", &View::device)
      .def_prop_ro("dlpack_type", &View::dlpack_type)
      .def("length", &View::length);
  nb::class_<Plan>(m, "Plan")
      .def(nb::init<const View&, std::size_t, Stream>())
      .def("add", &Plan::add);
  nb::class_<Positions>(m, "Positions")
      .def(nb::init<const View&, int, int>())
      .def_prop_ro("address", &Positions::address)
      .def("capsule", &Positions::capsule, nb::rv_policy::reference);
  m.def("argsort", argsort);
  m.def("sort_records", sort_records);
  m.def("sort_pairs", sort_pairs);
  m.def("scatter_add", scatter_add);
  m.def("lulesh_energy", lulesh_energy);
  m.def("synchronize", synchronize);
  m.def("release_scratch", [] { call(triarch_release_scratch); });
}
