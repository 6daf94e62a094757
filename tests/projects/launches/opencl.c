/* opencl OPTIONS: runs two kernels on OpenCL's first device, one with a partial last group. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>

static const char* source =
    "kernel void whole(global int* p) { p[get_global_id(0)] = 1; }\n"
    "kernel void tail(global int* p) { p[get_global_id(0)] = get_local_size(0); }\n";

int launch(const char* options) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL)) return 2;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 2;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, options, NULL, NULL)) return 3;
  int values[128];
  cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
  const size_t global[] = {128, 100}, local = 64;
  for (int k = 0; k < 2; ++k) {
    cl_kernel kernel = clCreateKernel(program, k ? "tail" : "whole", NULL);
    clSetKernelArg(kernel, 0, sizeof memory, &memory);
    const cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global[k], &local, 0, NULL, NULL);
    if (status == CL_INVALID_WORK_GROUP_SIZE) puts("CL_INVALID_WORK_GROUP_SIZE");
    if (status) return 1;
  }
  clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("groups of %d and %d, then %d\n", values[0], values[99], values[100]);
  return fflush(stdout);
}

int main(int argc, char** argv) {
  return argc == 2 ? launch(argv[1]) : 2;
}
