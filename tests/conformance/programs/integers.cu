// Integer and SIMD intrinsics, min and max.
#include "harness.hpp"

using ll = long long;
using ull = unsigned long long;
using ulong = unsigned long;

EXACT(unsigned, __brev(u));
EXACT(ull, __brevll(ul));
EXACT(unsigned, __byte_perm(u, v, w));
EXACT(int, __clz(i));
EXACT(int, __clzll(l));
EXACT(int, __ffs(i));
EXACT(int, __ffsll(l));
EXACT(int, __popc(u));
EXACT(int, __popcll(ul));
EXACT(int, __popc(ul));
EXACT(int, __ffs(ul));
EXACT(unsigned, __fns(u, v % 32, k % 34));
EXACT(unsigned, __funnelshift_l(u, v, w));
EXACT(unsigned, __funnelshift_lc(u, v, w));
EXACT(unsigned, __funnelshift_r(u, v, w));
EXACT(unsigned, __funnelshift_rc(u, v, w));
EXACT(int, __hadd(i, j));
EXACT(int, __rhadd(i, j));
EXACT(unsigned, __uhadd(u, v));
EXACT(unsigned, __urhadd(u, v));
EXACT(int, __mul24(i, j));
EXACT(unsigned, __umul24(u, v));
EXACT(int, __mulhi(i, j));
EXACT(unsigned, __umulhi(u, v));
EXACT(ll, __mul64hi(l, m));
EXACT(ull, __umul64hi(ul, um));
EXACT(unsigned, __sad(i, j, w));
EXACT(unsigned, __usad(u, v, w));
BOTH_EXACT(unsigned short, __nv_bswap16(u));
BOTH_EXACT(unsigned, __nv_bswap32(u));
BOTH_EXACT(ull, __nv_bswap64(ul));
BOTH_EXACT(Bits, mix(abs(i | 1), labs(l | 1), llabs(l | 1), abs(l | 1), abs(f), abs(x)));
// AMD has no instruction for these, and starts from an approximate reciprocal.
EXACT(Bits, mix(u / (v | 1), u % (v | 1), (i | 1) / (j | 1), ul / (um | 1), (l | 1) % (m | 1)));
// narrow_division.cu has the cases of these that only clang 23 and later get right.
EXACT(Bits, mix((u >> 10) / (v >> 10 | 1), (u & 0xffff) / (v & 255 | 1)));
EXACT(Bits, mix(short(short(i) / short(j | 1)), short(i | 1) / short(j | 1)));

#define DOT_PRODUCT(name, signed_a, unsigned_a)                           \
  EXACT(int, name(i, j, k));                                              \
  EXACT(unsigned, name(u, v, w));                                         \
  EXACT(int, name(signed_a, make_char4(j, j >> 8, j >> 16, j >> 24), k)); \
  EXACT(unsigned, name(unsigned_a, make_uchar4(v, v >> 8, v >> 16, v >> 24), w))
DOT_PRODUCT(__dp4a, make_char4(i, i >> 3, i >> 9, k), make_uchar4(u, u >> 3, u >> 9, w));
DOT_PRODUCT(__dp2a_lo, make_short2(i, i >> 9), make_ushort2(u, u >> 9));
DOT_PRODUCT(__dp2a_hi, make_short2(i, i >> 9), make_ushort2(u, u >> 9));

#define EXTREME(name)                                                                  \
  BOTH_EXACT(int, name(i, j));                                                         \
  BOTH_EXACT(unsigned, name(u, v));                                                    \
  BOTH_EXACT(unsigned, name(u, j));                                                    \
  BOTH_EXACT(unsigned, name(i, v));                                                    \
  BOTH_EXACT(int, name(short(i), short(j)));                                           \
  BOTH_EXACT(long, name(long(l), long(m)));                                            \
  BOTH_EXACT(ulong, name(ulong(l), ulong(m)));                                         \
  BOTH_EXACT(ulong, name(ulong(l), long(m)));                                          \
  BOTH_EXACT(ulong, name(long(l), ulong(m)));                                          \
  BOTH_EXACT(ll, name(l, m));                                                          \
  BOTH_EXACT(ull, name(ul, um));                                                       \
  BOTH_EXACT(ull, name(ul, m));                                                        \
  BOTH_EXACT(ull, name(l, um));                                                        \
  BOTH_EXACT(unsigned, u##name(u, v));                                                 \
  BOTH_EXACT(ll, ll##name(l, m));                                                      \
  BOTH_EXACT(ull, ull##name(ul, um));                                                  \
  EXACT(float, name(f, g));                                                            \
  EXACT(double, name(x, y));                                                           \
  /* The host's C library may order the two zeros either way, and a sum hides that. */ \
  BOTH_EXACT(float, name(f, g) + 0);                                                   \
  BOTH_EXACT(double, name(x, y) + 0);                                                  \
  BOTH_EXACT(double, name(f, y) + 0);                                                  \
  BOTH_EXACT(double, name(x, g) + 0)
EXTREME(min);
EXTREME(max);

#define UNARY_SIMD(name)       \
  EXACT(unsigned, name##2(u)); \
  EXACT(unsigned, name##4(u))
#define SIMD(name)                \
  EXACT(unsigned, name##2(u, v)); \
  EXACT(unsigned, name##4(u, v))
#define SIGNED_AND_UNSIGNED(name) \
  SIMD(name##s);                  \
  SIMD(name##u)
#define COMPARISONS(name)        \
  SIMD(name##eq);                \
  SIMD(name##ne);                \
  SIGNED_AND_UNSIGNED(name##ge); \
  SIGNED_AND_UNSIGNED(name##gt); \
  SIGNED_AND_UNSIGNED(name##le); \
  SIGNED_AND_UNSIGNED(name##lt)
UNARY_SIMD(__vabs);
UNARY_SIMD(__vabsss);
UNARY_SIMD(__vneg);
UNARY_SIMD(__vnegss);
SIMD(__vadd);
SIMD(__vaddss);
SIMD(__vaddus);
SIMD(__vsub);
SIMD(__vsubss);
SIMD(__vsubus);
SIMD(__vhaddu);
SIGNED_AND_UNSIGNED(__vavg);
SIGNED_AND_UNSIGNED(__vabsdiff);
SIGNED_AND_UNSIGNED(__vsad);
SIGNED_AND_UNSIGNED(__vmax);
SIGNED_AND_UNSIGNED(__vmin);
COMPARISONS(__vcmp);
COMPARISONS(__vset);

#define WITH_FLAG(call)                 \
  [this] {                              \
    bool first = false, second = false; \
    const auto value = call;            \
    return mix(value, first, second);   \
  }()

// The instructions for dynamic programming. A sum of the first two operands is kept from
// overflowing, as the host's result would be undefined.
#define DPX(name)                                                          \
  BOTH_EXACT(int, __vi##name##_s32_relu(i, j));                            \
  BOTH_EXACT(unsigned, __vi##name##_s16x2_relu(u, v));                     \
  BOTH_EXACT(int, __vi##name##3_s32(i, j, k));                             \
  BOTH_EXACT(int, __vi##name##3_s32_relu(i, j, k));                        \
  BOTH_EXACT(unsigned, __vi##name##3_u32(u, v, w));                        \
  BOTH_EXACT(unsigned, __vi##name##3_s16x2(u, v, w));                      \
  BOTH_EXACT(unsigned, __vi##name##3_s16x2_relu(u, v, w));                 \
  BOTH_EXACT(unsigned, __vi##name##3_u16x2(u, v, w));                      \
  BOTH_EXACT(int, __viadd##name##_s32(i / 2, j / 2, k));                   \
  BOTH_EXACT(int, __viadd##name##_s32_relu(i / 2, j / 2, k));              \
  BOTH_EXACT(unsigned, __viadd##name##_u32(u, v, w));                      \
  BOTH_EXACT(unsigned, __viadd##name##_s16x2(u, v, w));                    \
  BOTH_EXACT(unsigned, __viadd##name##_s16x2_relu(u, v, w));               \
  BOTH_EXACT(unsigned, __viadd##name##_u16x2(u, v, w));                    \
  BOTH_EXACT(Bits, WITH_FLAG(__vib##name##_s32(i, j, &first)));            \
  BOTH_EXACT(Bits, WITH_FLAG(__vib##name##_u32(u, v, &first)));            \
  BOTH_EXACT(Bits, WITH_FLAG(__vib##name##_s16x2(u, v, &first, &second))); \
  BOTH_EXACT(Bits, WITH_FLAG(__vib##name##_u16x2(u, v, &first, &second)))
DPX(max);
DPX(min);
