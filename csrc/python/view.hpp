// A caller's array, borrowed for one call, and the checks that Python's arrays need beyond C's.
#pragma once

#include <triarch/triarch.h>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <string>
#include <vector>

namespace triarch::python {

namespace nb = nanobind;

[[noreturn]] void raise(PyObject* type, const std::string& message);

// Raises the exception that suits a failed call's status.
void check(triarch_status status);

// Returns the library's type for one of NumPy's kinds 'b', 'i', 'u', 'f', 'c', 'm' and 'M', or 'E'
// for bfloat16. Returns 0 if the library has no such type.
triarch_type type_from(char kind, std::size_t size);

using Shape = std::vector<std::size_t>;

std::string text_of(const Shape& shape);

struct View {
  // Borrows the array of a DLPack capsule or a buffer.
  View(std::string name, nb::handle source, bool written);
  // Makes a view from the entries of an array interface. A C-contiguous array needs no strides. The
  // caller keeps the array alive.
  View(std::string name, std::uintptr_t address, Shape shape,
       const std::vector<std::ptrdiff_t>& strides, char kind, std::size_t item_size,
       bool on_device);

  std::string name;
  Shape shape;
  char kind;
  std::size_t item_size;
  std::ptrdiff_t stride = 0;  // of the first axis, in bytes
  triarch_backend backend = TRIARCH_BACKEND_CPU;
  int device = -1;  // -1 if unknown

  // These return the first item's address. `contiguous` raises unless the array is C-contiguous,
  // and `strided` unless each of its rows is.
  void* contiguous() const;
  void* strided() const;

  int dlpack_type() const;
  std::size_t length() const;  // of the first axis
  std::size_t items(std::size_t first_axis = 0) const;
  std::size_t row_items() const { return items(1); }
  std::string shape_text() const;
  std::string type_text() const;

  void require_flat() const;
  void require_length(const View& other) const;
  // Returns the type. Raises unless its kind is one of `kinds` and it has at least `least_size`
  // bytes.
  triarch_type type(const char* kinds, std::size_t least_size, const char* wanted) const;

 private:
  template <class StrideOf>
  void read_strides(const StrideOf& stride_of);

  nb::ndarray<nb::ro> borrowed_;
  void* data_;
  std::size_t contiguous_from_ = 0;  // the first axis from which the array is C-contiguous
};

// Returns the context for a call on these arrays, which must be on one device.
triarch_context context_for(const std::vector<const View*>& views, std::uintptr_t stream);

}  // namespace triarch::python
