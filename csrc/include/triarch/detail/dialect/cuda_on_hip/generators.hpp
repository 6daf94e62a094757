// Defines cuRAND's host functions. XORWOW, which is the default generator, and Philox give cuRAND's
// numbers from a seed. The other generators, and all Poisson numbers, are passed on to hipRAND.
#pragma once
#pragma GCC system_header

#include <curand.h>

#include <new>

#include "random_sequences.hpp"

struct curandGenerator_st {
  curandRngType_t type;
  bool on_host;
  hipStream_t stream = nullptr;
  // As in cuRAND, each finished turn (see random_sequences.hpp) adds one to the offset, and a new
  // seed does not clear the offset.
  unsigned long long seed = 0, offset = 0;
  void* states = nullptr;
  bool is_seeded = false;
  unsigned place = 0;  // the next number's position in one round through all sequences
  hiprandGenerator_t hiprand = nullptr;
};

// The namespace is anonymous because several targets of one program may each compile this file.
namespace {
namespace generators {

using namespace triarch::detail::dialect;
using Generator = curandGenerator_st;

bool is_cudas(const Generator& generator) {
  return generator.type == CURAND_RNG_PSEUDO_DEFAULT ||
         generator.type == CURAND_RNG_PSEUDO_XORWOW ||
         generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
}

// Makes hipRAND's generator if there is none yet, and calls one of its functions.
template <class Function, class... Arguments>
curandStatus_t pass_on(Generator& generator, Function function, Arguments... arguments) {
  if (!generator.hiprand) {
    const auto create = generator.on_host ? hiprandCreateGeneratorHost : hiprandCreateGenerator;
    // Poisson numbers must not come from the words that the other distributions use.
    const auto type = is_cudas(generator) ? CURAND_RNG_PSEUDO_MRG32K3A : generator.type;
    hiprandGenerator_t made;
    auto status = create(&made, hiprandRngType(triarch_detail_from_curandRngType(type)));
    if (status) return status;
    if (generator.stream) status = hiprandSetStream(made, generator.stream);
    if (!status && generator.seed)
      status = hiprandSetPseudoRandomGeneratorSeed(made, generator.seed);
    if (!status && generator.offset) status = hiprandSetGeneratorOffset(made, generator.offset);
    if (status) return hiprandDestroyGenerator(made), status;
    generator.hiprand = made;
  }
  return function(generator.hiprand, arguments...);
}

template <class Work>
__global__ void for_each_index(size_t count, Work work) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t n = size_t{blockIdx.x} * blockDim.x + threadIdx.x; n < count; n += stride) work(n);
}

template <class Work>
curandStatus_t run(const Generator& generator, size_t count, Work work) {
  if (generator.on_host) {
    for (size_t n = 0; n < count; ++n) work(n);
    return CURAND_STATUS_SUCCESS;
  }
  // One wave to a block spreads XORWOW's few threads over the most compute units.
  const unsigned block = 64, blocks = std::min<size_t>((count + block - 1) / block, 1 << 20);
  void* arguments[] = {&count, &work};
  const auto kernel = reinterpret_cast<const void*>(for_each_index<Work>);
  return hipLaunchKernel(kernel, blocks, block, arguments, 0, generator.stream)
             ? CURAND_STATUS_LAUNCH_FAILURE
             : CURAND_STATUS_SUCCESS;
}

template <class Function>
curandStatus_t with_sequences(const Generator& generator, Function function) {
  return generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? function(PhiloxSequences{})
                                                           : function(XorwowSequences{});
}

template <class Sequences>
curandStatus_t seed(Generator& generator) {
  using State = typename Sequences::State;
  if (!generator.states) {
    const size_t bytes = Sequences::count * sizeof(State);
    if (generator.on_host) {
      generator.states = malloc(bytes);
    } else if (hipMalloc(&generator.states, bytes)) {
      generator.states = nullptr;
    }
    if (!generator.states) return CURAND_STATUS_ALLOCATION_FAILED;
  }
  auto* const states = static_cast<State*>(generator.states);
  const auto status = run(generator, Sequences::count,
                          Seeding<Sequences>{states, generator.seed, generator.offset});
  generator.place = generator.offset % (Sequences::count * Sequences::places_in_turn);
  generator.is_seeded = !status;
  return status;
}

template <class Sequences, class Distribution>
curandStatus_t draw(Generator& generator, typename Distribution::Type* out, size_t count,
                    Distribution distribution) {
  constexpr unsigned places_in_turn = Sequences::places_in_turn;
  constexpr unsigned turn_size = Drawing<Sequences, Distribution>::turn_size;
  if (places_in_turn == 1 && count % turn_size) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (!count) return CURAND_STATUS_SUCCESS;
  if (!generator.is_seeded) {
    if (const auto status = seed<Sequences>(generator)) return status;
  }
  const unsigned first = generator.place / places_in_turn;
  const unsigned skipped = generator.place % places_in_turn;
  const size_t end = skipped + count, finished = end / turn_size;
  generator.offset += finished;
  generator.place = (first + finished) % Sequences::count * places_in_turn + end % turn_size;

  const auto take_turns = [&](auto stored) {
    auto* const states = static_cast<typename Sequences::State*>(generator.states);
    return run(generator, std::min<size_t>(finished + 1, Sequences::count),
               Drawing<Sequences, decltype(stored)>{states, first, skipped, out, count, stored});
  };
  if constexpr (places_in_turn == 1 && turn_size > 1) {
    if (const auto status = take_turns(WordsOf<Distribution>{distribution})) return status;
    return run(generator, finished, Transforming<Distribution>{out, distribution});
  } else {
    return take_turns(distribution);
  }
}

template <class Distribution, class Function, class... Parameters>
curandStatus_t generate(Generator* generator, Function of_hiprand, typename Distribution::Type* out,
                        size_t count, Parameters... parameters) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!is_cudas(*generator)) return pass_on(*generator, of_hiprand, out, count, parameters...);
  return with_sequences(*generator, [&](auto sequences) {
    return draw<decltype(sequences)>(*generator, out, count, Distribution{parameters...});
  });
}

// Changes a setting that hipRAND's generator, if there is one, must also have.
template <class T, class Function>
curandStatus_t set(Generator* generator, T Generator::* setting, T value, Function of_hiprand) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generator->hiprand) {
    if (const auto status = of_hiprand(generator->hiprand, value)) return status;
  }
  generator->*setting = value;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t create(Generator** made, curandRngType_t type, bool on_host) {
  auto* const generator = new (std::nothrow) Generator{type, on_host};
  if (!generator) return CURAND_STATUS_ALLOCATION_FAILED;
  if (!is_cudas(*generator)) {
    const auto status = pass_on(*generator, [](auto) { return CURAND_STATUS_SUCCESS; });
    if (status) return delete generator, status;
  }
  *made = generator;
  return CURAND_STATUS_SUCCESS;
}

}  // namespace generators
}  // namespace

#define TRIARCH_DETAIL_CURAND extern "C" __attribute__((weak, visibility("default"))) curandStatus_t

TRIARCH_DETAIL_CURAND curandCreateGenerator(curandGenerator_t* made, curandRngType_t type) {
  return generators::create(made, type, false);
}
TRIARCH_DETAIL_CURAND curandCreateGeneratorHost(curandGenerator_t* made, curandRngType_t type) {
  return generators::create(made, type, true);
}
TRIARCH_DETAIL_CURAND curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  auto status = CURAND_STATUS_SUCCESS;
  if (generator->hiprand) status = hiprandDestroyGenerator(generator->hiprand);
  if (generator->on_host) {
    free(generator->states);
  } else if (generator->states && hipFree(generator->states)) {
    status = CURAND_STATUS_INTERNAL_ERROR;
  }
  delete generator;
  return status;
}

TRIARCH_DETAIL_CURAND curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return generators::set(generator, &curandGenerator_st::stream, stream, hiprandSetStream);
}
TRIARCH_DETAIL_CURAND curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                         unsigned long long seed) {
  // cuRAND continues its sequences if the new seed equals the current one.
  if (generator && seed != generator->seed) generator->is_seeded = false;
  return generators::set(generator, &curandGenerator_st::seed, seed,
                         hiprandSetPseudoRandomGeneratorSeed);
}
TRIARCH_DETAIL_CURAND curandSetGeneratorOffset(curandGenerator_t generator,
                                               unsigned long long offset) {
  if (generator) generator->is_seeded = false;
  return generators::set(generator, &curandGenerator_st::offset, offset, hiprandSetGeneratorOffset);
}
TRIARCH_DETAIL_CURAND curandSetGeneratorOrdering(curandGenerator_t generator,
                                                 curandOrdering_t ordering) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!generators::is_cudas(*generator)) {
    return generators::pass_on(*generator, hiprandSetGeneratorOrdering, ordering);
  }
  // The default, best and legacy orderings are the same. cuRAND's manual defines no other.
  const bool is_philox = generator->type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  const bool is_refused = ordering == CURAND_ORDERING_QUASI_DEFAULT ||
                          (is_philox && ordering == CURAND_ORDERING_PSEUDO_SEEDED);
  return is_refused ? CURAND_STATUS_OUT_OF_RANGE : CURAND_STATUS_SUCCESS;
}
TRIARCH_DETAIL_CURAND curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                              unsigned dimensions) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generators::is_cudas(*generator)) return CURAND_STATUS_TYPE_ERROR;
  return generators::pass_on(*generator, hiprandSetQuasiRandomGeneratorDimensions, dimensions);
}
TRIARCH_DETAIL_CURAND curandGenerateSeeds(curandGenerator_t generator) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!generators::is_cudas(*generator))
    return generators::pass_on(*generator, hiprandGenerateSeeds);
  return generators::with_sequences(*generator, [&](auto sequences) {
    return generators::seed<decltype(sequences)>(*generator);
  });
}

TRIARCH_DETAIL_CURAND curandGenerate(curandGenerator_t generator, unsigned* out, size_t count) {
  return generators::generate<generators::RawWords>(generator, hiprandGenerate, out, count);
}
TRIARCH_DETAIL_CURAND curandGenerateLongLong(curandGenerator_t generator, unsigned long long* out,
                                             size_t count) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (generators::is_cudas(*generator)) return CURAND_STATUS_TYPE_ERROR;
  return generators::pass_on(*generator, hiprandGenerateLongLong, out, count);
}
TRIARCH_DETAIL_CURAND curandGeneratePoisson(curandGenerator_t generator, unsigned* out,
                                            size_t count, double mean) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (!(mean > 0)) return CURAND_STATUS_OUT_OF_RANGE;
  // cuRAND consumes one word for each Poisson number. Doing so here keeps the later numbers equal
  // to cuRAND's.
  if (generators::is_cudas(*generator)) {
    if (const auto status = curandGenerate(generator, out, count)) return status;
  }
  return generators::pass_on(*generator, hiprandGeneratePoisson, out, count, mean);
}

#define TRIARCH_DETAIL_NORMAL(T, name, of_logarithm)                                            \
  TRIARCH_DETAIL_CURAND curandGenerate##name(curandGenerator_t generator, T* out, size_t count, \
                                             T mean, T deviation) {                             \
    return generators::generate<generators::Normal<T, of_logarithm>>(                           \
        generator, hiprandGenerate##name, out, count, mean, deviation);                         \
  }
#define TRIARCH_DETAIL_REALS(T, suffix)                                                            \
  TRIARCH_DETAIL_CURAND curandGenerateUniform##suffix(curandGenerator_t generator, T* out,         \
                                                      size_t count) {                              \
    return generators::generate<generators::Uniform<T>>(generator, hiprandGenerateUniform##suffix, \
                                                        out, count);                               \
  }                                                                                                \
  TRIARCH_DETAIL_NORMAL(T, Normal##suffix, false)                                                  \
  TRIARCH_DETAIL_NORMAL(T, LogNormal##suffix, true)
TRIARCH_DETAIL_REALS(float, )
TRIARCH_DETAIL_REALS(double, Double)
#undef TRIARCH_DETAIL_REALS
#undef TRIARCH_DETAIL_NORMAL
#undef TRIARCH_DETAIL_CURAND
