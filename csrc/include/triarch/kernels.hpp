// The C++ interface of libtriarch: a thin wrapper of <triarch/triarch.h> for any host compiler.
#pragma once

#include <triarch/triarch.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>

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
                   void* queue = nullptr)
      : triarch_context{sizeof(triarch_context), on, number, queue} {}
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

template <class Owner, class T>
struct sort_key {
  T Owner::* member;
  bool descending;
  bool has_range = false;
  std::remove_cv_t<T> bounds[2] = {};

  // A hint that saves a pass over the records when every key has one.
  sort_key range(T least, T greatest) const {
    return {member, descending, true, {least, greatest}};
  }
};

// `record` may be device memory: only addresses are computed from it.
template <class Record, class Owner, class T>
triarch_key describe(const Record* record, T Owner::* member) {
  const auto* start = reinterpret_cast<const char*>(record);
  const auto* field = reinterpret_cast<const char*>(&(record->*member));
  return {static_cast<std::size_t>(field - start), type_of<std::remove_cv_t<T>>(), 0, nullptr};
}

template <class Record, class Owner, class T>
triarch_key describe(const Record* record, const sort_key<Owner, T>& key) {
  triarch_key described = describe(record, key.member);
  described.descending = key.descending;
  described.range = key.has_range ? key.bounds : nullptr;
  return described;
}

}  // namespace detail

template <class Owner, class T>
detail::sort_key<Owner, T> ascending(T Owner::* member) {
  return {member, false};
}

template <class Owner, class T>
detail::sort_key<Owner, T> descending(T Owner::* member) {
  return {member, true};
}

// Sorts [first, last) stably. A key is a pointer to a member, or ascending() or descending() of
// one; the first key is the most significant.
template <class Record, class... Keys>
void sort_records(const triarch_context& where, Record* first, Record* last, const Keys&... keys) {
  static_assert(std::is_trivially_copyable_v<Record>, "records must be trivially copyable");
  static_assert(!std::is_const_v<Record>, "records are sorted in place, so cannot be const");
  static_assert(sizeof...(Keys) >= 1 && sizeof...(Keys) <= TRIARCH_MAX_KEYS,
                "sort_records takes one to four keys");
  if (first == last) return;
  if (!first || last < first) {
    throw error(TRIARCH_ERROR_INVALID_ARGUMENT,
                "sort_records: first is null or lies after last. Pass the records' start and end.");
  }
  const triarch_key described[] = {detail::describe(first, keys)...};
  check(triarch_sort_records(first, static_cast<std::size_t>(last - first), sizeof(Record),
                             described, sizeof...(Keys), &where));
}

template <class Record, class... Keys>
void sort_records(Record* first, Record* last, const Keys&... keys) {
  sort_records(context(), first, last, keys...);
}

}  // namespace triarch
