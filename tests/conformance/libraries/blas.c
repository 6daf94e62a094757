// Calls cuBLAS with numbers in place of names, as C and Fortran's bindings do.
#include <cublas_v2.h>
#include <stdio.h>

int main(void) {
  cublasHandle_t blas = NULL;
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  printf("%d\n", cublasCreate(&blas));
  printf("%d\n", cublasStrsm(blas, 0, 0, 0, 0, 1, 2, NULL, NULL, 3, NULL, 4));
  printf("%d\n",
         cublasStrsm(blas, CUBLAS_SIDE_RIGHT, 1, CUBLAS_OP_T, 1, -1, 2, NULL, NULL, 3, NULL, 4));
  printf("%d\n", cublasSetMathMode(blas, 99) != CUBLAS_STATUS_SUCCESS);
  printf("%d\n", cublasSetMathMode(blas, CUBLAS_TENSOR_OP_MATH) || cublasGetMathMode(blas, &mode));
  printf("%d\n", mode);
  printf("%s\n", cublasGetStatusName(7));
}
