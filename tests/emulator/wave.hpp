// The registers of a wave of 64 lanes, and what it can reach.
#pragma once

#include "allocations.hpp"
#include "instruction.hpp"

#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace emulator {

class CodeObject;

// The hardware's barrier between the blocks of a cooperative launch ("global wave sync").
struct GlobalWaveSync {
  U32 arrivals = 0, round = 1;
};

struct Wave {
  alignas(64) U32 v[vector_registers][lanes];
  U32 s[scalar_registers];
  bool scc;
  unsigned source_index, result_index;  // which v_mov_b32 adds to its registers' numbers
  const Instruction* next;              // while one runs, the one after it
  const Instruction* current;
  enum { running, sleeping, at_barrier, ended } state;

  const CodeObject* code;
  const std::string* kernel;
  int device;
  std::span<Byte> lds;
  std::vector<Byte> stacks;  // the private memory of each lane in turn
  const Allocation* recent;
  GlobalWaveSync* gws;  // null unless the launch is cooperative
  U32 gws_round;        // the one whose end it waits for, or 0

  U64 pair(unsigned number) const { return s[number] | U64{s[number + 1]} << 32; }
  U64 active() const { return pair(exec); }

  template <class T>
  T get(const Operand& from) const {
    if constexpr (sizeof(T) == 8) {
      return from.kind == Operand::scalar ? pair(from.number) : from.pair;
    } else {
      return from.kind == Operand::scalar ? s[from.number] : from.word;
    }
  }
  template <class T>
  void set(unsigned number, T value) {
    static_assert(sizeof value >= 4);
    std::memcpy(s + number, &value, sizeof value);
  }

  // An operand's value in every lane, in `room` or elsewhere.
  const U32* words(const Operand& from, U32* room) const;
  const U32* halves(const Operand& from, U32* room) const;
  const U64* pairs(const Operand& from, U64* room, bool real = false) const;
  const U32* bits(const Operand& mask, U32* room) const;
  // These write the active lanes. In a mask, the others get 0.
  void write(unsigned number, const U32* values);
  void write(unsigned number, const U64* values);
  void write_mask(unsigned number, const U32* bits);

  [[noreturn]] void fault(const std::string& what) const;
};

template <class F>
void for_lanes(U64 mask, const F& f) {
  if (~mask == 0) {
    for (unsigned lane = 0; lane < lanes; ++lane) f(lane);
  } else {
    for (; mask; mask &= mask - 1) f(std::countr_zero(mask));
  }
}

}  // namespace emulator
