// C's inexact functions of one argument, with CUDA's bounds in ulps for floats and for doubles. The
// program that includes this defines UNARY.
UNARY(cbrt, 1, 1);
UNARY(exp, 2, 1);
UNARY(exp2, 2, 1);
UNARY(exp10, 2, 1);
UNARY(expm1, 1, 1);
UNARY(log, 1, 1);
UNARY(log2, 1, 1);
UNARY(log10, 2, 1);
UNARY(log1p, 1, 1);
UNARY(sin, 2, 2);
UNARY(cos, 2, 2);
UNARY(tan, 4, 2);
UNARY(asin, 2, 2);
UNARY(acos, 2, 2);
UNARY(atan, 2, 2);
UNARY(sinh, 3, 2);
UNARY(cosh, 2, 1);
UNARY(tanh, 2, 1);
UNARY(asinh, 3, 3);
UNARY(acosh, 4, 3);
UNARY(atanh, 3, 2);
UNARY(erf, 2, 2);
UNARY(erfc, 4, 5);
UNARY(tgamma, 5, 10);
