// Chooses a sort's method. It goes by counts and sizes alone, so it needs no word with the device.
#include "backends/cuda_hip/radix_sorts.hpp"
#include "backends/cuda_hip/sample_sort.hpp"

namespace triarch::impl {
namespace {

// A longer item fills its cache lines alone, and is moved once its place is known.
constexpr std::size_t max_cargo_size = 128;
// With their origins, more would take more scratch than the radix sort's words.
constexpr unsigned max_staged_key_bytes = 12;

// The faster of the two sorts that compare keys, if either can do the job.
class ComparisonSort {
 public:
  ComparisonSort(DeviceExecutor& executor, const Ordering& job, const Cargo& cargo)
      : executor_(executor), load_{static_cast<unsigned>(job.count), job.keys, cargo} {
    const int words = load_.key_words();
    merges_ =
        words == 1 ? job.count <= 50000 : words == 2 && !cargo.order.start && job.count <= 35000;
    if (!merges_ && !favours_radix(job)) shape_ = shape_for(executor, load_);
  }

  bool is_possible() const { return merges_ || shape_; }

  // With no scratch it only returns how much it needs.
  std::size_t run(Byte* scratch) const {
    return merges_ ? tile_merge_sort(executor_, load_, scratch)
                   : sample_sort(executor_, load_, *shape_, scratch);
  }
  void run() const { run(executor_.scratch(run(nullptr))); }

 private:
  static bool favours_radix(const Ordering& job) {
    return job.keys.bytes() <= 2 && job.count > 4000000;
  }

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
    if (key.offset || bytes + key.size > max_staged_key_bytes) continue;
    bytes += key.size;
    cargo.add({const_cast<Byte*>(key.items), key.size, key.stride});
  }
  return cargo;
}

// False if only the radix sort can do it.
bool sort_in_place(DeviceExecutor& executor, const Ordering& job,
                   const std::vector<Records>& arrays) {
  if (longest_item(arrays) <= max_cargo_size) {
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

void run(DeviceExecutor& executor, const SortJob& job) {
  if (!sort_in_place(executor, job, {job.records})) radix_sort(executor, job);
}

void run(DeviceExecutor& executor, const ArgsortJob& job) {
  const ComparisonSort sort(executor, job, keys_as_cargo(job.keys, job.order));
  sort.is_possible() ? sort.run() : radix_sort(executor, job);
}

void run(DeviceExecutor& executor, const PairsJob& job) {
  if (job.count > 1000000 && vendor_can_sort(job)) return vendor_sort(executor, job);
  if (!sort_in_place(executor, job, arrays_of(job))) radix_sort(executor, job);
}

}  // namespace triarch::impl
