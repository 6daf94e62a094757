// triarch_scatter_add and the scatter plan: they check the arguments and hand the job to a backend.
#include "api/arguments.hpp"
#include "api/dispatch.hpp"
#include "api/modules.hpp"
#include "api/status.hpp"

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

Addends checked_addends(void* out, const void* values, triarch_type type, std::size_t width) {
  if (type != TRIARCH_FLOAT32 && type != TRIARCH_FLOAT64) {
    reject("type is " + std::to_string(type) + ". Use TRIARCH_FLOAT32 or TRIARCH_FLOAT64.");
  }
  if (width > INT32_MAX) {
    reject("width is " + std::to_string(width) + ", and a row has at most 2147483647 numbers.");
  }
  return {out, values, width, type == TRIARCH_FLOAT64 ? 8u : 4u, true, {}};
}

std::vector<Array> arrays_of(const Addends& addends, std::size_t rows, std::size_t count) {
  const std::size_t size = addends.size, row = addends.width * size;
  std::vector<Array> arrays;
  arrays.reserve(3);
  arrays.push_back(checked_array("out", addends.out, checked_bytes("rows", rows, row), size, true));
  arrays.push_back(
      checked_array("values", addends.values, checked_bytes("count", count, row), size, false));
  return arrays;
}

}  // namespace
}  // namespace triarch::impl

using namespace triarch::impl;

triarch_status triarch_scatter_add(void* out, size_t rows, const void* index,
                                   triarch_type index_type, const void* values, triarch_type type,
                                   size_t count, size_t width, uint32_t flags,
                                   const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (flags & ~TRIARCH_UNCHECKED) {
      reject("flags is " + std::to_string(flags) + ". Use 0 or TRIARCH_UNCHECKED.");
    }
    const ScatterJob job{checked_addends(out, values, type, width),
                         checked_index(index, index_type, count, rows), !flags};
    if (!count || !width) return;
    const Array index_array = array_of(job.index);
    std::vector<Array> arrays = arrays_of(job.addends, rows, count);
    arrays.push_back(index_array);
    require_apart(arrays);
    const Dispatch at = locate(request, std::move(arrays));
    backend(at.backend).execute(job, at.options);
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
    if (!count || !width) return;
    std::vector<Array> arrays = arrays_of(job.addends, rows, count);
    require_apart(arrays);
    Dispatch at = locate(request, std::move(arrays));
    const Array home{"the plan", (plan->starts ? plan->starts : plan->light).get(), 1, false};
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
