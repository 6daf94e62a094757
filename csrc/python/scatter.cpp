// scatter_add and the scatter plan of triarch._kernels.
#include "call.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace triarch::python {
namespace {

triarch_type addend_type(const View& out) {
  return out.type("iufc", out.kind == 'f' ? 4 : 1,
                  "an integer type, float32, float64, complex64 or complex128");
}

triarch_type addend_type(const View& out, const View& values) {
  const triarch_type type = addend_type(out);
  if (values.kind == out.kind && values.item_size == out.item_size) return type;
  raise(PyExc_TypeError, "out holds " + out.type_text() + ", but values holds " +
                             values.type_text() + ". Convert values to the type of out.");
}

void require_a_row_for_each(const Shape& index, const View& out, const View& values) {
  out.length();
  const auto agrees = [&](const Shape& shape) {
    return shape.size() >= index.size() && std::equal(index.begin(), index.end(), shape.begin()) &&
           std::equal(shape.begin() + index.size(), shape.end(), out.shape.begin() + 1,
                      out.shape.end());
  };
  if (agrees(values.shape)) return;
  Shape wanted = index;
  wanted.insert(wanted.end(), out.shape.begin() + 1, out.shape.end());
  const char* const rule = index.size() != 1 || values.shape.empty()
                               ? "values needs the axes of index, then a row of out"
                           : values.length() != index[0]
                               ? "The first axes of index and values must be equally long"
                               : "out and values must agree after the first axis";
  raise(PyExc_ValueError, out.shape_text() + ", index " + text_of(index) + " and values " +
                              text_of(values.shape) + ". " + rule + ": give values the shape " +
                              text_of(wanted) + ".");
}

using Scalar = std::array<std::uint64_t, 2>;

template <class Part>
Scalar scalar_of(Part first, Part second = {}) {
  const Part parts[] = {first, second};
  Scalar scalar{};
  std::memcpy(scalar.data(), parts, sizeof parts);
  return scalar;
}

// Converts a Python number to the type of `out`. An integer wraps around, as in numpy.add.at. A
// conversion that could drop a fraction or an imaginary part raises TypeError.
Scalar converted(nb::handle number, const View& out) {
  PyObject* const object = number.ptr();
  const bool to_integer = out.kind == 'i' || out.kind == 'u';
  if (to_integer ? !PyLong_Check(object) : out.kind == 'f' && PyComplex_Check(object)) {
    raise(PyExc_TypeError, "out holds " + out.type_text() + ", but values is the " +
                               nb::inst_name(number).c_str() + " " + nb::str(number).c_str() +
                               ". Convert one of them to the other's type.");
  }
  if (to_integer) {
    if (nb::cast<int>(number.attr("bit_length")()) > 64) {
      raise(PyExc_ValueError, "values has more than 64 bits. Add it to floating-point numbers.");
    }
    return scalar_of(PyLong_AsUnsignedLongLongMask(object));
  }
  const double real = PyComplex_RealAsDouble(object);
  const double imag = PyComplex_Check(object) ? PyComplex_ImagAsDouble(object) : 0;
  if (PyErr_Occurred()) raise(PyExc_ValueError, "values is too large for a float. Scale it down.");
  if (out.item_size == (out.kind == 'c' ? 16 : 8)) return scalar_of(real, imag);
  return scalar_of(static_cast<float>(real), static_cast<float>(imag));
}

void scatter_add(const View& out, const View& index, const View& values, bool checked,
                 const Where& where) {
  const triarch_type index_type = position_type(index), type = addend_type(out, values);
  void* const to = out.contiguous();
  require_a_row_for_each(index.shape, out, values);
  Context({&out, &index, &values}, where)
      .call(triarch_scatter_add, to, out.length(), index.contiguous(), index_type,
            values.contiguous(), type, index.items(), out.row_items(),
            checked ? 0u : TRIARCH_UNCHECKED);
}

void scatter_add_scalar(const View& out, const View& index, nb::handle number, bool checked,
                        const Where& where) {
  const triarch_type index_type = position_type(index), type = addend_type(out);
  const Scalar scalar = converted(number, out);
  Context({&out, &index}, where)
      .call(triarch_scatter_add_scalar, out.contiguous(), out.length(), index.contiguous(),
            index_type, scalar.data(), type, index.items(), out.row_items(),
            checked ? 0u : TRIARCH_UNCHECKED);
}

class Plan {
 public:
  Plan(const View& index, std::size_t rows, const Where& where)
      : shape_(index.shape), count_(index.items()) {
    const triarch_type type = position_type(index);
    Context({&index}, where)
        .call(triarch_scatter_plan_create, &plan_, rows, index.contiguous(), type, count_);
  }
  Plan(const Plan&) = delete;
  ~Plan() {
    const nb::gil_scoped_release while_the_device_finishes;
    triarch_scatter_plan_destroy(plan_);
  }

  void add(const View& out, const View& values, const Where& where) const {
    const triarch_type type = addend_type(out, values);
    if (out.kind == 'i' || out.kind == 'u') {
      raise(PyExc_TypeError, "out holds " + out.type_text() +
                                 ", and a plan adds floating-point numbers. Use scatter_add, whose "
                                 "sums of integers are exact.");
    }
    void* const to = out.contiguous();
    require_a_row_for_each(shape_, out, values);
    Context({&out, &values}, where)
        .call(triarch_scatter_plan_add, plan_, to, out.length(), values.contiguous(), type, count_,
              out.row_items());
  }

 private:
  Shape shape_;
  std::size_t count_;
  triarch_scatter_plan* plan_ = nullptr;
};

}  // namespace

void define_scatter(nb::module_& module) {
  module.def("scatter_add", scatter_add);
  module.def("scatter_add_scalar", scatter_add_scalar);
  nb::class_<Plan>(module, "Plan")
      .def(nb::init<const View&, std::size_t, const Where&>())
      .def("add", &Plan::add);
}

}  // namespace triarch::python
