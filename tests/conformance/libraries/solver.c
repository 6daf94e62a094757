// Calls cuSOLVER and cuSPARSE with numbers in place of names, as C and Fortran's bindings do.
#include <cusolverDn.h>
#include <cusparse.h>
#include <stdio.h>

int main(void) {
  printf("%d\n", cusolverDnDsyevd(NULL, 1, 1, 2, NULL, 3, NULL, NULL, 0, NULL));
  printf("%d\n", cusolverDnDsyevd(NULL, CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, -1,
                                  NULL, 3, NULL, NULL, 0, NULL));
  printf("%d\n", cusparseSpMV(NULL, 1, NULL, NULL, NULL, NULL, NULL, 1, 2, NULL));
}
