#include "kernel.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

NB_MODULE(_saxpy, m) {
  m.attr("backend") = backend();
  m.def("saxpy", saxpy);
}
