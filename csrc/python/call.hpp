// Helpers with which the extension calls the C interface, and the declarations of its parts.
#pragma once

#include "view.hpp"

#include <nanobind/stl/pair.h>

#include <exception>

namespace triarch::python {

using Stream = std::uintptr_t;

// A call's stream, and its scratch allocator or None. The allocator takes a number of bytes, and
// returns an address and an object that owns the memory, or None if there is too little memory.
using Where = std::pair<Stream, nb::object>;

// Calls a function of the C interface without the GIL.
template <class Function, class... Arguments>
triarch_status status_of(Function function, Arguments... arguments) {
  const nb::gil_scoped_release others_may_run;
  return function(arguments...);
}

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  check(status_of(function, arguments...));
}

// The context for a call on some arrays, which must be on one device.
class Context {
 public:
  Context(const std::vector<const View*>& views, const Where& where)
      : context_(context_for(views, where.first)), allocate_(where.second) {
    if (!allocate_.is_none()) context_.allocator = &allocator_;
  }
  Context(const Context&) = delete;

  // Calls a function of the C interface, with the context appended as its last argument.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    const triarch_status status = status_of(function, arguments..., &context_);
    if (raised_) std::rethrow_exception(raised_);
    check(status);
  }

 private:
  static void* allocate(std::size_t bytes, std::int32_t, void*, void* user) noexcept {
    Context& self = *static_cast<Context*>(user);
    const nb::gil_scoped_acquire while_python_allocates;
    try {
      self.owner_.reset();
      self.owner_ = self.allocate_(bytes);
      return self.owner_.is_none()
                 ? nullptr
                 : reinterpret_cast<void*>(nb::cast<std::uintptr_t>(self.owner_[0]));
    } catch (...) {
      self.raised_ = std::current_exception();
      return nullptr;
    }
  }

  // Does nothing, as on CUDA and HIP a call has one piece of memory at a time. That memory's owner
  // is dropped at the next request or at the end, when the GIL is held anyway.
  static void release(void*, std::size_t, std::int32_t, void*, void*) noexcept {}

  triarch_context context_;
  nb::handle allocate_;
  nb::object owner_;
  std::exception_ptr raised_;
  triarch_allocator allocator_{allocate, release, this};
};

inline triarch_type position_type(const View& view) {
  return view.type("iu", 4, "int32 or int64");
}

void define_sorts(nb::module_& module);
void define_scatter(nb::module_& module);

}  // namespace triarch::python
