#include "api/arguments.hpp"

namespace triarch::impl {

Type checked_type(const std::string& name, triarch_type type) {
  if (type < TRIARCH_INT8 || type > TRIARCH_FLOAT64) {
    reject(name + " is " + std::to_string(type) + ". Use one of TRIARCH_INT8 to TRIARCH_FLOAT64.");
  }
  if (type == TRIARCH_FLOAT32) return {Kind::floating, 4};
  if (type == TRIARCH_FLOAT64) return {Kind::floating, 8};
  return {type >= TRIARCH_UINT8 ? Kind::unsigned_integer : Kind::signed_integer,
          static_cast<std::uint8_t>(1 << (type - TRIARCH_INT8) % 4)};
}

Type checked_position_type(const char* name, triarch_type type) {
  if (type != TRIARCH_INT32 && type != TRIARCH_INT64 && type != TRIARCH_UINT32 &&
      type != TRIARCH_UINT64) {
    reject(std::string(name) + " is " + std::to_string(type) +
           ". Use TRIARCH_INT32, TRIARCH_INT64, TRIARCH_UINT32 or TRIARCH_UINT64.");
  }
  return checked_type(name, type);
}

std::size_t checked_bytes(const char* count_name, std::size_t count, std::size_t size) {
  if (size && count > (std::size_t{1} << 56) / size) {
    reject(std::string(count_name) + " is " + std::to_string(count) +
           ": no memory holds that many items of " + std::to_string(size) +
           " bytes. Is it a negative number?");
  }
  return count * size;
}

Array checked_array(const char* name, const void* start, std::size_t bytes, std::size_t alignment,
                    bool written) {
  if (!start) reject(std::string(name) + " is null, and the count is not 0.");
  if (reinterpret_cast<std::uintptr_t>(start) % alignment) {
    reject(std::string(name) + " is not aligned to its type's " + std::to_string(alignment) +
           " bytes. Check the type, or copy the array.");
  }
  return {name, start, bytes, written};
}

void require_apart(const std::vector<Array>& arrays, bool in_place) {
  const auto address = [](const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  };
  for (const Array& output : arrays) {
    if (!output.written) continue;
    for (const Array& other : arrays) {
      if (&other == &output || (in_place && !other.written && other.start == output.start))
        continue;
      if (address(output.start) > address(other.last())) continue;
      if (address(other.start) > address(output.last())) continue;
      reject(std::string(output.name) + " is written, and shares memory with " + other.name +
             ". Give it an array of its own.");
    }
  }
}

}  // namespace triarch::impl
