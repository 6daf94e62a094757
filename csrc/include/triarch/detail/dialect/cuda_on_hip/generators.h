// Declares the functions of cuRAND that take a generator. generators.hpp defines them, in a source
// that Triarch adds to the targets that link triarch::rand. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

typedef struct curandGenerator_st* curandGenerator_t;

curandStatus_t curandCreateGenerator(curandGenerator_t*, curandRngType_t);
curandStatus_t curandCreateGeneratorHost(curandGenerator_t*, curandRngType_t);
curandStatus_t curandDestroyGenerator(curandGenerator_t);

curandStatus_t curandSetStream(curandGenerator_t, cudaStream_t);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t, unsigned long long seed);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t, unsigned long long offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t, curandOrdering_t);
curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t, unsigned dimensions);
curandStatus_t curandGenerateSeeds(curandGenerator_t);

curandStatus_t curandGenerate(curandGenerator_t, unsigned*, size_t count);
curandStatus_t curandGenerateLongLong(curandGenerator_t, unsigned long long*, size_t count);
curandStatus_t curandGenerateUniform(curandGenerator_t, float*, size_t count);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t, double*, size_t count);
curandStatus_t curandGenerateNormal(curandGenerator_t, float*, size_t count, float mean,
                                    float deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t, double*, size_t count, double mean,
                                          double deviation);
curandStatus_t curandGenerateLogNormal(curandGenerator_t, float*, size_t count, float mean,
                                       float deviation);
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t, double*, size_t count, double mean,
                                             double deviation);
curandStatus_t curandGeneratePoisson(curandGenerator_t, unsigned*, size_t count, double mean);

#ifdef __cplusplus
}
#endif
