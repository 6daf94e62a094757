#include "wave.hpp"

#include <algorithm>
#include <regex>
#include <sstream>
#include <utility>

namespace emulator {
namespace {

using Modifiers = std::map<std::string, std::string>;

bool strip(std::string& text, const std::string& before, const std::string& after = "") {
  if (!text.starts_with(before) || !text.ends_with(after)) return false;
  text = text.substr(before.size(), text.size() - before.size() - after.size());
  return true;
}

bool has(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

Operand in_register(Operand::Kind kind, unsigned number) {
  return {.kind = kind, .number = number};
}

Operand integer(U64 value) {
  return {.kind = Operand::constant,
          .word = U32(value),
          .half = U32(value),
          .pair = value,
          .real = value};
}

// False if the word is no operand.
bool parse_operand(std::string word, Operand& operand) {
  static const std::map<std::string, Operand> named = {
      {"off", {}},
      {"vcc", in_register(Operand::scalar, vcc)},
      {"vcc_lo", in_register(Operand::scalar, vcc)},
      {"vcc_hi", in_register(Operand::scalar, vcc + 1)},
      {"flat_scratch_lo", in_register(Operand::scalar, flat_scratch)},
      {"flat_scratch_hi", in_register(Operand::scalar, flat_scratch + 1)},
      {"m0", in_register(Operand::scalar, m0)},
      {"exec", in_register(Operand::scalar, exec)},
      {"exec_lo", in_register(Operand::scalar, exec)},
      {"exec_hi", in_register(Operand::scalar, exec + 1)},
      {"src_shared_base", integer(shared_aperture << 32)},
      {"src_private_base", integer(private_aperture << 32)}};
  const bool sext = strip(word, "sext(", ")");
  const bool neg = strip(word, "neg(", ")") || (!std::isdigit(word[1]) && strip(word, "-"));
  const bool abs = strip(word, "|", "|");
  strip(word, "lit(", ")");
  const char file = word[0];
  const char* const number = word.c_str() + (word[1] == '[' ? 2 : 1);
  if (named.contains(word)) {
    operand = named.at(word);
  } else if ((file == 'v' || file == 'a' || file == 's') && std::isdigit(*number)) {
    operand = in_register(file == 's' ? Operand::scalar : Operand::vector,
                          std::atoi(number) + (file == 'a' ? first_accumulator : 0));
  } else if (word.starts_with("0x")) {
    operand = integer(std::stoull(word, nullptr, 16));
    if (operand.pair >> 32 == 0) operand.real <<= 32;
  } else if (!std::isdigit(file) && file != '-') {
    return false;
  } else if (has(word, ".")) {
    operand = integer(std::bit_cast<U64>(std::stod(word)));
    operand.word = std::bit_cast<U32>(std::stof(word));
    operand.half = std::bit_cast<U16>(Half(std::stod(word)));
  } else {
    operand = integer(std::stoll(word, nullptr, 0));  // an offset may be -0x20
  }
  operand.neg = neg, operand.abs = abs, operand.sext = sext;
  return true;
}

// Removes a modifier, so that those that nothing understood are left over.
std::string take(Modifiers& modifiers, const char* name, const char* otherwise = "") {
  const auto node = modifiers.extract(name);
  return node ? node.mapped() : otherwise;
}

int take_number(Modifiers& modifiers, const char* name, const char* otherwise = "0") {
  return std::stoi(take(modifiers, name, otherwise), nullptr, 0);
}

// From a list such as [0,1,1], with the first item lowest.
unsigned take_list(Modifiers& modifiers, const char* name, const char* otherwise, int width = 1) {
  const std::string list = take(modifiers, name, otherwise);
  unsigned packed = 0;
  for (unsigned i = 0; 2 * i + 1 < list.size(); ++i) packed |= (list[2 * i + 1] - '0') << i * width;
  return packed;
}

// Negative if the control names no lane for this one.
int dpp_source(const std::string& control, int by, int lane) {
  const int row = lane & ~15, place = lane & 15;
  if (control == "quad_perm") return (lane & ~3) + (by >> 2 * (lane & 3) & 3);
  if (control == "row_shl") return place + by < 16 ? lane + by : -1;
  if (control == "row_shr") return place >= by ? lane - by : -1;
  if (control == "row_ror") return row + ((place - by) & 15);
  if (control == "wave_shl") return lane < 63 ? lane + 1 : -1;
  if (control == "wave_shr") return lane - 1;
  if (control == "wave_rol") return (lane + 1) & 63;
  if (control == "wave_ror") return (lane - 1) & 63;
  if (control == "row_mirror") return lane ^ 15;
  if (control == "row_half_mirror") return lane ^ 7;
  if (control == "row_bcast") return by == 15 ? row - 1 : lane >= 32 ? 31 : -1;
  stop("unknown DPP control " + control);
}

void add_dpp(Instruction& to, Operand& source, Modifiers& modifiers) {
  Dpp& dpp = *(to.dpp = std::make_unique<Dpp>());
  const int rows = take_number(modifiers, "row_mask"), banks = take_number(modifiers, "bank_mask");
  dpp.zero_if_absent = modifiers.erase("bound_ctrl");
  const std::string control = modifiers.begin()->first;
  const int by = control == "quad_perm"   ? take_list(modifiers, "quad_perm", "", 2)
                 : has(control, "mirror") ? modifiers.erase(control)
                                          : take_number(modifiers, control.c_str());
  for (int lane = 0; lane < 64; ++lane) {
    dpp.from[lane] = dpp_source(control, by, lane);
    dpp.enabled |= U64(rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
  }
  dpp.source = source;
  source.number = spare;
  to.inner = std::exchange(to.run, with_dpp);
}

void add_sdwa(Instruction& to, Operand* sources, Modifiers& modifiers) {
  Sdwa& sdwa = *(to.sdwa = std::make_unique<Sdwa>());
  const auto select = [&](Sdwa::Part& part, const char* name, Operand& operand, unsigned number) {
    const std::string which = take(modifiers, name, "DWORD");
    if (which == "DWORD") return;
    const unsigned bits = which.starts_with("BYTE") ? 8 : 16;
    part = {operand, (which.back() - '0') * bits, bits};
    part.whole.neg = part.whole.abs = false;
    operand.kind = Operand::vector, operand.number = number;
  };
  select(sdwa.sources[0], "src0_sel", sources[0], spare);
  select(sdwa.sources[1], "src1_sel", sources[1], spare + 1);
  select(sdwa.sources[2], "src2_sel", sources[2], spare + 2);
  select(sdwa.destination, "dst_sel", to.op[0], spare_result);
  sdwa.preserve = modifiers["dst_unused"] == "UNUSED_PRESERVE";
  if (modifiers["dst_unused"] != "UNUSED_SEXT") modifiers.erase("dst_unused");
  to.inner = std::exchange(to.run, with_sdwa);
}

// The 16-bit instructions that gfx9 added choose the halves of their operands with op_sel, whose
// last item is the destination's, and keep the other half of it. This says the same in SDWA's
// terms.
bool select_halves(const std::string& name, std::size_t sources, Modifiers& modifiers) {
  static const std::regex added(
      "v_(fma_f16|mad_[iu]16|(add|sub)_i16|(min|max|med)3_.16|div_fixup_f16|(pack_b32|mad_.32)_.16)"
      "( clamp)?");
  if (!std::regex_match(name, added)) return false;
  const unsigned upper = take_list(modifiers, "op_sel", "");
  for (unsigned n = 0; n < sources; ++n) {
    if (upper >> n & 1) modifiers["src" + std::to_string(n) + "_sel"] = "WORD_1";
  }
  if (has(name, "32_")) return true;
  modifiers["dst_sel"] = upper >> sources & 1 ? "WORD_1" : "WORD_0";
  modifiers["dst_unused"] = "UNUSED_PRESERVE";
  return true;
}

// Gives the operands of all memory instructions the same places.
void arrange_memory(const std::string& name, Instruction& to, std::vector<Operand>& operands,
                    Modifiers& modifiers) {
  to.space = name.starts_with("ds_")        ? Instruction::lds
             : name.starts_with("flat_")    ? Instruction::flat
             : name.starts_with("scratch_") ? Instruction::scratch
                                            : Instruction::global;
  const bool loads = has(name, "load") || has(name, "read");
  const bool asks_for_old_value = modifiers.erase("sc0") + modifiers.erase("glc");
  const bool returns = has(name, "_rtn") || has(name, "permute") || has(name, "swizzle") ||
                       (has(name, "atomic") && asks_for_old_value);
  if (loads) operands.insert(operands.begin() + 2, Operand{});
  if (!loads && !returns) operands.insert(operands.begin(), Operand{});
  for (const char* cache_policy : {"sc1", "nt", "slc", "scc"}) modifiers.erase(cache_policy);
  if (has(name, "_gws_")) modifiers.erase("gds");
  if (has(name, "swizzle")) modifiers["offset"] = std::to_string(to.encoding & 0xffff);
}

// False if some of it is unknown.
bool fill_in(Instruction& to) {
  static const Table& table = *[] {
    auto* const all = new Table;
    add_scalar_instructions(*all);
    add_vector_instructions(*all);
    add_float_instructions(*all);
    add_approximate_instructions(*all);
    add_packed_instructions(*all);
    add_memory_instructions(*all);
    return all;
  }();
  std::istringstream words(to.text);
  std::string name;
  words >> name;
  // Every access is complete at once, there are no caches, and the host needs no interrupt.
  for (const char* idle :
       {"s_waitcnt", "s_setprio", "s_sendmsg", "buffer_inv", "buffer_wb", "s_dcache"}) {
    if (name.starts_with(idle)) return to.run = table.at("s_nop"), true;
  }
  // This sets whether subnormal floats are flushed, and here they never are.
  if (to.text.starts_with("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2)")) {
    return to.run = table.at("s_nop"), true;
  }
  std::vector<Operand> operands;
  Modifiers modifiers;
  for (std::string word; words >> word;) {
    strip(word, "", ",");
    const std::size_t colon = std::min(word.find(':'), word.size());
    if (Operand operand; parse_operand(word, operand)) {
      operands.push_back(operand);
    } else {
      modifiers[word.substr(0, colon)] = word.substr(std::min(colon + 1, word.size()));
    }
  }

  const bool dpp = strip(name, "", "_dpp"), sdwa = strip(name, "", "_sdwa");
  strip(name, "", "_e32") || strip(name, "", "_e64");
  if (modifiers.erase("clamp")) {
    to.clamp = has(name, "_f16") || has(name, "_f32") || has(name, "_f64");
    if (!to.clamp) name += " clamp";
  }
  // gfx90a reaches private memory through a buffer: data, address, descriptor, the wave's offset.
  if (name.starts_with("buffer_") && operands.size() == 4) {
    name.replace(0, 6, "scratch");
    operands = {operands[0], operands[1], operands[3]};
    to.base_divisor = lanes;
    if (has(name, "store")) std::swap(operands[0], operands[1]);
    modifiers.erase("offen");
  }
  if (!table.contains(name)) return false;
  to.run = table.at(name);

  if (!name.starts_with("s_") && !name.starts_with("v_")) {
    arrange_memory(name, to, operands, modifiers);
  } else if (name.starts_with("s_") && has(name, "k_") && name.ends_with("i32")) {
    operands.back() = integer(I16(operands.back().word));
  }
  // The destination is a source too.
  if (name.starts_with("v_fmac") || name == "v_mac_f32" ||
      (name.starts_with("v_dot") && has(name, "c_")) || name == "s_addk_i32" ||
      name == "s_mulk_i32") {
    operands.push_back(operands[0]);
  }
  if (name == "s_set_gpr_idx_on") modifiers.clear();  // read from the encoding
  if (has(name, "bitop3")) operands.push_back(integer(take_number(modifiers, "bitop3")));
  std::ranges::copy(operands, to.op);
  to.offset = take_number(modifiers, "offset") + take_number(modifiers, "offset0");
  to.offset1 = take_number(modifiers, "offset1");
  if (name.starts_with("v_pk_") || has(name, "_mix")) {
    to.op_sel = take_list(modifiers, "op_sel", "");
    to.op_sel_hi = take_list(modifiers, "op_sel_hi", has(name, "_mix") ? "" : "[1,1,1]");
    to.neg_lo = take_list(modifiers, "neg_lo", "");
    to.neg_hi = take_list(modifiers, "neg_hi", "");
  }
  Operand* const sources = to.op + (has(name, "_co_") ? 2 : 1);
  if (dpp) add_dpp(to, *sources, modifiers);
  if (sdwa || select_halves(name, operands.size() - 1, modifiers)) add_sdwa(to, sources, modifiers);
  return modifiers.empty();
}

}  // namespace

void decode(Wave& wave, const Instruction& instruction) {
  if (!fill_in(const_cast<Instruction&>(instruction))) {
    wave.fault("unknown instruction. Add its meaning in tests/emulator.");
  }
  instruction.run(wave, instruction);
}

}  // namespace emulator
