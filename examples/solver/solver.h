// Steady heat flow in a square plate of two materials, by conjugate gradients.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

constexpr int block_size = 128;
inline int blocks_for(int count) {
  return (count + block_size - 1) / block_size;
}

// material.cu
void set_conductivities(double plate, double insert);
__device__ double conductivity(int x, int y, int side);

// stencil.cu: the heat that leaves each cell at these temperatures. The edges are held at 0.
void heat_loss(const double* temperature, double* loss, int side);

// vectors.cu
double dot(const double* x, const double* y, int count);
void combine(double a, const double* x, double b, double* y, int count);  // y = a x + b y

// statistics.cu: sorts the values.
double median(double* values, int count, cudaStream_t stream);
