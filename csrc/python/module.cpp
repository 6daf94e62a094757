// triarch._kernels offers the C interface on Views. triarch.kernels makes the Views and finds the
// stream.
#include "call.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace triarch::python {
namespace {

// The views are in the order of triarch_energy_arrays.
void lulesh_energy(const std::vector<const View*>& views, const std::array<double, 4>& scalars,
                   const Where& where) {
  const View& first = *views.at(0);
  for (const View* view : views) {
    view->type("f", 8, "float64");
    if (view->shape == first.shape) continue;
    raise(PyExc_ValueError,
          view->shape_text() + ", and " + first.shape_text() + ". They must agree.");
  }
  const auto at = [&](std::size_t i) { return static_cast<double*>(views.at(i)->contiguous()); };
  const triarch_energy_arrays arrays{at(0), at(1), at(2),  at(3),  at(4),  at(5),  at(6), at(7),
                                     at(8), at(9), at(10), at(11), at(12), at(13), at(14)};
  const triarch_energy_constants constants{scalars[0], scalars[1], scalars[2], scalars[3]};
  Context(views, where)
      .call(triarch_lulesh_energy, &arrays, first.length() * first.row_items(), &constants);
}

void synchronize(const View& view, Stream stream) {
  const triarch_context context{sizeof context, view.backend, view.device,
                                reinterpret_cast<void*>(stream), nullptr};
  call(triarch_synchronize, &context);
}

std::vector<triarch_backend> installed_backends() {
  std::vector<triarch_backend> installed;
  for (triarch_backend id = TRIARCH_BACKEND_CPU; id <= TRIARCH_BACKEND_SYCL; ++id) {
    if (triarch_backend_installed(id)) installed.push_back(id);
  }
  return installed;
}

std::vector<std::string> device_names(triarch_backend backend) {
  std::int32_t count = 0;
  call(triarch_device_count, backend, &count);
  std::vector<std::string> names;
  for (std::int32_t device = 0; device < count; ++device) {
    char name[256];
    call(triarch_device_name, backend, device, name, sizeof name);
    names.push_back(name);
  }
  return names;
}

// Owns an array of int64 positions on the same device as a view.
class Positions {
 public:
  Positions(const View& like, int dlpack_type, int dlpack_id)
      : count_(like.length()), dlpack_type_(dlpack_type), dlpack_id_(dlpack_id) {
    if (count_) call(triarch_malloc_beside, &data_, count_ * sizeof(std::int64_t), like.strided());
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
      .def(nb::init<std::string, std::uintptr_t, Shape, const std::vector<std::ptrdiff_t>&, char,
                    std::size_t, bool>())
      .def_ro("shape", &View::shape)
      .def_ro("kind", &View::kind)
      .def_ro("item_size", &View::item_size)
      .def_ro("device", &View::device)
      .def_prop_ro("dlpack_type", &View::dlpack_type)
      .def("length", &View::length);
  nb::class_<Positions>(m, "Positions")
      .def(nb::init<const View&, int, int>())
      .def_prop_ro("address", &Positions::address)
      .def("capsule", &Positions::capsule, nb::rv_policy::reference);
  define_sorts(m);
  define_scatter(m);
  m.def("lulesh_energy", lulesh_energy);
  m.def("synchronize", synchronize);
  m.def("installed_backends", installed_backends);
  m.def("backend_name", triarch_backend_name);
  m.def("device_names", device_names);
  m.def("release_scratch", [] { call(triarch_release_scratch); });
}
