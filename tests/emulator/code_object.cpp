#include "code_object.hpp"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <sstream>

namespace emulator {
namespace {

template <class T>
T at(const char* bytes, U64 offset) {
  T value;
  std::memcpy(&value, bytes + offset, sizeof value);
  return value;
}

// What one of the toolchain's programs prints for `input`.
std::string output_of(const std::string& command, std::string_view input) {
  const int file = memfd_create("emulator", 0);
  const std::string line =
      "LD_PRELOAD= \"$EMULATOR_TOOLS\"/" + command + " - </proc/self/fd/" + std::to_string(file);
  const bool written = write(file, input.data(), input.size()) == ssize_t(input.size());
  std::FILE* const pipe = written ? popen(line.c_str(), "r") : nullptr;
  std::string output;
  char chunk[1 << 16];
  while (const std::size_t got = pipe ? std::fread(chunk, 1, sizeof chunk, pipe) : 0) {
    output.append(chunk, got);
  }
  if (!pipe || pclose(pipe) != 0) stop("cannot run " + command);
  close(file);
  return output;
}

// Empty if the bundle has none for this architecture.
std::string unbundled(const char* image) {
  if (std::memcmp(image, ELFMAG, SELFMAG) == 0) {
    const auto header = at<Elf64_Ehdr>(image, 0);
    return {image, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr)};
  }
  if (std::memcmp(image, "CCOB", 4) == 0) {
    const bool wide = at<U16>(image, 4) >= 3;
    const U64 size = wide ? at<U64>(image, 8) : at<U32>(image, 8), header = wide ? 32 : 24;
    return unbundled(output_of("zstd -dc", {image + header, size - header}).data());
  }
  U64 entry = 32;
  for (U64 left = at<U64>(image, 24); left; --left) {
    const std::string name(image + entry + 24, at<U64>(image, entry + 16));
    if (name.substr(0, name.find(':')).ends_with("-" + architecture)) {
      return {image + at<U64>(image, entry), at<U64>(image, entry + 8)};
    }
    entry += 24 + name.size();
  }
  return "";
}

template <class T>
std::span<const T> entries(const char* elf, U64 offset, U64 count) {
  return {reinterpret_cast<const T*>(elf + offset), count};
}

}  // namespace

std::unique_ptr<CodeObject> CodeObject::load(const void* image) {
  const std::string elf = unbundled(static_cast<const char*>(image));
  if (elf.empty()) return nullptr;
  auto code = std::make_unique<CodeObject>();
  code->map(elf.data());
  code->disassemble(elf);
  code->read_kernels(elf);
  return code;
}

void CodeObject::map(const char* elf) {
  const auto header = at<Elf64_Ehdr>(elf, 0);
  const auto segments = entries<Elf64_Phdr>(elf, header.e_phoff, header.e_phnum);
  U64 size = 0;
  for (const Elf64_Phdr& segment : segments) {
    size = std::max(size, segment.p_vaddr + segment.p_memsz);
  }
  memory_ = allocate(size, Origin::internal, 0);
  std::memset(memory_->bytes, 0, size);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_LOAD) continue;
    std::memcpy(memory_->bytes + segment.p_vaddr, elf + segment.p_offset, segment.p_filesz);
  }

  const auto sections = entries<Elf64_Shdr>(elf, header.e_shoff, header.e_shnum);
  const auto& dynamic = *std::ranges::find(sections, SHT_DYNSYM, &Elf64_Shdr::sh_type);
  const auto symbols =
      entries<Elf64_Sym>(elf, dynamic.sh_offset, dynamic.sh_size / sizeof(Elf64_Sym));
  for (const Elf64_Sym& symbol : symbols) {
    const char* const name = elf + sections[dynamic.sh_link].sh_offset + symbol.st_name;
    symbols_[name] = memory_->address + symbol.st_value, sizes_[name] = symbol.st_size;
  }
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_RELA) continue;
    // Both kinds that a linked code object has, ABS64 and RELATIVE64, are this sum.
    for (const auto& each :
         entries<Elf64_Rela>(elf, section.sh_offset, section.sh_size / sizeof(Elf64_Rela))) {
      const U64 value =
          memory_->address + symbols[ELF64_R_SYM(each.r_info)].st_value + each.r_addend;
      std::memcpy(memory_->bytes + each.r_offset, &value, sizeof value);
    }
  }
}

// Its lines are like "\ts_endpgm   // 000000001E50: BF810000".
void CodeObject::disassemble(std::string_view elf) {
  std::istringstream listing(output_of("llvm-objdump -d", elf));
  for (std::string line; std::getline(listing, line);) {
    const std::size_t comment = line.find("// ");
    if (line[0] != '\t' || comment == std::string::npos) continue;
    Instruction& instruction = instructions_.emplace_back(decode);
    char* colon;
    instruction.address = memory_->address + std::strtoull(&line[comment + 3], &colon, 16);
    instruction.encoding = std::strtoul(colon + 1, nullptr, 16);
    instruction.text = line.substr(1, line.find_last_not_of(' ', comment - 1));
  }
}

// The note is printed as YAML, in which a kernel's keys start at column 4 and an argument's at 8.
void CodeObject::read_kernels(std::string_view elf) {
  std::istringstream note(output_of("llvm-readelf --notes", elf));
  std::vector<Kernel> found;
  for (std::string line; std::getline(note, line);) {
    if (line.starts_with("  - .")) found.emplace_back(this);
    if (line.starts_with("      - .")) found.back().arguments.emplace_back();
    const std::size_t column = line.find('.');
    if (found.empty() || (column != 4 && column != 8)) continue;
    std::string key, value;
    std::istringstream(line.substr(column)) >> key >> value;
    Kernel& kernel = found.back();
    if (key == ".offset:") kernel.arguments.back().offset = std::stoi(value);
    if (key == ".size:") kernel.arguments.back().size = std::stoi(value);
    if (key == ".value_kind:") kernel.arguments.back().kind = value;
    if (key == ".name:" && column == 4) kernel.symbol = value;
    if (key == ".max_flat_workgroup_size:") kernel.largest_block = std::stoi(value);
    if (key == ".uniform_work_group_size:") kernel.uniform = value == "1";
    if (key == ".uses_dynamic_stack:") kernel.dynamic_stack = value == "true";
  }
  for (Kernel& kernel : found) {
    const U64 descriptor = symbols_.at(kernel.symbol + ".kd");
    kernel.descriptor = at<Descriptor>(reinterpret_cast<const char*>(descriptor), 0);
    kernel.entry = &instruction_at(descriptor + kernel.descriptor.entry_offset);
    kernels_[kernel.symbol] = kernel;
  }
}

const Kernel* CodeObject::kernel(const std::string& symbol) const {
  return kernels_.contains(symbol) ? &kernels_.at(symbol) : nullptr;
}

U64 CodeObject::address_of(const std::string& symbol) const {
  return symbols_.contains(symbol) ? symbols_.at(symbol) : 0;
}

const Instruction& CodeObject::instruction_at(U64 address) const {
  const auto found = std::ranges::lower_bound(instructions_, address, {}, &Instruction::address);
  if (found == instructions_.end() || found->address != address) {
    stop("a jump to " + hex(address) + ", where no instruction starts");
  }
  return *found;
}

}  // namespace emulator
