// The one form that the three kinds of sort take on CUDA and HIP, and the steps that they share.
#pragma once

#include "algorithms/gpu_policies.hpp"
#include "backends/cuda_hip/executor.hpp"
#include "backends/cuda_hip/payload.hpp"

namespace triarch::impl {

// An array whose items are put in order. In a sort in place, `from` and `to` are the same.
struct Move {
  Records from, to;

  bool is_in_place() const { return from.start == to.start; }
};

// An argsort has an order and moves nothing. Any other sort has its keys in the first array.
struct Sorting : Ordering {
  std::vector<Move> moves;
  Positions order{};

  std::size_t item_bytes() const {
    std::size_t bytes = 0;
    for (const Move& move : moves) bytes += move.from.size;
    return bytes;
  }

  bool is_in_place() const { return !moves.empty() && moves[0].is_in_place(); }
};

inline Sorting sorting_of(const SortJob& job) {
  return {job, {{job.records, job.sorted}}};
}

inline Sorting sorting_of(const ArgsortJob& job) {
  return {job, {}, job.order};
}

inline Sorting sorting_of(const PairsJob& job) {
  Sorting sorting{job, {{job.key_array, job.key_array}}};
  if (job.values.size) sorting.moves.push_back({job.values, job.values});
  return sorting;
}

// Returns the job's arrays as a payload, or nothing if an array's stride is too long for one.
inline std::optional<Payload> payload_of(const Sorting& job) {
  Payload payload{};
  for (const Move& move : job.moves) {
    if (!Payload::can_hold(move.from)) return {};
    payload.add(move.from, move.to);
  }
  return payload;
}

// Hands out arrays of the scratch memory. With no memory, it only adds up their sizes.
class ScratchArrays {
 public:
  explicit ScratchArrays(Byte* scratch = nullptr) : scratch_(scratch) {}

  template <class T>
  T* take(std::size_t count) {
    const std::size_t offset = layout_.add(count * sizeof(T));
    return scratch_ ? reinterpret_cast<T*>(scratch_ + offset) : nullptr;
  }

  bool is_real() const { return scratch_; }
  std::size_t bytes() const { return layout_.size(); }

 private:
  Byte* scratch_;
  Layout layout_;
};

inline void take_copies(ScratchArrays& arrays, Payload& payload, std::size_t count) {
  for (int c = 0; c < payload.count; ++c) {
    payload.column[c].copy.start = arrays.take<Byte>(count * payload.column[c].size);
  }
}

// Calls `take(arrays)` once to measure its scratch memory, and again with that memory.
template <class Take>
auto in_scratch(DeviceExecutor& executor, const Take& take) {
  ScratchArrays sizing;
  take(sizing);
  ScratchArrays real(executor.scratch(sizing.bytes()));
  return take(real);
}

// Returns the ranges that the keys' types allow, or the job's hints if they are certain. This and
// the next three functions are in ranges.cpp.
Ranges known_ranges(const Ordering& job);
// These return the ranges of all keys, and of a sample. Both wait for the stream.
Ranges measure(DeviceExecutor& executor, const Ordering& job);
Ranges measure_sample(DeviceExecutor& executor, const Ordering& job);
// Returns ranges that probably hold all keys and cost no more radix passes than the sample's, if
// any.
std::optional<Ranges> widened(const Ordering& job, const Ranges& of_sample);

// Sets item i of `to` to item `positions[i]` of `from`, or to item i if `positions` is null. This
// and the next two functions are in gather.cpp.
void gather(DeviceExecutor& executor, const unsigned* positions, std::size_t count,
            const Records& from, const Records& to);
// Gathers each of a job's arrays. An array that is sorted in place goes by way of `spare`.
void permute(DeviceExecutor& executor, const unsigned* positions, const Sorting& job, Byte* spare);
std::size_t spare_bytes_to_permute(const Sorting& job);

// counting_sort.cpp sorts contiguous integers of 8 or 16 bits that have no values.
bool can_count(const Sorting& job);
void counting_sort(DeviceExecutor& executor, const Sorting& job);

}  // namespace triarch::impl
