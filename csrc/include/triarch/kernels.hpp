// The C++ interface of libtriarch: a thin wrapper of <triarch/triarch.h> for any host compiler.
#pragma once

#include <triarch/triarch.h>
#include <triarch/detail/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace triarch {

class error : public std::runtime_error {
 public:
  error(triarch_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  triarch_status status() const noexcept { return status_; }

 private:
  triarch_status status_;
};

// Throws triarch::error if a call of the C interface failed.
inline void check(triarch_status status) {
  if (status != TRIARCH_SUCCESS) throw error(status, triarch_last_error());
}

struct context : triarch_context {
  explicit context(triarch_backend on = TRIARCH_BACKEND_AUTO, int number = -1,
                   void* queue = nullptr, const triarch_allocator* scratch = nullptr)
      : triarch_context{sizeof(triarch_context), on, number, queue, scratch} {}
};

namespace detail {

template <class T>
constexpr triarch_type type_of() {
  if constexpr (std::is_enum_v<T>) {
    return type_of<std::underlying_type_t<T>>();
  } else {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                  "a sort key is an integer, an enum, a float or a double");
    constexpr int step = sizeof(T) == 8 ? 3 : int{sizeof(T)} / 2;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? TRIARCH_FLOAT32 : TRIARCH_FLOAT64;
    return (std::is_signed_v<T> ? TRIARCH_INT8 : TRIARCH_UINT8) + step;
  }
}

// A sort key with its direction. `Where` is a pointer to a member, or to an array.
template <class Where, class T>
struct sort_key {
  Where where;
  bool descending;
  bool has_range = false;
  std::remove_cv_t<T> bounds[2] = {};

  // Returns this key with its least and greatest values as a hint, which may save a pass over the
  // records when every key has such a hint.
  sort_key range(T least, T greatest) const { return {where, descending, true, {least, greatest}}; }
};

// Returns the C description of a member as a key. `record` may point to device memory, because only
// addresses are computed from it.
template <class Record, class Owner, class T>
triarch_key describe(const Record* record, T Owner::* member) {
  const auto* start = reinterpret_cast<const char*>(record);
  const auto* field = reinterpret_cast<const char*>(&(record->*member));
  return {static_cast<std::size_t>(field - start), type_of<std::remove_cv_t<T>>(), 0, nullptr};
}

template <class Record, class Owner, class T>
triarch_key describe(const Record* record, const sort_key<T Owner::*, T>& key) {
  triarch_key described = describe(record, key.where);
  described.descending = key.descending;
  described.range = key.has_range ? key.bounds : nullptr;
  return described;
}

template <class T>
triarch_key_array describe(const T* array) {
  return {array, type_of<T>(), 0, nullptr};
}

template <class T>
triarch_key_array describe(const sort_key<const T*, T>& key) {
  return {key.where, type_of<T>(), key.descending, key.has_range ? key.bounds : nullptr};
}

template <std::size_t KeyCount, class Record>
std::size_t count_of_records(const Record* first, const Record* last) {
  static_assert(std::is_trivially_copyable_v<Record>, "records must be trivially copyable");
  static_assert(KeyCount >= 1 && KeyCount <= TRIARCH_MAX_KEYS,
                "sort_records takes one to four keys");
  if (first != last && (!first || last < first)) {
    throw error(TRIARCH_ERROR_INVALID_ARGUMENT,
                "sort_records: first is null or lies after last. Pass the records' start and end.");
  }
  return static_cast<std::size_t>(last - first);
}

template <class T>
constexpr triarch_type position_type() {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4, "an index is a 32- or 64-bit integer");
  return type_of<T>();
}

// Finds the element type of a scatter_add row, which is a number, or C arrays and std::arrays of
// numbers nested to any depth.
template <class Row, class = void>
struct addends {
  static_assert(std::is_arithmetic_v<Row> && !std::is_same_v<Row, bool>,
                "a row is an integer, a float, a double or a complex number, or an array of them");
  using number = Row;
  static constexpr triarch_type type = type_of<Row>();
};

// Matches std::complex and similar types, such as thrust::complex.
template <class Row>
struct addends<Row, std::void_t<decltype(std::declval<Row>().imag())>> {
  static_assert(std::is_floating_point_v<typename Row::value_type> && sizeof(Row) <= 16,
                "a complex number is made of floats or doubles");
  using number = Row;
  static constexpr triarch_type type = sizeof(Row) == 8 ? TRIARCH_COMPLEX64 : TRIARCH_COMPLEX128;
};

template <class T, std::size_t N>
struct addends<T[N]> : addends<T> {};

template <class T, std::size_t N>
struct addends<std::array<T, N>> : addends<T> {
  static_assert(sizeof(std::array<T, N>) == sizeof(T[N]));
};

template <class Row>
constexpr std::size_t row_width = sizeof(Row) / sizeof(typename addends<Row>::number);

}  // namespace detail

template <class Owner, class T>
detail::sort_key<T Owner::*, T> ascending(T Owner::* member) {
  return {member, false};
}

template <class Owner, class T>
detail::sort_key<T Owner::*, T> descending(T Owner::* member) {
  return {member, true};
}

template <class T>
detail::sort_key<const T*, T> ascending(const T* array) {
  return {array, false};
}

template <class T>
detail::sort_key<const T*, T> descending(const T* array) {
  return {array, true};
}

// Sorts [first, last) stably. A key is a pointer to a member, or ascending() or descending() of
// one; the first key is the most significant.
template <class Record, class... Keys>
void sort_records(const triarch_context& where, Record* first, Record* last, const Keys&... keys) {
  static_assert(!std::is_const_v<Record>, "records are sorted in place, so cannot be const");
  const std::size_t count = detail::count_of_records<sizeof...(Keys)>(first, last);
  if (!count) return;
  const triarch_key described[] = {detail::describe(first, keys)...};
  check(triarch_sort_records(first, count, sizeof(Record), described, sizeof...(Keys), &where));
}

template <class Record, class... Keys>
void sort_records(Record* first, Record* last, const Keys&... keys) {
  sort_records(context(), first, last, keys...);
}

// Sorts as sort_records does, but writes the sorted records to `out` and leaves the input
// unchanged.
template <class Record, class... Keys>
void sort_records_copy(const triarch_context& where, const Record* first, const Record* last,
                       Record* out, const Keys&... keys) {
  const std::size_t count = detail::count_of_records<sizeof...(Keys)>(first, last);
  if (!count) return;
  const triarch_key described[] = {detail::describe(first, keys)...};
  check(triarch_sort_records_copy(out, first, count, sizeof(Record), described, sizeof...(Keys),
                                  &where));
}

template <class Record, class... Keys>
void sort_records_copy(const Record* first, const Record* last, Record* out, const Keys&... keys) {
  sort_records_copy(context(), first, last, out, keys...);
}

// Fills `order` with the positions that sort the keys stably. A key is an array of `count` values,
// or ascending() or descending() of one; the first key is the most significant.
template <class Position, class... Keys>
void argsort(const triarch_context& where, Position* order, std::size_t count,
             const Keys&... keys) {
  static_assert(sizeof...(Keys) >= 1 && sizeof...(Keys) <= TRIARCH_MAX_KEYS,
                "argsort takes one to four keys");
  const triarch_key_array described[] = {detail::describe(keys)...};
  check(triarch_argsort(order, detail::position_type<Position>(), count, described, sizeof...(Keys),
                        &where));
}

template <class Position, class... Keys>
void argsort(Position* order, std::size_t count, const Keys&... keys) {
  argsort(context(), order, count, keys...);
}

enum class sort_order { ascending, descending };

// Sorts an array of keys stably. The array is given by its `count`, or as [first, last).
template <class Key>
void sort_keys(const triarch_context& where, Key* keys, std::size_t count,
               sort_order order = sort_order::ascending) {
  check(triarch_sort_keys(keys, detail::type_of<Key>(), sizeof(Key), count,
                          order == sort_order::descending, &where));
}

template <class Key>
void sort_keys(const triarch_context& where, Key* first, Key* last,
               sort_order order = sort_order::ascending) {
  if (last < first) {
    throw error(TRIARCH_ERROR_INVALID_ARGUMENT,
                "sort_keys: first lies after last. Pass the keys' start and end.");
  }
  sort_keys(where, first, static_cast<std::size_t>(last - first), order);
}

template <class Key, class CountOrLast>
void sort_keys(Key* keys, CountOrLast end, sort_order order = sort_order::ascending) {
  sort_keys(context(), keys, end, order);
}

// Sorts the keys stably, and moves the values with them. If `bits` is not 0, only that many of an
// integer key's lowest bits are compared.
template <class Key, class Value>
void sort_pairs(const triarch_context& where, Key* keys, Value* values, std::size_t count,
                int bits = 0, sort_order order = sort_order::ascending) {
  static_assert(std::is_trivially_copyable_v<Value>, "values must be trivially copyable");
  check(triarch_sort_pairs_strided(keys, detail::type_of<Key>(), sizeof(Key), values, sizeof(Value),
                                   sizeof(Value), count, bits, order == sort_order::descending,
                                   &where));
}

template <class Key, class Value>
void sort_pairs(Key* keys, Value* values, std::size_t count, int bits = 0,
                sort_order order = sort_order::ascending) {
  sort_pairs(context(), keys, values, count, bits, order);
}

// Computes out[index[i]] += values[i]. A Row is an integer, a float, a double or a complex number,
// or an array of them, such as double[3].
template <class Row, class Index>
void scatter_add(const triarch_context& where, Row* out, std::size_t rows, const Index* index,
                 const detail::as_target<Row>* values, std::size_t count, std::uint32_t flags = 0) {
  check(triarch_scatter_add(out, rows, index, detail::position_type<Index>(), values,
                            detail::addends<Row>::type, count, detail::row_width<Row>, flags,
                            &where));
}

template <class Row, class Index>
void scatter_add(Row* out, std::size_t rows, const Index* index,
                 const detail::as_target<Row>* values, std::size_t count, std::uint32_t flags = 0) {
  scatter_add(context(), out, rows, index, values, count, flags);
}

// Adds `value` to every number of the row out[index[i]], for each i < count.
template <class Row, class Index>
void scatter_add_scalar(const triarch_context& where, Row* out, std::size_t rows,
                        const Index* index, typename detail::addends<Row>::number value,
                        std::size_t count, std::uint32_t flags = 0) {
  check(triarch_scatter_add_scalar(out, rows, index, detail::position_type<Index>(), &value,
                                   detail::addends<Row>::type, count, detail::row_width<Row>, flags,
                                   &where));
}

template <class Row, class Index>
void scatter_add_scalar(Row* out, std::size_t rows, const Index* index,
                        typename detail::addends<Row>::number value, std::size_t count,
                        std::uint32_t flags = 0) {
  scatter_add_scalar(context(), out, rows, index, value, count, flags);
}

// A ScatterPlan performs scatter_add for an index array that is used many times. Its sums have the
// same bits on every run.
class ScatterPlan {
 public:
  template <class Index>
  ScatterPlan(const triarch_context& where, std::size_t rows, const Index* index, std::size_t count)
      : rows_(rows), count_(count) {
    triarch_scatter_plan* made = nullptr;
    check(triarch_scatter_plan_create(&made, rows, index, detail::position_type<Index>(), count,
                                      &where));
    plan_.reset(made, triarch_scatter_plan_destroy);
  }

  template <class Index>
  ScatterPlan(std::size_t rows, const Index* index, std::size_t count)
      : ScatterPlan(context(), rows, index, count) {}

  std::size_t rows() const { return rows_; }
  std::size_t count() const { return count_; }

  template <class Row>
  void add(const triarch_context& where, Row* out, const detail::as_target<Row>* values) const {
    static_assert(
        !std::is_integral_v<typename detail::addends<Row>::number>,
        "a plan adds floating-point numbers. For integers use scatter_add, which is exact");
    check(triarch_scatter_plan_add(plan_.get(), out, rows_, values, detail::addends<Row>::type,
                                   count_, detail::row_width<Row>, &where));
  }

  template <class Row>
  void add(Row* out, const detail::as_target<Row>* values) const {
    add(context(), out, values);
  }

 private:
  std::size_t rows_, count_;
  std::shared_ptr<triarch_scatter_plan> plan_;
};

inline void lulesh_energy(const triarch_context& where, const triarch_energy_arrays& arrays,
                          std::size_t zones, const triarch_energy_constants& constants) {
  check(triarch_lulesh_energy(&arrays, zones, &constants, &where));
}

inline void lulesh_energy(const triarch_energy_arrays& arrays, std::size_t zones,
                          const triarch_energy_constants& constants) {
  lulesh_energy(context(), arrays, zones, constants);
}

}  // namespace triarch
