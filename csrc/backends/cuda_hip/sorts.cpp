// Chooses a sort's method. With a stream it goes by counts and sizes alone, and so never waits.
#include "backends/cuda_hip/radix_sorts.hpp"
#include "backends/cuda_hip/sample_sort.hpp"

#include <array>

namespace triarch::impl {
namespace {

// With their origins, more would take more scratch than the radix sort's words.
constexpr unsigned max_staged_key_bytes = 12;

// A radix sort takes a pass for each 8 bits, and a sample sort the same time for any. These are the
// counts from which 1, 2, 3 and more passes are as fast on an H200, on the sample sort's worst
// ordinary keys.
using Crossovers = std::array<std::size_t, 5>;
constexpr std::size_t never = SIZE_MAX;
constexpr Crossovers of_vendor_sort = {25000, 90000, 700000, 1200000, 6000000};
constexpr Crossovers of_word_sort = {1000000, 2000000, 3500000, 6000000, never};

bool favours_radix(const Ordering& job, const Crossovers& counts) {
  std::size_t bits = 0;
  for (int k = 0; k < job.keys.count; ++k) bits += job.keys.key[k].bits();
  const std::size_t passes = blocks_for(bits, 8);
  return passes <= counts.size() && job.count >= counts[passes - 1];
}

// Among so many items it pays to ask whether the keys' values need no more than `bits`. If so, the
// job gets their ranges.
bool turns_out_narrow(DeviceExecutor& executor, Ordering& job, int bits) {
  if (executor.stream || job.count < 8000000) return false;
  const std::optional<Ranges> ranges = measure_if_narrow(executor, job, bits);
  if (ranges) job.hinted = Ordering::Hints::certain, job.hints = *ranges;
  return ranges.has_value();
}

// The faster of the two sorts that compare keys, if either can do the job.
class ComparisonSort {
 public:
  ComparisonSort(DeviceExecutor& executor, const Ordering& job, const Cargo& cargo)
      : executor_(executor), load_{static_cast<unsigned>(job.count), job.keys, cargo} {
    // The merge keeps whole keys in its scratch, so it leaves the wider ones to the sample sort.
    const int words = load_.key_words();
    merges_ =
        words == 1 ? job.count <= 32768 : words == 2 && !cargo.order.start && job.count <= 24576;
    if (!merges_) shape_ = shape_for(executor, load_);
  }

  bool is_possible() const { return merges_ || shape_; }

  // With no scratch it only returns how much it needs.
  std::size_t run(Byte* scratch) const {
    return merges_ ? tile_merge_sort(executor_, load_, scratch)
                   : sample_sort(executor_, load_, *shape_, scratch);
  }
  void run() const { run(executor_.scratch(run(nullptr))); }

 private:
  DeviceExecutor& executor_;
  Load load_;
  bool merges_;
  std::optional<SortShape> shape_;
};

// Keys that travel with their positions are read from the cache at the end.
Cargo keys_as_cargo(const Keys& keys, const Positions& order) {
  Cargo cargo{{}, 0, order};
  unsigned bytes = 0;
  for (int k = 0; k < keys.count; ++k) {
    const Key& key = keys.key[k];
    const Records array{const_cast<Byte*>(key.items), key.size, key.stride};
    if (key.offset || bytes + key.size > max_staged_key_bytes || !Cargo::can_hold(array)) continue;
    bytes += key.size;
    cargo.add(array);
  }
  return cargo;
}

// False if only the radix sort can do it.
bool sort_in_place(DeviceExecutor& executor, const Ordering& job,
                   const std::vector<Records>& arrays) {
  if (std::all_of(arrays.begin(), arrays.end(), Cargo::can_hold)) {
    Cargo cargo{};
    for (const Records& array : arrays) cargo.add(array);
    const ComparisonSort sort(executor, job, cargo);
    if (sort.is_possible()) sort.run();
    return sort.is_possible();
  }
  const auto argsort_into = [&](void* order) {
    return ComparisonSort(executor, job, keys_as_cargo(job.keys, {order, true}));
  };
  EncodedKey placeholder;
  const ComparisonSort sizing = argsort_into(&placeholder);
  if (!sizing.is_possible()) return false;
  Layout layout;
  layout.add(std::max(sizing.run(nullptr), job.count * longest_item(arrays)));
  const std::size_t order_at = layout.add(job.count * sizeof(EncodedKey));
  Byte* const scratch = executor.scratch(layout.size());
  auto* const order = reinterpret_cast<EncodedKey*>(scratch + order_at);
  argsort_into(order).run(scratch);
  permute(executor, order, ~EncodedKey{0}, job.count, arrays, scratch);
  return true;
}

}  // namespace

void run(DeviceExecutor& executor, const SortJob& given) {
  SortJob job = given;
  if (turns_out_narrow(executor, job, 16)) return radix_sort(executor, job);
  if (!sort_in_place(executor, job, {job.records})) radix_sort(executor, job);
}

void run(DeviceExecutor& executor, const ArgsortJob& given) {
  ArgsortJob job = given;
  const ComparisonSort sort(executor, job, keys_as_cargo(job.keys, job.order));
  if (!sort.is_possible() || favours_radix(job, of_word_sort) ||
      turns_out_narrow(executor, job, 24)) {
    return radix_sort(executor, job);
  }
  sort.run();
}

void run(DeviceExecutor& executor, const PairsJob& job) {
  if (favours_radix(job, of_vendor_sort) && vendor_can_sort(job)) return vendor_sort(executor, job);
  if (!sort_in_place(executor, job, arrays_of(job))) radix_sort(executor, job);
}

}  // namespace triarch::impl
