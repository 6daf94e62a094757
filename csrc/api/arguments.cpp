#include "api/arguments.hpp"

#include <numeric>

namespace triarch::impl {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 56;

std::uintptr_t address(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// Returns whether each array lies in the other's gaps, as two members of an array of structs do.
bool interleave(const Array& low, const Array& high) {
  const std::size_t period = std::gcd(low.period, high.period);
  const std::size_t offset = (address(high.start) - address(low.start)) % period;
  return offset >= low.used && offset + high.used <= period;
}

bool overlap(const Array& one, const Array& other) {
  if (address(one.start) > address(other.start)) return overlap(other, one);
  return address(other.start) <= address(one.last()) && !interleave(one, other);
}

}  // namespace

Type checked_key_type(const std::string& name, triarch_type type) {
  if (type == TRIARCH_BFLOAT16) return {Kind::bfloat, 2};
  if (type < TRIARCH_INT8 || type > TRIARCH_TIME64) {
    reject(name + " is " + std::to_string(type) +
           ". Use one of TRIARCH_INT8 to TRIARCH_TIME64, or TRIARCH_BFLOAT16.");
  }
  if (type == TRIARCH_TIME64) return {Kind::time, 8};
  if (type == TRIARCH_FLOAT16) return {Kind::floating, 2};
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
  return checked_key_type(name, type);
}

std::size_t checked_bytes(const char* count_name, std::size_t count, std::size_t size) {
  if (size && count > most_bytes / size) {
    reject(std::string(count_name) + " is " + std::to_string(count) +
           ": no memory holds that many items of " + std::to_string(size) +
           " bytes. Is it a negative number?");
  }
  return count * size;
}

Array checked_array(const char* name, const void* start, std::size_t bytes, std::size_t alignment,
                    bool written) {
  if (!start) reject(std::string(name) + " is null, and the count is not 0.");
  if (address(start) % alignment) {
    reject(std::string(name) + " is not aligned to its type's " + std::to_string(alignment) +
           " bytes. Check the type, or copy the array.");
  }
  return {name, start, bytes, written};
}

Array checked_strided(const char* name, const void* first, std::size_t count, std::size_t size,
                      std::ptrdiff_t stride, bool written) {
  Array array = checked_array(name, first, checked_bytes("count", count, size), 1, written);
  if (count == 1) return array;
  const auto wrapped = static_cast<std::size_t>(stride);
  const std::size_t step = stride < 0 ? 0 - wrapped : wrapped;
  const auto reject_stride = [&](const std::string& why) {
    reject(std::string(name) + " has a stride of " + std::to_string(stride) + " bytes, so " + why);
  };
  if (written && step < size) {
    reject_stride("its items of " + std::to_string(size) +
                  " bytes overlap, and the call writes them. Count it in bytes, or pass a copy.");
  }
  const std::size_t span = step * (count - 1);
  if (step > most_bytes / count || (stride < 0 && span >= address(first))) {
    reject_stride("no memory holds " + std::to_string(count) + " items. Check both numbers.");
  }
  if (stride < 0) array.start = static_cast<const Byte*>(first) - span;
  array.bytes = span + size;
  if (step > size) array.period = step, array.used = size;
  return array;
}

void require_apart(const std::vector<Array>& arrays, bool in_place) {
  for (const Array& output : arrays) {
    if (!output.written) continue;
    for (const Array& other : arrays) {
      if (&other == &output || (in_place && !other.written && other.start == output.start))
        continue;
      if (!overlap(output, other)) continue;
      reject(std::string(output.name) + " is written, and shares memory with " + other.name +
             ". Give it an array of its own.");
    }
  }
}

}  // namespace triarch::impl
