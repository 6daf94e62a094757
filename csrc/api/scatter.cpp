// triarch_scatter_add and the scatter plan: they check the arguments and hand the job to a backend.
#include "api/arguments.hpp"
#include "api/dispatch.hpp"
#include "api/modules.hpp"
#include "api/status.hpp"

#include <cstring>

struct triarch_scatter_plan : triarch::impl::Plan {
  triarch_backend backend = TRIARCH_BACKEND_AUTO;
};

namespace triarch::impl {
namespace {

Index checked_index(const void* start, triarch_type type, std::size_t count, std::size_t rows) {
  const Type checked = checked_position_type("index_type", type);
  return {start, count, rows, checked.size == 8, checked.kind == Kind::signed_integer};
}

Array array_of(const Index& index) {
  const std::size_t size = index.wide ? 8 : 4;
  const std::size_t bytes = checked_bytes("count", index.count, size);
  if (!index.rows) {
    throw Failure(TRIARCH_ERROR_INDEX_OUT_OF_RANGE,
                  "the output has no rows, so every index is out of range. Check the row count.");
  }
  return checked_array("index", index.start, bytes, size, false);
}

bool is_complex(triarch_type type) {
  return type == TRIARCH_COMPLEX64 || type == TRIARCH_COMPLEX128;
}

Addends checked_addends(void* out, const void* values, triarch_type type, std::size_t width) {
  const std::size_t parts = is_complex(type) ? 2 : 1;
  if (parts == 2) type = type == TRIARCH_COMPLEX64 ? TRIARCH_FLOAT32 : TRIARCH_FLOAT64;
  if (type < TRIARCH_INT8 || type > TRIARCH_FLOAT64) {
    reject("type is " + std::to_string(type) +
           ". Use an integer type, or TRIARCH_FLOAT32, _FLOAT64, _COMPLEX64 or _COMPLEX128.");
  }
  if (width > INT32_MAX / parts) {
    reject("width is " + std::to_string(width) + ", and a row has at most " +
           std::to_string(INT32_MAX / parts) + " numbers.");
  }
  const Type number = checked_key_type("type", type);
  return {out, values, width * parts, number.size, number.kind == Kind::floating, {}};
}

Array array_of(const char* name, const void* start, const char* count_name, std::size_t count,
               const Addends& addends, bool written) {
  const std::size_t bytes = checked_bytes(count_name, count, addends.width * addends.size);
  return checked_array(name, start, bytes, addends.size, written);
}

std::vector<Array> arrays_of(const Addends& addends, std::size_t rows, std::size_t count,
                             bool is_scalar = false) {
  std::vector<Array> arrays;
  arrays.reserve(3);
  arrays.push_back(array_of("out", addends.out, "rows", rows, addends, true));
  if (is_scalar) {
    checked_bytes("count", count, addends.width * addends.size);
  } else {
    arrays.push_back(array_of("values", addends.values, "count", count, addends, false));
  }
  return arrays;
}

void read_scalar(const void* value, triarch_type type, Addends& addends) {
  if (!value) reject("value is null. Pass the address of the number to add.");
  if (const triarch_backend home = owner(value); home != TRIARCH_BACKEND_CPU) {
    reject(std::string("value is on ") + triarch_backend_name(home) +
           ". Pass the address of a number in host memory.");
  }
  const auto* const bytes = static_cast<const Byte*>(value);
  std::memcpy(&addends.scalar[0], bytes, addends.size);
  std::memcpy(&addends.scalar[1], bytes + (is_complex(type) ? addends.size : 0), addends.size);
}

void scatter_add(const Addends& addends, bool is_scalar, const Index& index, std::uint32_t flags,
                 const Dispatch& request) {
  if (flags & ~TRIARCH_UNCHECKED) {
    reject("flags is " + std::to_string(flags) + ". Use 0 or TRIARCH_UNCHECKED.");
  }
  if (!index.count || !addends.width) return;
  const Array index_array = array_of(index);
  std::vector<Array> arrays = arrays_of(addends, index.rows, index.count, is_scalar);
  arrays.push_back(index_array);
  require_apart(arrays);
  const Dispatch at = locate(request, std::move(arrays));
  backend(at.backend).execute(ScatterJob{addends, index, !flags}, at.options);
}

}  // namespace
}  // namespace triarch::impl

using namespace triarch::impl;

triarch_status triarch_scatter_add(void* out, size_t rows, const void* index,
                                   triarch_type index_type, const void* values, triarch_type type,
                                   size_t count, size_t width, uint32_t flags,
                                   const triarch_context* context) {
  return guarded(__func__, [&] {
    scatter_add(checked_addends(out, values, type, width), false,
                checked_index(index, index_type, count, rows), flags, requested(context));
  });
}

triarch_status triarch_scatter_add_scalar(void* out, size_t rows, const void* index,
                                          triarch_type index_type, const void* value,
                                          triarch_type type, size_t count, size_t width,
                                          uint32_t flags, const triarch_context* context) {
  return guarded(__func__, [&] {
    Addends addends = checked_addends(out, nullptr, type, width);
    read_scalar(value, type, addends);
    scatter_add(addends, true, checked_index(index, index_type, count, rows), flags,
                requested(context));
  });
}

triarch_status triarch_scatter_plan_create(triarch_scatter_plan** plan, size_t rows,
                                           const void* index, triarch_type index_type, size_t count,
                                           const triarch_context* context) {
  return guarded(__func__, [&] {
    if (!plan) reject("plan is null. Pass the address of the pointer to set.");
    *plan = nullptr;
    const Dispatch request = requested(context);
    auto made = std::make_unique<triarch_scatter_plan>();
    made->rows = rows;
    made->count = count;
    const MakePlanJob job{checked_index(index, index_type, count, rows), made.get()};
    if (count > UINT32_MAX || rows > UINT32_MAX) {
      reject("count is " + std::to_string(count) + " and rows is " + std::to_string(rows) +
             ", and a plan takes at most 4294967295 of each. Use scatter_add, or several plans.");
    }
    if (count) {
      const Dispatch at = locate(request, {array_of(job.index)});
      backend(at.backend).execute(job, at.options);
      made->backend = at.backend;
    }
    *plan = made.release();
  });
}

triarch_status triarch_scatter_plan_add(const triarch_scatter_plan* plan, void* out, size_t rows,
                                        const void* values, triarch_type type, size_t count,
                                        size_t width, const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (!plan) reject("plan is null. Make one with triarch_scatter_plan_create.");
    if (rows != plan->rows || count != plan->count) {
      reject("the plan adds " + std::to_string(plan->count) + " values into " +
             std::to_string(plan->rows) + " rows, but got " + std::to_string(count) + " and " +
             std::to_string(rows) + ". Make a plan for these.");
    }
    const ApplyPlanJob job{checked_addends(out, values, type, width), plan};
    if (!job.addends.is_floating) {
      reject(
          "a plan adds floating-point numbers, and these are integers. Use scatter_add, whose "
          "sums of integers are exact.");
    }
    if (!count || !width) return;
    std::vector<Array> arrays = arrays_of(job.addends, rows, count);
    require_apart(arrays);
    Dispatch at = locate(request, std::move(arrays));
    const Array home{"the plan", plan->home(), 1, false};
    if (at.backend != plan->backend) {
      reject_apart(home, triarch_backend_name(plan->backend), at.options.arrays.front(),
                   triarch_backend_name(at.backend));
    }
    at.options.arrays.push_back(home);
    backend(at.backend).execute(job, at.options);
  });
}

void triarch_scatter_plan_destroy(triarch_scatter_plan* plan) {
  delete plan;
}
