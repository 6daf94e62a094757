// A block gathers one bucket from all tiles of the copy, sorts it, and writes it to its place.
#pragma once

#include "backends/cuda_hip/sample_sort/local_sort.hpp"
#include "backends/cuda_hip/sample_sort/partition.hpp"

namespace triarch::impl {

struct Finish {
  Partition from;
  Keys keys;
  unsigned key_words;
  unsigned staged;    // a bit for each key that is read at an item's slot, not at its position
  unsigned capacity;  // the items that fit a block
  // If `order.start` is set, the items' positions go there, and the payload is not moved back.
  Positions order;
  // Each slot's position, if the positions moved with the payload. If null, the origins give it.
  const unsigned* positions;

  __device__ unsigned position_of(unsigned slot, unsigned tile_start) const {
    return positions ? positions[slot] : tile_start + from.origins[slot];
  }
};

class Bucket {
 public:
  __device__ Bucket(const Finish& finish, Bytes16* local)
      : finish_(finish), counters_{reinterpret_cast<uint4*>(local)} {
    words_ = reinterpret_cast<EncodedKey*>(counters_.vectors + block_size());
    first_half_ = reinterpret_cast<unsigned*>(words_);
    second_half_ = first_half_ + finish.capacity;
    slots_ = second_half_ + finish.capacity;
    positions_ = slots_ + finish.capacity;
  }

  // Sorts the bucket. One that by chance does not fit is taken in pieces, each above item `low` and
  // up to item `high`. A piece that is still too large is cut at an item from the part that did
  // fit.
  __device__ void run() {
    const unsigned first_key = keys_in_common();
    const unsigned total = count_items();
    unsigned low = none, high = none;
    for (unsigned done = 0;;) {
      const Finish& job = reread(finish_);
      const unsigned capacity = job.capacity;
      const unsigned found = total <= capacity ? take_all(total) : take_between(total, low, high);
      // Unstaged keys are read by position, and several threads read the last item's position.
      if (job.staged + 1 != 1u << job.keys.count) __syncthreads();
      const unsigned size = min(found, capacity);
      if (size) sort(size, first_key);
      if (found > capacity) {
        // The items that did fit are a fair sample of all that were found, so one of them is the
        // cut.
        const unsigned wanted = capacity / 8 * policy::SampleSort::eighths_in_piece;
        high = first_half_[wanted * capacity / found];
      } else {
        write(start_ + done, size);
        done += size;
        if (done == total) return;
        low = high, high = none;
      }
      __syncthreads();
    }
  }

 private:
  static constexpr unsigned depth = LocalSort::depth, none = ~0u;

  // Returns how many leading keys are equal in the splitters on both sides, and so in all items.
  __device__ unsigned keys_in_common() const {
    const Finish& job = reread(finish_);
    const Splitters tree = job.from.splitters.own(job.key_words);
    if (blockIdx.x == 0 || blockIdx.x + 1 == gridDim.x) return 0;
    const unsigned common = 64 - width_of(tree.words[node_of(blockIdx.x - 1, tree.levels)] ^
                                          tree.words[node_of(blockIdx.x, tree.levels)]);
    int k = 0;
    for (unsigned bits = 0; k < job.keys.count; ++k) {
      bits += 8 * job.keys.key[k].size;
      if (bits > common) break;
    }
    return k;
  }

  // Returns the bucket's size. It has a run of items in each tile, numbered thread by thread.
  __device__ unsigned count_items() {
    const Partition& from = reread(finish_).from;
    const Segment segment = from.segments.own();
    unsigned items = 0, ahead = 0;
    _Pragma("unroll 4") for (unsigned t = threadIdx.x; t < segment.tiles; t += blockDim.x) {
      const Partition::Run run = from.run_of(segment, blockIdx.x, t);
      items += run.size, ahead += run.begin;
    }
    const Prefix numbers = block_prefix(items);
    first_number_ = numbers.before;
    start_ = segment.begin + block_sum(ahead);
    return numbers.total;
  }

  // Lists the slots of as many items as fit, from number `first` on, and where their tiles start.
  // A thread lists the start of a run, and its group of lanes the rest.
  __device__ void list(unsigned first, unsigned* slots, unsigned* tile_starts) const {
    const Finish& job = reread(finish_);
    const unsigned lane = thread_id() % lane_group, capacity = job.capacity;
    const auto note = [&](unsigned at, unsigned slot, unsigned tile_start) {
      if (at < capacity) slots[at] = slot, tile_starts[at] = tile_start;
    };
    unsigned at = first_number_ - first;
    const Segment segment = job.from.segments.own();
    for (unsigned t = thread_id(); t - lane < segment.tiles; t += block_size()) {
      const Partition::Run run =
          t < segment.tiles ? job.from.run_of(segment, blockIdx.x, t) : Partition::Run{};
      const unsigned tile_start = segment.begin + t * job.from.tile, slot = tile_start + run.begin;
      _Pragma("unroll 4") for (unsigned i = 0; i < min(run.size, lane_group); ++i) {
        note(at + i, slot + i, tile_start);
      }
      for (unsigned left = ballot_of_32(run.size > lane_group); left; left &= left - 1) {
        const unsigned owner = __ffs(static_cast<int>(left)) - 1, size = shuffle(run.size, owner);
        const unsigned its_at = shuffle(at, owner), its_slot = shuffle(slot, owner);
        const unsigned its_start = shuffle(tile_start, owner);
        // Sorted keys make long runs, and a loop with a known count takes them faster.
        const unsigned rounds = (size - lane - 1) / lane_group;
        _Pragma("unroll 8") for (unsigned round = 0; round < rounds; ++round) {
          const unsigned i = (round + 1) * lane_group + lane;
          note(its_at + i, its_slot + i, its_start);
        }
      }
      at += run.size;
    }
    __syncthreads();
  }

  __device__ unsigned take_all(unsigned total) const {
    const Finish& job = reread(finish_);
    list(0, slots_, positions_);
    if (LocalSort::own(0) >= total) return total;
    // The loads have no branch between them, so that they overlap.
    const auto add_from = [&](const auto* array, unsigned kept_bits) {
      unsigned loaded[depth];
      TRIARCH_UNROLL
      for (unsigned d = 0; d < depth; ++d) {
        const unsigned slot = slots_[min(LocalSort::own(d), total - 1)];
        loaded[d] = array[slot];
        if (job.staged & 1) prefetch(job.keys.key[0].in(slot));
      }
      TRIARCH_UNROLL
      for (unsigned d = 0; d < depth; ++d) {
        const unsigned item = LocalSort::own(d);
        if (item < total) positions_[item] = (positions_[item] & kept_bits) + loaded[d];
      }
    };
    job.positions ? add_from(job.positions, 0) : add_from(job.from.origins, ~0u);
    return total;
  }

  // Takes as many as fit of the items above `low` and up to `high`, and returns how many exist.
  __device__ unsigned take_between(unsigned total, unsigned low, unsigned high) const {
    const Finish& job = reread(finish_);
    __shared__ unsigned found;
    if (thread_id() == 0) found = 0;
    for (unsigned first = 0; first < total; first += job.capacity) {
      list(first, first_half_, second_half_);
      for (unsigned item = thread_id(); item < min(total - first, job.capacity);
           item += block_size()) {
        const unsigned slot = first_half_[item];
        const unsigned position = job.position_of(slot, second_half_[item]);
        bool is_between = true;
        _Pragma("unroll 1") for (int side = 0; side < 2; ++side) {
          const unsigned bound = side ? high : low;
          if (bound != none) is_between &= is_above(slot, position, bound) != bool(side);
        }
        if (!is_between) continue;
        const unsigned at = atomicAdd(&found, 1u);
        if (at < job.capacity) slots_[at] = slot, positions_[at] = position;
      }
      __syncthreads();
    }
    return found;
  }

  __device__ bool is_above(unsigned slot, unsigned position, unsigned bound) const {
    const Finish& job = reread(finish_);
    const unsigned in_tile = (bound - job.from.segments.own().begin) % job.from.tile;
    const unsigned its_position = job.position_of(bound, bound - in_tile);
    _Pragma("unroll 1") for (int k = 0; k < job.keys.count; ++k) {
      const bool staged = job.staged >> k & 1;
      const unsigned both[2] = {staged ? slot : position, staged ? bound : its_position};
      EncodedKey codes[2];
      load_codes(job.keys.key[k], both, codes);
      if (codes[0] != codes[1]) return codes[0] > codes[1];
    }
    return position > its_position;
  }

  // Packs the keys, from `k` back to `first_key`, into the words for as long as they fit. Each
  // takes only the range that it has among these items. Returns the words' extent.
  __device__ Extent pack(const LocalSort& items, int& k, int first_key) const {
    const Finish& job = reread(finish_);
    Extent all{0, 0};
    bool several = false;
    for (; k >= first_key; --k) {
      const unsigned* const places = job.staged >> k & 1 ? slots_ : positions_;
      EncodedKey codes[depth] = {};
      Extent extent;
      if (LocalSort::own(0) < items.size) {
        unsigned at[depth];
        TRIARCH_UNROLL
        for (unsigned d = 0; d < depth; ++d) at[d] = places[min(LocalSort::own(d), items.size - 1)];
        load_codes(job.keys.key[k], at, codes);
        TRIARCH_UNROLL
        for (unsigned d = 0; d < depth; ++d) extent.add(codes[d]);
      }
      extent = extent.of_block();
      if (!extent.span()) continue;
      if (width_of(all.greatest) + width_of(extent.span()) > 64) break;
      const EncodedKey weight = all.greatest + 1;
      several = weight > 1;
      items.for_own([&](unsigned d, unsigned item) {
        const EncodedKey digit = codes[d] - extent.least;
        words_[item] = several ? words_[item] + digit * weight : digit;
      });
      all.greatest += extent.span() * weight;
    }
    if (!all.greatest) items.for_own([&](unsigned, unsigned item) { words_[item] = 0; });
    if (!several) return all;
    Extent used;
    items.for_own([&](unsigned, unsigned item) { used.add(words_[item]); });
    return used.of_block();
  }

  // Sorts the items. It leaves their slots in `first_half_`, and for an argsort their positions in
  // `second_half_`. Keys that do not fit one word take a sort for each word, least significant
  // first.
  __device__ void sort(unsigned size, int first_key) const {
    const Finish& job = reread(finish_);
    auto* const entries = reinterpret_cast<LocalSort::Entry*>(positions_ + job.capacity);
    LocalSort items{words_, positions_, entries, counters_, size};
    for (int k = job.keys.count - 1;;) {
      items.run(pack(items, k, first_key));
      _Pragma("unroll 2") for (unsigned e = thread_id(); e < size; e += blockDim.x) {
        const LocalSort::Entry entry = entries[e];
        first_half_[entry.place] = slots_[entry.item];
        if (job.order.start) second_half_[entry.place] = positions_[entry.item];
      }
      __syncthreads();
      if (k < first_key) return;
      for (unsigned r = thread_id(); r < size; r += block_size()) {
        slots_[r] = first_half_[r], positions_[r] = second_half_[r];
      }
      items.positions = nullptr;
      __syncthreads();
    }
  }

  __device__ void write(unsigned start, unsigned size) const {
    const Finish& job = reread(finish_);
    if (job.order.start) {
      for (unsigned r = thread_id(); r < size; r += block_size()) {
        job.order.set(start + r, second_half_[r]);
      }
      return;
    }
    _Pragma("unroll 1") for (int c = 0; c < job.from.payload.count; ++c) {
      job.from.payload.column[c].take_back(
          size, [&](unsigned r) { return start + r; }, [&](unsigned r) { return first_half_[r]; });
    }
  }

  const Finish& finish_;
  Counters counters_;
  EncodedKey* words_;
  unsigned *first_half_, *second_half_;  // the words' memory, reused before and after a sort
  unsigned *slots_, *positions_;
  unsigned start_ = 0;         // of the bucket in the output
  unsigned first_number_ = 0;  // the number of the first item in this thread's runs
};

static __global__ void TRIARCH_WHOLE_PROCESSOR(max_threads) finish_buckets(const Finish job) {
  extern __shared__ Bytes16 local_memory[];
  Bucket(job, local_memory).run();
}

}  // namespace triarch::impl
