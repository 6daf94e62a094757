// A code object, loaded where kernels can reach it and disassembled.
#pragma once

#include "allocations.hpp"
#include "instruction.hpp"

#include <string_view>
#include <vector>

namespace emulator {

class CodeObject;

struct Argument {
  U32 offset = 0, size = 0;
  std::string kind;  // such as by_value or hidden_block_count_x
};

// The first bytes of the 64 that tell the hardware how to start a kernel.
struct Descriptor {
  U32 lds_size, stack_size, arguments_size, reserved;
  I64 entry_offset;
  U32 more_reserved[5];
  U32 rsrc3, rsrc1, rsrc2;
  U16 properties;
};

struct Kernel {
  const CodeObject* code = nullptr;
  std::string symbol;
  std::vector<Argument> arguments;
  U32 largest_block = 0;
  bool uniform = false, dynamic_stack = false;
  Descriptor descriptor{};
  const Instruction* entry = nullptr;
};

class CodeObject {
 public:
  // From an ELF file, or from a bundle of them. Null if there is none for this architecture.
  static std::unique_ptr<CodeObject> load(const void* image);

  // Null, or 0, if there is none.
  const Kernel* kernel(const std::string& symbol) const;
  U64 address_of(const std::string& symbol) const;
  U64 size_of(const std::string& symbol) const { return sizes_.at(symbol); }

  const Instruction& instruction_at(U64 address) const;
  const Allocation& memory() const { return *memory_; }

 private:
  void map(const char* elf);
  void disassemble(std::string_view elf);
  void read_kernels(std::string_view elf);

  const Allocation* memory_ = nullptr;
  std::map<std::string, U64> symbols_, sizes_;
  std::vector<Instruction> instructions_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace emulator
