// Binds the kernel to Python. Arrays arrive by DLPack, with no copy.
#include "kernel.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>

namespace nb = nanobind;
using namespace nb::literals;

#if defined(TRIARCH_BACKEND_IS_CUDA)
using Device = nb::device::cuda;
#elif defined(TRIARCH_BACKEND_IS_HIP)
using Device = nb::device::rocm;
#elif defined(TRIARCH_BACKEND_IS_SYCL)
using Device = nb::device::oneapi;
#else
using Device = nb::device::cpu;
#endif

template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig>;

void checked_axpy(float a, Vector<const float> x, Vector<const float> y, Vector<float> out,
                  std::uintptr_t stream) {
  const std::size_t n = out.size();
  if (x.size() != n || y.size() != n) throw nb::value_error("the arrays differ in length");
  const auto is_beside_out = [&](const auto& array) {
    return array.device_type() == out.device_type() && array.device_id() == out.device_id();
  };
  if (!is_beside_out(x) || !is_beside_out(y)) {
    throw nb::value_error("the arrays are on different devices");
  }
  if (out.device_type() == nb::device::cpu::value) {
    axpy_on_host(a, x.data(), y.data(), out.data(), n);
  } else if (out.device_type() == Device::value) {
    axpy(a, x.data(), y.data(), out.data(), n, reinterpret_cast<void*>(stream));
  } else {
    throw nb::value_error("the arrays are on a kind of device that this is not built for");
  }
}

NB_MODULE(_core, m) {
  m.attr("backend") = backend();
  // noconvert() refuses an array of another type or layout, which would be copied in silence.
  m.def("axpy", checked_axpy, "a"_a, "x"_a.noconvert(), "y"_a.noconvert(), "out"_a.noconvert(),
        "stream"_a);
}
