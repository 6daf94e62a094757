// How the extension calls the C interface, and the parts that it is made of.
#pragma once

#include "view.hpp"

namespace triarch::python {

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

inline triarch_type position_type(const View& view) {
  return view.type("iu", 4, "int32 or int64");
}

void define_sorts(nb::module_& module);
void define_scatter(nb::module_& module);

}  // namespace triarch::python
