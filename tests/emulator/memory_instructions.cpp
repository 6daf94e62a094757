// Loads, stores and atomics in global memory, LDS and private memory, and LDS's permutes.
#include "wave.hpp"

#include <algorithm>
#include <cmath>

namespace emulator {
namespace {

using In = const Instruction&;

// in_global and in_lds run for each lane. Their rare cases are apart, so that the rest is inlined.
[[gnu::noinline]] const Allocation* find_allocation(const Wave& w, U64 address, unsigned size) {
  const Allocation* const found = allocation_at(address);
  if (!found || !found->holds(address, size)) {
    w.fault("memory access fault: " + std::to_string(size) + " bytes at " + hex(address) +
            " are outside any allocation");
  }
  if (found->in_vram() && found->device != w.device) {
    w.fault("memory access fault: device " + std::to_string(w.device) +
            " reaches for the memory of device " + std::to_string(found->device));
  }
  return found;
}

inline Byte* in_global(Wave& w, U64 address, unsigned size) {
  if (!w.recent->holds(address, size)) [[unlikely]] {
    w.recent = find_allocation(w, address, size);
  }
  return w.recent->bytes + (address - w.recent->address);
}

// The hardware drops a write beyond the block's LDS, which is never what was meant. It lets a read
// pass, and rocPRIM makes some whose results it does not use.
[[gnu::cold, gnu::noinline]] Byte* beyond_lds(const Wave& w, U32 address, bool writes) {
  static Byte beyond[16];
  if (!writes) return static_cast<Byte*>(std::memset(beyond, garbage, sizeof beyond));
  w.fault("LDS is written at " + std::to_string(address) + ", and the block has " +
          std::to_string(w.lds.size()) + " bytes of it");
}

inline Byte* in_lds(Wave& w, U32 address, unsigned size, bool writes) {
  if (U64{address} + size > w.lds.size()) return beyond_lds(w, address, writes);
  return w.lds.data() + address;
}

Byte* in_stack(Wave& w, unsigned lane, U32 address, unsigned size) {
  const U64 each = w.stacks.size() / lanes;
  if (U64{address} + size > each) w.fault("private memory is overrun at " + hex(address));
  return w.stacks.data() + lane * each + address;
}

// Calls f(lane, bytes) for each active lane, once all addresses have been read.
template <class F>
void access(Wave& w, In i, int offset, unsigned size, bool writes, const F& f) {
  alignas(64) U64 wide[lanes];
  alignas(64) U32 narrow[lanes];
  const Operand &address = i.op[1], &base = i.op[3];
  if (i.space == Instruction::flat || (i.space == Instruction::global && !base.kind)) {
    w.pairs(address, wide);
    for_lanes(w.active(), [&](unsigned lane) {
      const U64 at = wide[lane] + offset, aperture = i.space == Instruction::flat ? at >> 32 : 0;
      f(lane, aperture == shared_aperture    ? in_lds(w, at, size, writes)
              : aperture == private_aperture ? in_stack(w, lane, at, size)
                                             : in_global(w, at, size));
    });
    return;
  }
  std::memmove(narrow, w.words(address, narrow), sizeof narrow);
  if (i.space == Instruction::lds) {
    for_lanes(w.active(), [&](unsigned l) { f(l, in_lds(w, narrow[l] + offset, size, writes)); });
  } else if (i.space == Instruction::scratch) {
    const U32 start = w.get<U32>(base) / i.base_divisor + offset;
    for_lanes(w.active(), [&](unsigned l) { f(l, in_stack(w, l, start + narrow[l], size)); });
  } else {
    const U64 start = w.get<U64>(base) + offset;
    for_lanes(w.active(), [&](unsigned l) { f(l, in_global(w, start + narrow[l], size)); });
  }
}

// `count` numbers of type T, each to or from a register of its own.
template <class T, unsigned count>
void load_into(Wave& w, In i, int offset, U32 (*to)[lanes]) {
  access(w, i, offset, count * sizeof(T), false, [&](unsigned lane, const Byte* bytes) {
    T numbers[count];
    std::memcpy(numbers, bytes, sizeof numbers);
    for (unsigned n = 0; n < count; ++n) to[n][lane] = numbers[n];
  });
}

template <class T, unsigned count, int shift = 0>
void store_from(Wave& w, In i, int offset, const Operand& data) {
  const U32(*from)[lanes] = w.v + data.number;
  access(w, i, offset, count * sizeof(T), true, [&](unsigned lane, Byte* bytes) {
    T numbers[count];
    for (unsigned n = 0; n < count; ++n) numbers[n] = from[n][lane] >> shift;
    std::memcpy(bytes, numbers, sizeof numbers);
  });
}

template <class T, unsigned count = 1>
void load(Wave& w, In i) {
  load_into<T, count>(w, i, i.offset, w.v + i.op[0].number);
}

template <class T, unsigned count = 1, int shift = 0>
void store(Wave& w, In i) {
  store_from<T, count, shift>(w, i, i.offset, i.op[2]);
}

template <unsigned count, int stride>
void load_two(Wave& w, In i) {
  alignas(64) U32 first[count][lanes];  // aside, as it may be meant for the address's register
  load_into<U32, count>(w, i, i.offset * stride, first);
  load_into<U32, count>(w, i, i.offset1 * stride, w.v + i.op[0].number + count);
  for (unsigned n = 0; n < count; ++n) w.write(i.op[0].number + n, first[n]);
}

template <unsigned count, int stride>
void store_two(Wave& w, In i) {
  store_from<U32, count>(w, i, i.offset * stride, i.op[2]);
  store_from<U32, count>(w, i, i.offset1 * stride, i.op[3]);
}

// The compiler widens these loads up to their alignment, so they may pass an allocation's end.
template <unsigned count>
void load_scalars(Wave& w, In i) {
  const U64 address = (w.get<U64>(i.op[1]) + I32(w.get<U32>(i.op[2])) + i.offset) & ~U64{3};
  const Byte* const bytes = in_global(w, address, 1);
  const U64 left = w.recent->address + w.recent->size - address;
  std::memset(w.s + i.op[0].number, garbage, 4 * count);
  std::memcpy(w.s + i.op[0].number, bytes, std::min<U64>(4 * count, left));
}

template <class T>
T in_registers(const Wave& w, unsigned number, unsigned lane) {
  const U32 words[] = {w.v[number][lane], w.v[number + 1][lane]};
  T value;
  std::memcpy(&value, words, sizeof value);
  return value;
}

// gfx90a's own float atomics do nothing in fine-grained memory, and flush single denormals.
template <class T, class F>
T float_atomic_on_gfx90a(const Wave& w, const Byte* bytes, T old, T value) {
  const bool global = U64(bytes - w.recent->bytes) < w.recent->size;
  if (global && w.recent->fine_grained()) return old;
  const auto flushed = [&](T x) {
    return global && sizeof x == 4 && !std::isnormal(x) && std::isfinite(x) ? 0 : x;
  };
  return flushed(F{}(flushed(old), flushed(value), value));
}

// F takes the old value, the data, and for a compare-and-swap the further data.
template <class T, class F>
void atomic(Wave& w, In i) {
  if (!i.target && i.space != Instruction::lds) log("atomic " + i.text.substr(0, i.text.find(' ')));
  i.target = &i;  // logged
  const unsigned data = i.op[2].number;
  const unsigned more = i.space == Instruction::lds ? i.op[3].number : data + sizeof(T) / 4;
  static const bool on_gfx90a = architecture == "gfx90a";
  access(w, i, i.offset, sizeof(T), true, [&](unsigned lane, Byte* bytes) {
    T old;
    std::memcpy(&old, bytes, sizeof old);
    const T value = in_registers<T>(w, data, lane);
    T next = F{}(old, value, in_registers<T>(w, more, lane));
    if (std::is_floating_point_v<T> && on_gfx90a)
      next = float_atomic_on_gfx90a<T, F>(w, bytes, old, value);
    std::memcpy(bytes, &next, sizeof next);
    for (unsigned n = 0; i.op[0].kind && n < sizeof(T) / 4; ++n) {
      std::memcpy(&w.v[i.op[0].number + n][lane], reinterpret_cast<Byte*>(&old) + 4 * n, 4);
    }
  });
}

void add_global(Table& t, const std::string& name, Handler handler) {
  for (const char* space : {"global_", "flat_", "scratch_"}) t[space + name] = handler;
}

// By its name in global memory, and in LDS less the width.
template <class Narrow, class Wide, class F>
void add_atomic(Table& t, const std::string& name, const std::string& ds, const char* type, F) {
  const bool floats = std::is_floating_point_v<Narrow>;
  add_global(t, "atomic_" + name + (floats ? "_f32" : ""), atomic<Narrow, F>);
  add_global(t, "atomic_" + name + (floats ? "_f64" : "_x2"), atomic<Wide, F>);
  for (const char* returning : {"_", "_rtn_"}) {
    t["ds_" + ds + returning + type + "32"] = atomic<Narrow, F>;
    t["ds_" + ds + returning + type + "64"] = atomic<Wide, F>;
  }
}

void add_atomics(Table& t) {
  const auto plus = [](auto a, auto b, auto) { return a + b; };
  const auto least = [](auto a, auto b, auto) { return std::min(a, b); };
  const auto most = [](auto a, auto b, auto) { return std::max(a, b); };
  add_atomic<U32, U64>(t, "add", "add", "u", plus);
  add_atomic<float, double>(t, "add", "add", "f", plus);
  add_atomic<U32, U64>(t, "sub", "sub", "u", [](auto a, auto b, auto) { return a - b; });
  add_atomic<U32, U64>(t, "umin", "min", "u", least);
  add_atomic<I32, I64>(t, "smin", "min", "i", least);
  add_atomic<U32, U64>(t, "umax", "max", "u", most);
  add_atomic<I32, I64>(t, "smax", "max", "i", most);
  add_atomic<U32, U64>(t, "and", "and", "b", [](auto a, auto b, auto) { return a & b; });
  add_atomic<U32, U64>(t, "or", "or", "b", [](auto a, auto b, auto) { return a | b; });
  add_atomic<U32, U64>(t, "xor", "xor", "b", [](auto a, auto b, auto) { return a ^ b; });
  add_atomic<U32, U64>(t, "swap", "wrxchg", "b", [](auto, auto b, auto) { return b; });
  add_atomic<U32, U64>(t, "inc", "inc", "u",
                       [](auto a, auto b, auto) { return a >= b ? 0 : a + 1; });
  add_atomic<U32, U64>(t, "dec", "dec", "u",
                       [](auto a, auto b, auto) { return !a || a > b ? b : a - 1; });
  add_atomic<float, double>(t, "min", "min", "f",
                            [](auto a, auto b, auto) { return std::fmin(a, b); });
  add_atomic<float, double>(t, "max", "max", "f",
                            [](auto a, auto b, auto) { return std::fmax(a, b); });
  // The two take the new and the expected value in opposite orders.
  const auto swap_if = [](auto old, auto next, auto seen) { return old == seen ? next : old; };
  const auto store_if = [](auto old, auto seen, auto next) { return old == seen ? next : old; };
  add_global(t, "atomic_cmpswap", atomic<U32, decltype(swap_if)>);
  add_global(t, "atomic_cmpswap_x2", atomic<U64, decltype(swap_if)>);
  t["ds_cmpst_b32"] = t["ds_cmpst_rtn_b32"] = atomic<U32, decltype(store_if)>;
  t["ds_cmpst_b64"] = t["ds_cmpst_rtn_b64"] = atomic<U64, decltype(store_if)>;
}

// An inactive lane gives 0.
template <class From>
void gather_lanes(Wave& w, In i, const Operand& data, const From& from) {
  U32 values[lanes];
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const unsigned source = from(lane) % lanes;
    values[lane] = w.v[data.number][source] & -U32(w.active() >> source & 1);
  }
  w.write(i.op[0].number, values);
}

// The operand is the number of other waves to wait for. A wave repeats this until they have come.
void wait_for_grid(Wave& w, In i) {
  if (!w.gws) w.fault("a barrier for the grid, in a launch that is not cooperative");
  if (!w.gws_round) {
    w.gws_round = w.gws->round;
    const U32 others = w.v[i.op[1].number][std::countr_zero(w.active()) % lanes];
    if (w.gws->arrivals++ == others) *w.gws = {0, w.gws_round + 1};
  }
  if (w.gws_round == w.gws->round) {
    w.next = w.current, w.state = Wave::sleeping;
  } else {
    w.gws_round = 0;
  }
}

void add_permutes(Table& t) {
  t["ds_bpermute_b32"] = [](Wave& w, In i) {
    gather_lanes(w, i, i.op[2],
                 [&](unsigned l) { return (w.v[i.op[1].number][l] + i.offset) / 4; });
  };
  t["ds_permute_b32"] = [](Wave& w, In i) {
    U32 values[lanes] = {};
    for_lanes(w.active(), [&](unsigned lane) {
      values[(w.v[i.op[1].number][lane] + i.offset) / 4 % lanes] = w.v[i.op[2].number][lane];
    });
    w.write(i.op[0].number, values);
  };
  t["ds_swizzle_b32"] = [](Wave& w, In i) {
    const unsigned how = i.offset;
    if (how >= 0xc000 && (how & ~0x3e0) != 0xc000) w.fault("unknown swizzle");
    gather_lanes(w, i, i.op[1], [&](unsigned lane) {
      if (how >= 0xc000) return (lane & 32) | ((lane + (how >> 5)) & 31);  // a rotation
      if (how & 0x8000) return (lane & ~3u) | (how >> 2 * (lane & 3) & 3);
      return (lane & 32) | ((((lane & how) | how >> 5) ^ how >> 10) & 31);
    });
  };
}

}  // namespace

void add_memory_instructions(Table& t) {
  const auto add = [&](const char* global, const char* ds, Handler handler) {
    add_global(t, global, handler);
    t[std::string("ds_") + ds] = handler;
  };
  add("load_ubyte", "read_u8", load<Byte>);
  add("load_sbyte", "read_i8", load<signed char>);
  add("load_ushort", "read_u16", load<U16>);
  add("load_sshort", "read_i16", load<I16>);
  add("load_dword", "read_b32", load<U32>);
  add("load_dwordx2", "read_b64", load<U32, 2>);
  add("load_dwordx3", "read_b96", load<U32, 3>);
  add("load_dwordx4", "read_b128", load<U32, 4>);
  add("store_byte", "write_b8", store<Byte>);
  add("store_short", "write_b16", store<U16>);
  add("store_byte_d16_hi", "write_b8_d16_hi", store<Byte, 1, 16>);
  add("store_short_d16_hi", "write_b16_d16_hi", store<U16, 1, 16>);
  add("store_dword", "write_b32", store<U32>);
  add("store_dwordx2", "write_b64", store<U32, 2>);
  add("store_dwordx3", "write_b96", store<U32, 3>);
  add("store_dwordx4", "write_b128", store<U32, 4>);
  t["ds_gws_barrier"] = wait_for_grid;
  t["ds_read2_b32"] = load_two<1, 4>;
  t["ds_read2_b64"] = load_two<2, 8>;
  t["ds_read2st64_b32"] = load_two<1, 4 * 64>;
  t["ds_read2st64_b64"] = load_two<2, 8 * 64>;
  t["ds_write2_b32"] = store_two<1, 4>;
  t["ds_write2_b64"] = store_two<2, 8>;
  t["ds_write2st64_b32"] = store_two<1, 4 * 64>;
  t["ds_write2st64_b64"] = store_two<2, 8 * 64>;
  t["s_load_dword"] = load_scalars<1>;
  t["s_load_dwordx2"] = load_scalars<2>;
  t["s_load_dwordx4"] = load_scalars<4>;
  t["s_load_dwordx8"] = load_scalars<8>;
  t["s_load_dwordx16"] = load_scalars<16>;
  add_atomics(t);
  add_permutes(t);
}

}  // namespace emulator
