// An instruction, from the text that LLVM's disassembler prints for it.
#pragma once

#include "basics.hpp"

#include <array>
#include <map>
#include <memory>

namespace emulator {

constexpr unsigned lanes = 64;

// Registers by number. The spare ones are not the hardware's: DPP and SDWA pass operands in them.
enum : unsigned { flat_scratch = 102, vcc = 106, m0 = 124, exec = 126, scalar_registers = 128 };
enum : unsigned {
  first_accumulator = 256,
  spare = 512,
  spare_result = 515,
  vector_registers = 516
};

// The upper halves of flat addresses in LDS and in private memory.
constexpr U64 shared_aperture = 0x10000, private_aperture = 0x20000;

struct Operand {
  enum Kind : Byte { none, vector, scalar, constant } kind = none;
  bool neg = false, abs = false, sext = false;
  unsigned number = 0;
  // A constant means one thing to an instruction on 32 bits, one on halves, one on 64 bits, and one
  // on doubles.
  U32 word = 0, half = 0;
  U64 pair = 0, real = 0;
};

struct Wave;
struct Instruction;
using Handler = void (*)(Wave&, const Instruction&);

// Where DPP takes each lane's first source from.
struct Dpp {
  Operand source;
  std::array<int, lanes> from;  // negative if there is no such lane
  U64 enabled;
  bool zero_if_absent;
};

// The parts of its destination and sources that SDWA uses, or that op_sel chooses.
struct Sdwa {
  struct Part {
    Operand whole;
    unsigned shift = 0, bits = 32;
  } destination, sources[3];
  bool preserve;
};

struct Instruction {
  Handler run;  // decodes at first
  // A memory instruction has its result, its address, its data and its scalar base, in that order.
  Operand op[5];
  enum Space : Byte { global, flat, scratch, lds } space = global;
  int offset = 0, offset1 = 0;
  unsigned base_divisor = 1;  // gfx90a's stack pointers count the bytes of a whole wave
  bool clamp = false;         // a floating-point result, to the range from 0 to 1
  unsigned op_sel = 0, op_sel_hi = 7, neg_lo = 0, neg_hi = 0;  // a bit for each source
  Handler inner = nullptr;                                     // under DPP or SDWA
  std::unique_ptr<Dpp> dpp;
  std::unique_ptr<Sdwa> sdwa;
  mutable const Instruction* target = nullptr;  // of a branch, once it was taken

  U64 address = 0;
  U32 encoding = 0;  // the first word
  std::string text;
};

// The meanings, by mnemonic.
using Table = std::map<std::string, Handler>;
void add_scalar_instructions(Table& table);
void add_vector_instructions(Table& table);
void add_float_instructions(Table& table);
void add_approximate_instructions(Table& table);
void add_packed_instructions(Table& table);
void add_memory_instructions(Table& table);
void with_dpp(Wave& wave, const Instruction& instruction);
void with_sdwa(Wave& wave, const Instruction& instruction);

// Fills in the instruction from its text, and runs it. Stops at anything that it does not know.
void decode(Wave& wave, const Instruction& instruction);

}  // namespace emulator
