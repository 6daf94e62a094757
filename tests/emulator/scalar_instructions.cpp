// The scalar ALU, and the flow of control.
#include "arithmetic.hpp"
#include "code_object.hpp"
#include "wave.hpp"

#include <algorithm>
#include <functional>

namespace emulator {
namespace {

using In = const Instruction&;
enum Scc { keeps_scc, scc_if_not_zero };

// The operands' widths are those of the function's parameters.
template <Scc scc, class F, class R, class... Sources>
Handler by_signature(R (F::*)(Sources...) const) {
  return [](Wave& w, In i) {
    const R result = [&]<std::size_t... n>(std::index_sequence<n...>) {
      return F{}(w.get<Sources>(i.op[n + 1])...);
    }(std::index_sequence_for<Sources...>{});
    w.set(i.op[0].number, result);
    if (scc == scc_if_not_zero) w.scc = result != 0;
  };
}

template <Scc scc = scc_if_not_zero, class F>
Handler salu(F) {
  return by_signature<scc>(&F::operator());
}

// SCC is set if the exact result does not fit T.
template <class T, int sign, bool with_carry = false, int shift = 0>
void add(Wave& w, In i) {
  const I64 exact =
      (I64{w.get<T>(i.op[1])} << shift) + sign * (I64{w.get<T>(i.op[2])} + (with_carry && w.scc));
  w.set(i.op[0].number, T(exact));
  w.scc = exact != T(exact);
}

template <class T, class First>
void choose(Wave& w, In i) {
  const T a = w.get<T>(i.op[1]), b = w.get<T>(i.op[2]);
  w.scc = First{}(a, b);
  w.set(i.op[0].number, w.scc ? a : b);
}

template <class T, class Holds>
void compare(Wave& w, In i) {
  w.scc = Holds{}(w.get<T>(i.op[0]), w.get<T>(i.op[1]));
}

template <class T>
void add_comparisons(Table& t, const std::string& type) {
  for (const std::string name : {"s_cmp_", "s_cmpk_"}) {
    t[name + "eq_" + type] = compare<T, std::equal_to<>>;
    t[name + "lg_" + type] = compare<T, std::not_equal_to<>>;
    t[name + "lt_" + type] = compare<T, std::less<>>;
    t[name + "le_" + type] = compare<T, std::less_equal<>>;
    t[name + "gt_" + type] = compare<T, std::greater<>>;
    t[name + "ge_" + type] = compare<T, std::greater_equal<>>;
  }
}

template <class F>
void add_logic(Table& t, const std::string& name, F) {
  t[name + "_b32"] = salu([](U32 a, U32 b) { return F{}(a, b); });
  t[name + "_b64"] = salu([](U64 a, U64 b) { return F{}(a, b); });
  t[name + "_saveexec_b64"] = [](Wave& w, In i) {
    const U64 before = w.active(), after = F{}(w.get<U64>(i.op[1]), before);
    w.set(i.op[0].number, before);
    w.set(exec, after);
    w.scc = after != 0;
  };
}

template <class T>
void add_bit_operations(Table& t, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  static constexpr U32 last = 8 * sizeof(T) - 1;
  t["s_mov_b" + bits] = salu<keeps_scc>([](T a) { return a; });
  t["s_not_b" + bits] = salu([](T a) { return ~a; });
  t["s_lshl_b" + bits] = salu([](T a, U32 by) { return a << (by & last); });
  t["s_lshr_b" + bits] = salu([](T a, U32 by) { return a >> (by & last); });
  t["s_ashr_i" + bits] = salu([](Signed a, U32 by) { return a >> (by & last); });
  t["s_bfe_u" + bits] = salu([](T a, U32 b) { return bit_field(a, b, b >> 16 & 127); });
  t["s_bfe_i" + bits] = salu([](Signed a, U32 b) { return bit_field(a, b, b >> 16 & 127); });
  t["s_bfm_b" + bits] =
      salu<keeps_scc>([](U32 n, U32 at) { return ((T{1} << (n & last)) - 1) << (at & last); });
  t["s_bcnt1_i32_b" + bits] = salu([](T a) { return std::popcount(a); });
  t["s_ff1_i32_b" + bits] = salu<keeps_scc>([](T a) { return lowest_one(a); });
  t["s_flbit_i32_b" + bits] = salu<keeps_scc>([](T a) { return leading_zeros(a); });
  t["s_cselect_b" + bits] = [](Wave& w, In i) {
    w.set(i.op[0].number, w.get<T>(i.op[w.scc ? 1 : 2]));
  };
  t["s_bitcmp0_b" + bits] = [](Wave& w, In i) {
    w.scc = !(w.get<T>(i.op[0]) >> (w.get<U32>(i.op[1]) & last) & 1);
  };
  t["s_bitcmp1_b" + bits] = [](Wave& w, In i) {
    w.scc = w.get<T>(i.op[0]) >> (w.get<U32>(i.op[1]) & last) & 1;
  };
  t["s_bitset0_b" + bits] = [](Wave& w, In i) {
    w.set(i.op[0].number, w.get<T>(i.op[0]) & ~(T{1} << (w.get<U32>(i.op[1]) & last)));
  };
  t["s_bitset1_b" + bits] = [](Wave& w, In i) {
    w.set(i.op[0].number, w.get<T>(i.op[0]) | T{1} << (w.get<U32>(i.op[1]) & last));
  };
}

void branch(Wave& w, In i, bool taken) {
  if (!taken) return;
  if (!i.target) i.target = &w.code->instruction_at(i.address + 4 + 4 * I16(i.op[0].word));
  w.next = i.target;
}

void add_control(Table& t) {
  t["s_nop"] = [](Wave&, In) {};
  t["s_branch"] = [](Wave& w, In i) { branch(w, i, true); };
  t["s_cbranch_scc0"] = [](Wave& w, In i) { branch(w, i, !w.scc); };
  t["s_cbranch_scc1"] = [](Wave& w, In i) { branch(w, i, w.scc); };
  t["s_cbranch_vccz"] = [](Wave& w, In i) { branch(w, i, !w.pair(vcc)); };
  t["s_cbranch_vccnz"] = [](Wave& w, In i) { branch(w, i, w.pair(vcc)); };
  t["s_cbranch_execz"] = [](Wave& w, In i) { branch(w, i, !w.active()); };
  t["s_cbranch_execnz"] = [](Wave& w, In i) { branch(w, i, w.active()); };
  t["s_getpc_b64"] = [](Wave& w, In i) { w.set(i.op[0].number, i.address + 4); };
  t["s_setpc_b64"] = [](Wave& w, In i) { w.next = &w.code->instruction_at(w.get<U64>(i.op[0])); };
  t["s_swappc_b64"] = [](Wave& w, In i) {
    w.next = &w.code->instruction_at(w.get<U64>(i.op[1]));
    w.set(i.op[0].number, i.address + 4);
  };
  // For arrays in registers. The compiler puts only moves between the two.
  t["s_set_gpr_idx_on"] = [](Wave& w, In i) {
    const U32 index = w.get<U32>(i.op[0]) & 255, modes = i.encoding >> 8;
    w.source_index = modes & 1 ? index : 0, w.result_index = modes & 8 ? index : 0;
  };
  t["s_set_gpr_idx_off"] = [](Wave& w, In) { w.source_index = w.result_index = 0; };
  t["s_barrier"] = [](Wave& w, In) { w.state = Wave::at_barrier; };
  t["s_sleep"] = [](Wave& w, In) { w.state = Wave::sleeping; };
  t["s_endpgm"] = [](Wave& w, In) { w.state = Wave::ended; };
  t["s_trap"] = [](Wave& w, In) { w.fault("the kernel trapped"); };
}

}  // namespace

void add_scalar_instructions(Table& t) {
  add_control(t);
  add_comparisons<U32>(t, "u32");
  add_comparisons<I32>(t, "i32");
  add_comparisons<U64>(t, "u64");
  add_bit_operations<U32>(t, "32");
  add_bit_operations<U64>(t, "64");
  add_logic(t, "s_and", [](auto a, auto b) { return a & b; });
  add_logic(t, "s_or", [](auto a, auto b) { return a | b; });
  add_logic(t, "s_xor", [](auto a, auto b) { return a ^ b; });
  add_logic(t, "s_andn2", [](auto a, auto b) { return a & ~b; });
  add_logic(t, "s_orn2", [](auto a, auto b) { return a | ~b; });
  add_logic(t, "s_nand", [](auto a, auto b) { return ~(a & b); });
  add_logic(t, "s_nor", [](auto a, auto b) { return ~(a | b); });
  add_logic(t, "s_xnor", [](auto a, auto b) { return ~(a ^ b); });

  t["s_add_u32"] = add<U32, 1>;
  t["s_sub_u32"] = add<U32, -1>;
  t["s_addc_u32"] = add<U32, 1, true>;
  t["s_subb_u32"] = add<U32, -1, true>;
  t["s_add_i32"] = t["s_addk_i32"] = add<I32, 1>;
  t["s_sub_i32"] = add<I32, -1>;
  t["s_lshl1_add_u32"] = add<U32, 1, false, 1>;
  t["s_lshl2_add_u32"] = add<U32, 1, false, 2>;
  t["s_lshl3_add_u32"] = add<U32, 1, false, 3>;
  t["s_lshl4_add_u32"] = add<U32, 1, false, 4>;
  t["s_min_u32"] = choose<U32, std::less<>>;
  t["s_min_i32"] = choose<I32, std::less<>>;
  t["s_max_u32"] = choose<U32, std::greater<>>;
  t["s_max_i32"] = choose<I32, std::greater<>>;
  t["s_movk_i32"] = t["s_mov_b32"];
  t["s_mul_i32"] = t["s_mulk_i32"] = salu<keeps_scc>([](U32 a, U32 b) { return a * b; });
  t["s_mul_hi_u32"] = salu<keeps_scc>([](U32 a, U32 b) { return U32(U64{a} * b >> 32); });
  t["s_mul_hi_i32"] = salu<keeps_scc>([](I32 a, I32 b) { return I32(I64{a} * b >> 32); });
  t["s_abs_i32"] = salu([](I32 a) { return a < 0 ? -U32(a) : U32(a); });
  t["s_brev_b64"] =
      salu<keeps_scc>([](U64 a) { return U64{reversed(a)} << 32 | reversed(a >> 32); });
  t["s_pack_lh_b32_b16"] =
      salu<keeps_scc>([](U32 a, U32 b) { return (a & 0xffff) | b >> 16 << 16; });
  t["s_pack_hh_b32_b16"] = salu<keeps_scc>([](U32 a, U32 b) { return a >> 16 | b >> 16 << 16; });
  t["s_brev_b32"] = salu<keeps_scc>([](U32 a) { return reversed(a); });
  t["s_sext_i32_i8"] = salu<keeps_scc>([](I32 a) { return bit_field(a, 0, 8); });
  t["s_sext_i32_i16"] = salu<keeps_scc>([](I32 a) { return bit_field(a, 0, 16); });
  t["s_pack_ll_b32_b16"] = salu<keeps_scc>([](U32 a, U32 b) { return (a & 0xffff) | b << 16; });
}

}  // namespace emulator
