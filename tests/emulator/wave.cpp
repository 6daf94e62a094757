#include "wave.hpp"

#include <algorithm>

namespace emulator {
namespace {

template <class T>
const T* signed_as_asked(const Operand& from, const T* values, T* room, int bits = 8 * sizeof(T)) {
  if (!from.abs && !from.neg) return values;
  const T sign = T{1} << (bits - 1), keep = from.abs ? ~sign : ~T{0};
  const T flip = from.neg ? sign : 0;
  for (unsigned lane = 0; lane < lanes; ++lane) room[lane] = (values[lane] & keep) ^ flip;
  return room;
}

// In halves, as loops on 32 bits vectorise twice as well.
template <class F>
void for_bits(U64 mask, const F& f) {
  const U32 low = mask, high = mask >> 32;
  for (U32 lane = 0; lane < 32; ++lane) f(lane, low >> lane & 1);
  for (U32 lane = 0; lane < 32; ++lane) f(lane + 32, high >> lane & 1);
}

}  // namespace

const U32* Wave::words(const Operand& from, U32* room) const {
  if (from.kind == Operand::vector) return signed_as_asked(from, v[from.number], room);
  std::fill_n(room, lanes, get<U32>(from));
  return signed_as_asked(from, room, room);
}

const U32* Wave::halves(const Operand& from, U32* room) const {
  if (from.kind == Operand::vector) return signed_as_asked(from, v[from.number], room, 16);
  std::fill_n(room, lanes, from.kind == Operand::constant ? from.half : get<U32>(from));
  return signed_as_asked(from, room, room, 16);
}

const U64* Wave::pairs(const Operand& from, U64* __restrict room, bool real) const {
  if (from.kind == Operand::vector) {
    const U32 *low = v[from.number], *high = v[from.number + 1];
    for (unsigned lane = 0; lane < lanes; ++lane) room[lane] = low[lane] | U64{high[lane]} << 32;
  } else {
    std::fill_n(room, lanes, real && from.kind == Operand::constant ? from.real : get<U64>(from));
  }
  return signed_as_asked<U64>(from, room, room);
}

const U32* Wave::bits(const Operand& mask, U32* room) const {
  for_bits(get<U64>(mask), [&](U32 lane, U32 bit) { room[lane] = bit; });
  return room;
}

void Wave::write(unsigned number, const U32* __restrict values) {
  U32* const to = v[number];
  if (~active() == 0) {
    std::memcpy(to, values, sizeof v[0]);
  } else {
    for_bits(active(), [&](U32 lane, U32 bit) { to[lane] ^= (to[lane] ^ values[lane]) & -bit; });
  }
}

void Wave::write(unsigned number, const U64* values) {
  alignas(64) U32 low[lanes], high[lanes];
  for (unsigned lane = 0; lane < lanes; ++lane) {
    low[lane] = values[lane];
    high[lane] = values[lane] >> 32;
  }
  write(number, low);
  write(number + 1, high);
}

void Wave::write_mask(unsigned number, const U32* bits) {
  U32 low = 0, high = 0;
  for (U32 lane = 0; lane < 32; ++lane) low |= bits[lane] << lane, high |= bits[lane + 32] << lane;
  set(number, (low | U64{high} << 32) & active());
}

void Wave::fault(const std::string& what) const {
  stop(what + "\n  in `" + current->text + "`\n  of " + *kernel);
}

}  // namespace emulator
