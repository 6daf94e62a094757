// Checks of types, sizes and pointers that several functions of the C interface share.
#pragma once

#include "backends/backend.hpp"

namespace triarch::impl {

struct Type {
  Kind kind;
  std::uint8_t size;
};

// Returns the kind and size of a key type. Rejects complex and unknown types.
Type checked_key_type(const std::string& name, triarch_type type);

// Returns the kind and size of a position type. Rejects all but 32- and 64-bit integers.
Type checked_position_type(const char* name, triarch_type type);

// Returns count * size, and rejects a product that no memory could hold. The limit is low enough
// that the scratch sizes cannot overflow.
std::size_t checked_bytes(const char* count_name, std::size_t count, std::size_t size);

// Describes an array argument. Rejects one that is null or misaligned.
Array checked_array(const char* name, const void* start, std::size_t bytes, std::size_t alignment,
                    bool written);

// Describes an array of `count` items of `size` bytes, which lie `stride` bytes apart and need no
// alignment. Rejects a null array and an impossible stride.
Array checked_strided(const char* name, const void* first, std::size_t count, std::size_t size,
                      std::ptrdiff_t stride, bool written);

// Rejects an array that is written and shares memory with another. With `in_place`, a written array
// may start at the same address as one that is only read.
void require_apart(const std::vector<Array>& arrays, bool in_place = false);

}  // namespace triarch::impl
