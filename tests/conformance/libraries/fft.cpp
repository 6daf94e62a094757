// Makes a plan in each way, and prints what a transform saw of its input and what it left of it.
#include <cufft.h>

#include <cstdio>
#include <cstdlib>

void require(int status) {
  if (status) std::printf("status %d\n", status), std::exit(1);
}

// The input is just as long as the plan needs, so the emulator refuses a longer copy.
template <class Real, class Complex>
void transform(cufftHandle plan, int last, cufftResult (*execute)(cufftHandle, Real*, Complex*)) {
  Real* in;
  require(cudaMallocManaged(&in, (last + 1) * sizeof(Real)));
  in[0] = 3, in[last] = 4;
  Complex out = {Real(last), 0};
  require(execute(plan, in, &out));
  std::printf("%g %g %g %g\n", out.x, out.y, in[0], in[last]);
  require(cufftDestroy(plan));
}

int main() {
  cufftHandle plan;
  size_t work;
  int sizes[] = {3, 4}, padded[] = {5, 6};
  long long long_sizes[] = {3, 4};
  require(cufftPlan1d(&plan, 8, CUFFT_R2C, 3));
  transform(plan, 23, cufftExecR2C);
  require(cufftPlan2d(&plan, 3, 4, CUFFT_D2Z));
  transform(plan, 11, cufftExecD2Z);
  require(cufftPlan3d(&plan, 2, 3, 4, CUFFT_R2C));
  transform(plan, 23, cufftExecR2C);
  require(cufftPlanMany(&plan, 2, sizes, padded, 2, 100, padded, 1, 30, CUFFT_R2C, 2));
  transform(plan, 100 + 2 * (2 * 6 + 3), cufftExecR2C);

  require(cufftCreate(&plan));
  require(cufftSetAutoAllocation(plan, 0) || cufftSetWorkArea(plan, nullptr) ||
          cufftSetStream(plan, 0));
  require(cufftGetSize1d(plan, 8, CUFFT_R2C, 1, &work) ||
          cufftMakePlan1d(plan, 8, CUFFT_R2C, 1, &work));
  require(cufftGetSize2d(plan, 8, 8, CUFFT_R2C, &work) ||
          cufftMakePlan2d(plan, 8, 8, CUFFT_R2C, &work));
  require(cufftGetSize3d(plan, 8, 8, 8, CUFFT_R2C, &work) ||
          cufftMakePlan3d(plan, 8, 8, 8, CUFFT_R2C, &work));
  require(cufftGetSizeMany(plan, 2, sizes, 0, 1, 0, 0, 1, 0, CUFFT_R2C, 2, &work));
  require(cufftMakePlanMany(plan, 2, sizes, 0, 1, 0, 0, 1, 0, CUFFT_R2C, 2, &work));
  require(cufftGetSizeMany64(plan, 2, long_sizes, 0, 7, 7, 0, 1, 0, CUFFT_R2C, 5, &work));
  require(cufftMakePlanMany64(plan, 2, long_sizes, 0, 7, 7, 0, 1, 0, CUFFT_R2C, 5, &work));
  require(cufftGetSize(plan, &work) || cufftExecC2R(plan, 0, 0) || cufftExecZ2D(plan, 0, 0));
  require(cufftExecC2C(plan, 0, 0, CUFFT_FORWARD) || cufftExecZ2Z(plan, 0, 0, CUFFT_INVERSE));
  transform(plan, 59, cufftExecR2C);
}
