// The sort of records that an expert writes: it makes a key and a position for each record, sorts
// those pairs by the bits that can vary, and gathers the records.
#include "pairs.hpp"
#include "queue.hpp"

#include <cstring>

template <class Bits, class Float>
TRIARCH_HOST_DEVICE Bits bits_of(Float value) {
  Bits bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// The keys use what is known of the inputs: 12 materials, energies from 2^-17 to 2^25, 256 cells,
// and surfaces from -100 to 99.
struct MaterialEnergy {
  static constexpr std::size_t bits = 35;
  TRIARCH_HOST_DEVICE std::uint64_t operator()(const Item& item) const {
    return std::uint64_t(item.material) << 31 | bits_of<std::uint32_t>(item.E);
  }
};

struct MaterialDoubleEnergy {
  static constexpr std::size_t bits = 62;
  TRIARCH_HOST_DEVICE std::uint64_t operator()(const ItemWith<double>& item) const {
    const std::uint64_t above_least = bits_of<std::uint64_t>(item.E) - (1006ull << 52);
    return std::uint64_t(item.material) << 58 | above_least;
  }
};

struct CellSurface {
  static constexpr std::size_t bits = 16;
  TRIARCH_HOST_DEVICE std::uint32_t operator()(const Item& item) const {
    return static_cast<std::uint32_t>(item.cell_id << 8 | (item.surface_id + 100));
  }
};

struct Cell {
  static constexpr std::size_t bits = 21;
  template <std::size_t Size>
  TRIARCH_HOST_DEVICE std::uint32_t operator()(const InCell<Size>& record) const {
    return record.word[cell_word];
  }
};

template <class Record, class KeyOf>
struct MakePairs {
  using Key = decltype(KeyOf()(Record()));
  const Record* records;
  Key* keys;
  std::uint32_t* positions;
  TRIARCH_HOST_DEVICE void operator()(std::size_t i) const {
    keys[i] = KeyOf()(records[i]), positions[i] = static_cast<std::uint32_t>(i);
  }
};

// Neighbouring threads move neighbouring parts of a record, in the widest unit that divides it.
template <std::size_t Size>
struct Gather {
  using Unit = std::conditional_t<Size % 16 == 0, Chunk,
                                  std::conditional_t<Size % 8 == 0, std::uint64_t, std::uint32_t>>;
  static constexpr std::size_t units = Size / sizeof(Unit);
  const void* from;
  void* to;
  const std::uint32_t* positions;
  TRIARCH_HOST_DEVICE void operator()(std::size_t i) const {
    const std::size_t source = positions[i / units] * units + i % units;
    static_cast<Unit*>(to)[i] = static_cast<const Unit*>(from)[source];
  }
};

template <class Record, class KeyOf>
void sort_records(Pairs& job, Record* records, Record* out, bool copies_back) {
  using Make = MakePairs<Record, KeyOf>;
  using Key = typename Make::Key;
  job.bits = KeyOf::bits;
  if (!job.scratch) return static_cast<void>(radix_sort<Key, std::uint32_t>(job));
  triarch::for_each(job.count, Make{records, static_cast<Key*>(job.keys),
                                    static_cast<std::uint32_t*>(job.values)});
  const void* const positions = radix_sort<Key, std::uint32_t>(job) ? job.spare_values : job.values;
  using Move = Gather<sizeof(Record)>;
  triarch::for_each(job.count * Move::units,
                    Move{records, out, static_cast<const std::uint32_t*>(positions)});
  if (copies_back) enqueue_copy(records, out, job.count * sizeof(Record));
}

#define RECORDS_PEER(name, Record, KeyOf)                                                        \
  extern "C" const char* peer_records_##name(Pairs* job, Record* records, Record* out,           \
                                             std::size_t copies_back) {                          \
    return run_peer([&] { sort_records<Record, KeyOf>(*job, records, out, copies_back != 0); }); \
  }

RECORDS_PEER(material_20, Item, MaterialEnergy)
RECORDS_PEER(material_24, ItemWith<double>, MaterialDoubleEnergy)
RECORDS_PEER(surface_20, Item, CellSurface)
RECORDS_PEER(cell_20, InCell<20>, Cell)
RECORDS_PEER(cell_64, InCell<64>, Cell)
RECORDS_PEER(cell_256, InCell<256>, Cell)
