// The vendor's sort of plain keys and values as they are. With few bits nothing is faster.
//
// rocPRIM gets only 32-bit pairs with a bit limit. Its mask overflows for a range that ends at the
// key's end, and each type takes it long to compile.
#include "backends/cuda_hip/radix_sorts.hpp"

#if defined(TRIARCH_DEVICE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#else
#include "backends/cuda_hip/cub_keys.hpp"

#include <cub/device/device_radix_sort.cuh>
#endif

namespace triarch::impl {
namespace {

struct Pairs {
  Byte *keys, *values;
};

// With a null `temporary` it only sets `temporary_bytes`. True if the result is in the spare
// arrays.
template <class Key, class Value>
bool sort_as(const PairsJob& job, const Pairs& spare, void* temporary, std::size_t& temporary_bytes,
             Stream stream) {
  const auto buffers = [](auto item, const Records& given, Byte* other) {
    using T = decltype(item);
#if defined(TRIARCH_DEVICE_HIP)
    return rocprim::double_buffer<T>(reinterpret_cast<T*>(given.start),
                                     reinterpret_cast<T*>(other));
#else
    return cub::DoubleBuffer<T>(reinterpret_cast<T*>(given.start), reinterpret_cast<T*>(other));
#endif
  };
  auto keys = buffers(Key{}, job.key_array, spare.keys);
  auto values = buffers(Value{}, job.values, spare.values);
  const auto count = static_cast<std::uint32_t>(job.count);
  const int bits = job.keys.key[0].bits();
  detail::forget_last_error();
#if defined(TRIARCH_DEVICE_HIP)
  check(
      rocprim::radix_sort_pairs(temporary, temporary_bytes, keys, values, count, 0, bits, stream));
  return reinterpret_cast<Byte*>(keys.current()) == spare.keys;
#else
  check(cub::DeviceRadixSort::SortPairs(temporary, temporary_bytes, keys, values, count, 0, bits,
                                        stream));
  return reinterpret_cast<Byte*>(keys.Current()) == spare.keys;
#endif
}

using Sort = decltype(&sort_as<std::uint32_t, std::uint32_t>);

#if defined(TRIARCH_DEVICE_HIP)

Sort sort_for(const Key& key, std::size_t value_size) {
  const bool suits = key.size == 4 && key.bits() < 32 && !key.descending && value_size == 4;
  return suits ? sort_as<std::uint32_t, std::uint32_t> : nullptr;
}

#else

template <class Key>
Sort with_values_of(std::size_t size) {
  switch (size) {
    case 0: return sort_as<Key, cub::NullType>;
    case 4: return sort_as<Key, std::uint32_t>;
    case 8: return sort_as<Key, std::uint64_t>;
    default: return nullptr;
  }
}

Sort sort_for(const Key& key, std::size_t value_size) {
  if (key.size == 8 && key.bits() < 64 && !key.descending) {
    return with_values_of<std::uint64_t>(value_size);
  }
  if (key.size != 4) return nullptr;
  return key.kind == Kind::floating         ? with_values_of<float>(value_size)
         : key.kind == Kind::signed_integer ? with_values_of<std::int32_t>(value_size)
                                            : with_values_of<std::uint32_t>(value_size);
}

#endif

// One launch for both arrays, which two copies of the runtime's would not be.
struct CopyBack {
  static constexpr unsigned block = 256, depth = 8;
  Pairs from, to;
  std::size_t key_words, value_words;

  TRIARCH_INLINE static std::size_t groups(std::size_t words) {
    return (words + block * depth - 1) / (block * depth);
  }

  __device__ void operator()(const Thread& thread) const {
    const bool is_keys = thread.group < groups(key_words);
    const auto* const in = reinterpret_cast<std::uint32_t*>(is_keys ? from.keys : from.values);
    auto* const out = reinterpret_cast<std::uint32_t*>(is_keys ? to.keys : to.values);
    const std::size_t words = is_keys ? key_words : value_words;
    const std::size_t first =
        (thread.group - (is_keys ? 0 : groups(key_words))) * (block * depth) + thread.id;
    std::uint32_t word[depth];
    TRIARCH_UNROLL
    for (unsigned d = 0; d < depth; ++d)
      word[d] = first + d * block < words ? in[first + d * block] : 0;
    TRIARCH_UNROLL
    for (unsigned d = 0; d < depth; ++d) {
      if (first + d * block < words) out[first + d * block] = word[d];
    }
  }
};

}  // namespace

bool vendor_can_sort(const PairsJob& job) {
  const auto is_plain = [](const Records& array) {
    return array.stride == array.size && array.unit_size() >= array.size;
  };
  return is_plain(job.key_array) && is_plain(job.values) &&
         sort_for(job.keys.key[0], job.values.size);
}

void vendor_sort(DeviceExecutor& executor, const PairsJob& job) {
  const Key& key = job.keys.key[0];
  const Sort sort = sort_for(key, job.values.size);
  const std::size_t key_bytes = job.count * key.size, value_bytes = job.count * job.values.size;
  const Pairs given{job.key_array.start, job.values.start};
  std::size_t temporary_bytes = 0;
  sort(job, given, nullptr, temporary_bytes, executor.stream);
  Layout layout;
  layout.add(key_bytes);
  const std::size_t values_at = layout.add(value_bytes), temporary_at = layout.add(temporary_bytes);
#if defined(TRIARCH_DEVICE_CUDA)
  const bool is_floating = key.kind == Kind::floating;
  const std::size_t nans_at = layout.add(is_floating ? key_bytes : 0);
  const std::size_t counts_at = layout.add(is_floating ? Disguise::parts * sizeof(unsigned) : 0);
#endif
  Byte* const scratch = executor.scratch(layout.size());
  const Pairs spare{scratch, scratch + values_at};
  const auto sort_in_place = [&] {
    if (!sort(job, spare, scratch + temporary_at, temporary_bytes, executor.stream)) return;
    const CopyBack copy{spare, given, key_bytes / 4, value_bytes / 4};
    executor.launch<CopyBack::block>(copy.groups(copy.key_words) + copy.groups(copy.value_words), 0,
                                     copy);
  };
#if defined(TRIARCH_DEVICE_CUDA)
  if (is_floating || key.descending) {
    const auto words = [](Byte* bytes) { return reinterpret_cast<std::uint32_t*>(bytes); };
    const std::uint32_t flipped = !key.descending ? 0 : is_floating ? 1u << 31 : ~0u;
    const Disguise disguise{words(given.keys), job.count, flipped,
                            is_floating ? words(scratch + nans_at) : nullptr,
                            words(scratch + counts_at)};
    launch(disguise_keys, Disguise::blocks, Disguise::block, executor.stream)(disguise);
    sort_in_place();
    return launch(restore_keys, Disguise::blocks, Disguise::block, executor.stream)(disguise);
  }
#endif
  sort_in_place();
}

}  // namespace triarch::impl
