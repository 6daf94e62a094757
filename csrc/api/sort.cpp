// The sorts of the C interface: they check the arguments and hand the job to a backend.
#include "api/arguments.hpp"
#include "api/dispatch.hpp"
#include "api/modules.hpp"
#include "api/status.hpp"

#include <algorithm>

namespace triarch::impl {
namespace {

constexpr const char* key_names[max_keys] = {"keys[0]", "keys[1]", "keys[2]", "keys[3]"};

Key key_at(const void* items, std::size_t stride, std::size_t offset, Type type, bool descending) {
  const bool aligned = (reinterpret_cast<std::uintptr_t>(items) | stride | offset) % type.size == 0;
  return {static_cast<const Byte*>(items),
          stride,
          offset,
          0,
          type.size,
          type.kind,
          descending,
          aligned};
}

Range checked_hint(const Key& key, const void* bounds, const std::string& name) {
  const auto code = [&](std::size_t which, bool descending) {
    return load_code(key_at(bounds, key.size, 0, {key.kind, key.size}, descending), which);
  };
  if (code(0, false) > code(1, false)) {
    reject(name +
           ".range starts above its end. Give the least value first, for a descending key too.");
  }
  const EncodedKey first = code(0, key.descending), second = code(1, key.descending);
  return {std::min(first, second), std::max(first, second), ~EncodedKey{0}};
}

// Validates the keys and their hints. `locate(k, type, name)` makes the Key for `keys[k]`, which is
// a triarch_key or a triarch_key_array.
template <class Given, class Locate>
Ordering checked_ordering(std::size_t count, const Given* keys, std::size_t key_count,
                          const Locate& locate) {
  if (key_count < 1 || key_count > max_keys) {
    reject("key_count is " + std::to_string(key_count) + ". Give 1 to 4 keys.");
  }
  if (!keys) reject("keys is null. Pass an array of key_count keys.");
  Ordering ordering{count, {{}, static_cast<int>(key_count)}, Ordering::Hints::unproven, {}};
  for (std::size_t k = 0; k < key_count; ++k) {
    const std::string name = key_names[k];
    ordering.keys.key[k] = locate(k, checked_key_type(name + ".type", keys[k].type), name);
    if (keys[k].range) {
      ordering.hints.of[k] = checked_hint(ordering.keys.key[k], keys[k].range, name);
    } else {
      ordering.hinted = Ordering::Hints::none;
    }
  }
  return ordering;
}

// Runs a sort on the backend that holds its arrays. A device takes fewer than 2^32 items, as both
// GPU runtimes and oneDPL are fastest with 32-bit counts.
template <class Job>
void sort(const Job& job, std::size_t item_size, Dispatch request, std::vector<Array> arrays) {
  require_apart(arrays);
  const Dispatch at = locate(std::move(request), std::move(arrays));
  if (at.backend != TRIARCH_BACKEND_CPU && job.count > UINT32_MAX) {
    reject("count is " + std::to_string(job.count) +
           ", and a device sorts at most 4294967295 items at once. Sort them in parts.");
  }
  if (at.backend != TRIARCH_BACKEND_CPU && item_size > INT32_MAX) {
    reject("an item has " + std::to_string(item_size) +
           " bytes, and a device sorts items of less than 2 GiB. Use triarch_argsort instead.");
  }
  backend(at.backend).execute(job, at.options);
}

void sort_records(void* out, const void* records, std::size_t count, std::size_t record_size,
                  const triarch_key* keys, std::size_t key_count, bool in_place,
                  const Dispatch& request) {
  if (!record_size) reject("record_size is 0. Pass the size of one record in bytes.");
  const auto in_record = [&](std::size_t k, Type type, const std::string& name) {
    const triarch_key& key = keys[k];
    if (key.offset > record_size || record_size - key.offset < type.size) {
      reject(name + " takes " + std::to_string(type.size) + " bytes at offset " +
             std::to_string(key.offset) + ", but a record has " + std::to_string(record_size) +
             ". Check its offset and type, and record_size.");
    }
    return key_at(records, record_size, key.offset, type, key.descending);
  };
  const SortJob job{checked_ordering(count, keys, key_count, in_record),
                    {static_cast<Byte*>(const_cast<void*>(records)), record_size},
                    {static_cast<Byte*>(out), record_size}};
  if (!count) return;
  const std::size_t bytes = checked_bytes("count", count, record_size);
  std::vector<Array> arrays = {checked_array("records", records, bytes, 1, in_place)};
  if (!in_place) arrays.push_back(checked_array("out", out, bytes, 1, true));
  if (count > 1 || !in_place) sort(job, record_size, request, std::move(arrays));
}

void argsort(void* order, triarch_type order_type, std::size_t count, const triarch_key_array* keys,
             const std::ptrdiff_t* strides, std::size_t key_count, const Dispatch& request) {
  const Type position = checked_position_type("order_type", order_type);
  const auto in_array = [&](std::size_t k, Type type, const std::string&) {
    const std::size_t stride = strides && count > 1 ? strides[k] : type.size;
    return key_at(keys[k].data, stride, 0, type, keys[k].descending);
  };
  const ArgsortJob job{checked_ordering(count, keys, key_count, in_array),
                       {order, position.size == 8}};
  if (!count) return;
  const std::size_t bytes = checked_bytes("count", count, position.size);
  if (bit_width(count - 1) > 8 * position.size - (position.kind == Kind::signed_integer)) {
    reject("count is " + std::to_string(count) +
           ", which is more positions than a 32-bit order can hold. Use a 64-bit one.");
  }
  std::vector<Array> arrays;
  for (std::size_t k = 0; k < key_count; ++k) {
    const Key& key = job.keys.key[k];
    arrays.push_back(checked_strided(key_names[k], key.items, count, key.size, key.stride, false));
  }
  arrays.push_back(checked_array("order", order, bytes, position.size, true));
  sort(job, 0, request, std::move(arrays));
}

Records strided(void* first, std::size_t size, std::ptrdiff_t stride, std::size_t count) {
  return {static_cast<Byte*>(first), size, count > 1 ? static_cast<std::size_t>(stride) : size};
}

Records checked_values(void* first, std::size_t size, std::ptrdiff_t stride, std::size_t count) {
  if (!size) reject("value_size is 0. Pass the size of one value in bytes.");
  return strided(first, size, stride, count);
}

void sort_pairs(const Records& keys, Type type, const Records& values, std::size_t count, int bits,
                bool descending, const Dispatch& request) {
  if (bits && type.kind != Kind::signed_integer && type.kind != Kind::unsigned_integer) {
    reject("bits is " + std::to_string(bits) + ", but the keys are " +
           (type.kind == Kind::time ? "times" : "floating-point numbers") +
           ". A bit limit is for integers: leave it out.");
  }
  if (bits < 0 || bits > 8 * type.size) {
    reject("bits is " + std::to_string(bits) + ", and a key has " + std::to_string(8 * type.size) +
           ". Give a number from 1 to that, or no limit.");
  }
  if (!count) return;
  const Key key = key_at(keys.start, keys.stride, 0, type, descending);
  PairsJob job{{count, {{key}, 1}, Ordering::Hints::none, {}}, keys, values};
  if (bits) job.limit_to(bits);
  const auto array_of = [&](const char* name, const Records& records) {
    return checked_strided(name, records.start, count, records.size, records.stride, true);
  };
  std::vector<Array> arrays = {array_of("keys", keys)};
  if (values.size) arrays.push_back(array_of("values", values));
  sort(job, values.size, request, std::move(arrays));
}

}  // namespace
}  // namespace triarch::impl

using namespace triarch::impl;

triarch_status triarch_sort_records(void* records, size_t count, size_t record_size,
                                    const triarch_key* keys, size_t key_count,
                                    const triarch_context* context) {
  return guarded(__func__, [&] {
    sort_records(records, records, count, record_size, keys, key_count, true, requested(context));
  });
}

triarch_status triarch_sort_records_copy(void* out, const void* records, size_t count,
                                         size_t record_size, const triarch_key* keys,
                                         size_t key_count, const triarch_context* context) {
  return guarded(__func__, [&] {
    sort_records(out, records, count, record_size, keys, key_count, false, requested(context));
  });
}

triarch_status triarch_argsort(void* order, triarch_type order_type, size_t count,
                               const triarch_key_array* keys, size_t key_count,
                               const triarch_context* context) {
  return guarded(__func__, [&] {
    argsort(order, order_type, count, keys, nullptr, key_count, requested(context));
  });
}

triarch_status triarch_argsort_strided(void* order, triarch_type order_type, size_t count,
                                       const triarch_key_array* keys, const ptrdiff_t* strides,
                                       size_t key_count, const triarch_context* context) {
  return guarded(__func__, [&] {
    argsort(order, order_type, count, keys, strides, key_count, requested(context));
  });
}

triarch_status triarch_sort_keys(void* keys, triarch_type key_type, ptrdiff_t stride, size_t count,
                                 int32_t descending, const triarch_context* context) {
  return guarded(__func__, [&] {
    const Type type = checked_key_type("key_type", key_type);
    sort_pairs(strided(keys, type.size, stride, count), type, {nullptr, 0}, count, 0, descending,
               requested(context));
  });
}

triarch_status triarch_sort_pairs(void* keys, triarch_type key_type, void* values,
                                  size_t value_size, size_t count, int32_t bits,
                                  const triarch_context* context) {
  return guarded(__func__, [&] {
    const Type type = checked_key_type("key_type", key_type);
    sort_pairs({static_cast<Byte*>(keys), type.size}, type,
               checked_values(values, value_size, value_size, count), count, bits, false,
               requested(context));
  });
}

triarch_status triarch_sort_pairs_strided(void* keys, triarch_type key_type, ptrdiff_t key_stride,
                                          void* values, size_t value_size, ptrdiff_t value_stride,
                                          size_t count, int32_t bits, int32_t descending,
                                          const triarch_context* context) {
  return guarded(__func__, [&] {
    const Type type = checked_key_type("key_type", key_type);
    sort_pairs(strided(keys, type.size, key_stride, count), type,
               checked_values(values, value_size, value_stride, count), count, bits, descending,
               requested(context));
  });
}
