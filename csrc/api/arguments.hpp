// Checks of types, sizes and pointers that several functions of the C interface share.
#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

struct Type {
  Kind kind;
  std::uint8_t size;
};

// Any type but a complex one.
Type checked_key_type(const std::string& name, triarch_type type);

// A 32- or 64-bit integer type.
Type checked_position_type(const char* name, triarch_type type);

// count * size, if any memory could hold that much. Scratch sizes cannot overflow below it.
std::size_t checked_bytes(const char* count_name, std::size_t count, std::size_t size);

// An array that is not null, and is aligned.
Array checked_array(const char* name, const void* start, std::size_t bytes, std::size_t alignment,
                    bool written);

// The same for `count` items of `size` bytes, which lie `stride` bytes apart and need no alignment.
Array checked_strided(const char* name, const void* first, std::size_t count, std::size_t size,
                      std::ptrdiff_t stride, bool written);

// Rejects an array that is written and shares memory with another. With `in_place`, it may be the
// very same as one that is only read.
void require_apart(const std::vector<Array>& arrays, bool in_place = false);

}  // namespace triarch::impl
