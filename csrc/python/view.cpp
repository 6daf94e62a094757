#include "view.hpp"

#include <cstring>

namespace triarch::python {
namespace {

char kind_of(nb::dlpack::dtype dtype) {
  using Code = nb::dlpack::dtype_code;
  if (dtype.lanes != 1) return 'V';
  switch (static_cast<Code>(dtype.code)) {
    case Code::Bool: return 'b';
    case Code::Int: return 'i';
    case Code::UInt: return 'u';
    case Code::Float: return 'f';
    case Code::Bfloat: return 'E';
    case Code::Complex: return 'c';
    default: return 'V';
  }
}

std::string place_text(const View& view) {
  const std::string backend = triarch_backend_name(view.backend);
  return view.device < 0 ? backend : backend + ":" + std::to_string(view.device);
}

nb::ndarray<nb::ro> borrow(const std::string& name, nb::handle source, bool written) {
  if (nb::ndarray<> array; written && nb::try_cast(source, array, false)) {
    return nb::ndarray<nb::ro>(array);
  }
  nb::ndarray<nb::ro> array;
  if (source.is_none() || !nb::try_cast(source, array, false)) {
    raise(
        PyExc_TypeError,
        name + " is a " + nb::inst_name(source).c_str() +
            ", which is not an array of numbers in this machine's byte order. Convert it, as with "
            "numpy.asarray, to one that has DLPack, the buffer protocol or "
            "__cuda_array_interface__.");
  }
  if (written)
    raise(PyExc_ValueError, name + " is read-only, and the call writes it. Pass a copy.");
  return array;
}

}  // namespace

void raise(PyObject* type, const std::string& message) {
  PyErr_SetString(type, message.c_str());
  throw nb::python_error();
}

void check(triarch_status status) {
  if (status == TRIARCH_SUCCESS) return;
  // Skips the C function's name at the start of the message, as the Python caller never used it.
  const char* const message = std::strchr(triarch_last_error(), ' ') + 1;
  switch (status) {
    case TRIARCH_ERROR_INVALID_ARGUMENT: raise(PyExc_ValueError, message);
    case TRIARCH_ERROR_INDEX_OUT_OF_RANGE: raise(PyExc_IndexError, message);
    case TRIARCH_ERROR_OUT_OF_MEMORY: raise(PyExc_MemoryError, message);
    default: raise(PyExc_RuntimeError, message);
  }
}

triarch_type type_from(char kind, std::size_t size) {
  if (kind == 'c') return size == 8 ? TRIARCH_COMPLEX64 : size == 16 ? TRIARCH_COMPLEX128 : 0;
  if (kind == 'm' || kind == 'M') return size == 8 ? TRIARCH_TIME64 : 0;
  if (kind == 'E') return size == 2 ? TRIARCH_BFLOAT16 : 0;
  if (kind == 'f' && size == 2) return TRIARCH_FLOAT16;
  const int step = size == 1 ? 0 : size == 2 ? 1 : size == 4 ? 2 : size == 8 ? 3 : -1;
  if (step < 0) return 0;
  if (kind == 'i') return TRIARCH_INT8 + step;
  if (kind == 'u' || kind == 'b') return TRIARCH_UINT8 + step;
  return kind == 'f' && step >= 2 ? TRIARCH_FLOAT32 + step - 2 : 0;
}

std::string text_of(const Shape& shape) {
  std::string text;
  for (const std::size_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

// Ignores the stride of an axis of length 1 and those of an empty array, which may be anything.
template <class StrideOf>
void View::read_strides(const StrideOf& stride_of) {
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto packed = static_cast<std::ptrdiff_t>(items(axis + 1) * item_size);
    const std::ptrdiff_t actual = shape[axis] > 1 && items() ? stride_of(axis, packed) : packed;
    if (axis == 0) stride = actual;
    if (actual != packed) contiguous_from_ = axis + 1;
  }
}

View::View(std::string its_name, nb::handle source, bool written)
    : name(std::move(its_name)), borrowed_(borrow(name, source, written)) {
  data_ = const_cast<void*>(borrowed_.data());
  shape.assign(borrowed_.shape_ptr(), borrowed_.shape_ptr() + borrowed_.ndim());
  kind = kind_of(borrowed_.dtype());
  const std::size_t bits = std::size_t{borrowed_.dtype().bits} * borrowed_.dtype().lanes;
  if (bits % 8) raise(PyExc_TypeError, name + " has items of less than a byte. Widen them.");
  item_size = bits / 8;
  read_strides([&](std::size_t axis, std::ptrdiff_t) {
    return static_cast<std::ptrdiff_t>(borrowed_.stride(axis) * item_size);
  });

  switch (borrowed_.device_type()) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
    case nb::device::rocm_host::value: break;
    case nb::device::cuda_managed::value: backend = TRIARCH_BACKEND_CUDA; break;
    case nb::device::oneapi::value: backend = TRIARCH_BACKEND_SYCL; break;
    case nb::device::cuda::value:
    case nb::device::rocm::value:
      device = borrowed_.device_id();
      backend = borrowed_.device_type() == nb::device::cuda::value ? TRIARCH_BACKEND_CUDA
                                                                   : TRIARCH_BACKEND_HIP;
      break;
    default:
      raise(PyExc_ValueError, name + " is on DLPack's device type " +
                                  std::to_string(borrowed_.device_type()) +
                                  ". Copy it to the CPU, or to a CUDA, ROCm or oneAPI device.");
  }
}

View::View(std::string its_name, std::uintptr_t address, Shape its_shape,
           const std::vector<std::ptrdiff_t>& strides, char its_kind, std::size_t size,
           bool on_device)
    : name(std::move(its_name)),
      shape(std::move(its_shape)),
      kind(its_kind),
      item_size(size),
      data_(reinterpret_cast<void*>(address)) {
  read_strides([&](std::size_t axis, std::ptrdiff_t packed) {
    return strides.empty() ? packed : strides.at(axis);
  });
  if (!on_device) return;
  // The memory may be HIP's, as AMD's builds of CuPy and Numba offer __cuda_array_interface__ too.
  if (data_) check(triarch_backend_of(data_, &backend)), check(triarch_device_of(data_, &device));
  if (backend != TRIARCH_BACKEND_HIP) backend = TRIARCH_BACKEND_CUDA;
}

void* View::contiguous() const {
  if (contiguous_from_ == 0) return data_;
  raise(PyExc_ValueError, name +
                              " is not C-contiguous, and no copy is made behind your back. "
                              "Pass a contiguous array.");
}

void* View::strided() const {
  if (contiguous_from_ <= 1) return data_;
  raise(PyExc_ValueError, name +
                              " is not C-contiguous within a row: only its first axis may have "
                              "any stride. Pass a contiguous array.");
}

int View::dlpack_type() const {
  switch (backend) {
    case TRIARCH_BACKEND_CUDA: return nb::device::cuda::value;
    case TRIARCH_BACKEND_HIP: return nb::device::rocm::value;
    case TRIARCH_BACKEND_SYCL: return nb::device::oneapi::value;
    default: return nb::device::cpu::value;
  }
}

std::size_t View::length() const {
  if (shape.empty()) raise(PyExc_ValueError, name + " has no axes. Give it at least one.");
  return shape.front();
}

std::size_t View::items(std::size_t first_axis) const {
  std::size_t product = 1;
  for (std::size_t axis = first_axis; axis < shape.size(); ++axis) product *= shape[axis];
  return product;
}

std::string View::shape_text() const {
  return name + " has the shape " + text_of(shape);
}

std::string View::type_text() const {
  const std::string bits = std::to_string(8 * item_size);
  switch (kind) {
    case 'b': return "bool";
    case 'i': return "int" + bits;
    case 'u': return "uint" + bits;
    case 'f': return "float" + bits;
    case 'E': return "bfloat" + bits;
    case 'c': return "complex" + bits;
    case 'M': return "datetime64";
    case 'm': return "timedelta64";
    case 'S':
    case 'U': return "strings";
    default: return "items of another type";
  }
}

void View::require_flat() const {
  if (shape.size() != 1) raise(PyExc_ValueError, shape_text() + ". It must have one axis.");
}

void View::require_length(const View& other) const {
  if (length() == other.length()) return;
  raise(PyExc_ValueError,
        shape_text() + ", and " + other.shape_text() + ". Their first axes must be equally long.");
}

triarch_type View::type(const char* kinds, std::size_t least_size, const char* wanted) const {
  const triarch_type found = type_from(kind, item_size);
  if (found && std::strchr(kinds, kind) && item_size >= least_size) return found;
  raise(PyExc_TypeError, name + " holds " + type_text() + ". Convert it to " + wanted + ".");
}

triarch_context context_for(const std::vector<const View*>& views, std::uintptr_t stream) {
  const View& first = *views.front();
  for (const View* view : views) {
    const bool numbered = view->device >= 0 && first.device >= 0;
    if (view->backend == first.backend && (!numbered || view->device == first.device)) continue;
    raise(PyExc_ValueError, first.name + " is on " + place_text(first) + ", but " + view->name +
                                " is on " + place_text(*view) + ". Copy the arrays to one device.");
  }
  // A host view leaves the backend at AUTO, so that a call on managed memory runs on its device.
  const bool on_host = first.backend == TRIARCH_BACKEND_CPU;
  return {sizeof(triarch_context), on_host ? TRIARCH_BACKEND_AUTO : first.backend, -1,
          on_host ? nullptr : reinterpret_cast<void*>(stream), nullptr};
}

}  // namespace triarch::python
