// CUDA's <nvrtc.h>, by way of hiprtc. A source gets the dialect's headers in place of hiprtc's own,
// so its kernels mean what they do when nvcc compiles them. The generated <nvrtc.h> says where
// those headers are, in TRIARCH_DETAIL_RTC_OPTIONS. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef hiprtcProgram nvrtcProgram;

// hiprtc gives these results the same numbers as NVRTC.
#define TRIARCH_DETAIL_RESULTS(each)                                                   \
  each(SUCCESS) each(ERROR_OUT_OF_MEMORY) each(ERROR_PROGRAM_CREATION_FAILURE)         \
      each(ERROR_INVALID_INPUT) each(ERROR_INVALID_PROGRAM) each(ERROR_INVALID_OPTION) \
          each(ERROR_COMPILATION) each(ERROR_BUILTIN_OPERATION_FAILURE)                \
              each(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION)                        \
                  each(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)                      \
                      each(ERROR_NAME_EXPRESSION_NOT_VALID) each(ERROR_INTERNAL_ERROR)
#define TRIARCH_DETAIL_MEMBER(name) NVRTC_##name = HIPRTC_##name,
typedef enum nvrtcResult { TRIARCH_DETAIL_RESULTS(TRIARCH_DETAIL_MEMBER) } nvrtcResult;
#define TRIARCH_DETAIL_CASE(name) \
  case NVRTC_##name: return "NVRTC_" #name;
static inline const char* nvrtcGetErrorString(nvrtcResult result) {
  switch (result) { TRIARCH_DETAIL_RESULTS(TRIARCH_DETAIL_CASE) }
  return "NVRTC_ERROR unknown";
}
#undef TRIARCH_DETAIL_CASE
#undef TRIARCH_DETAIL_MEMBER
#undef TRIARCH_DETAIL_RESULTS

static inline nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = CUDA_VERSION / 1000, *minor = CUDA_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

#define TRIARCH_DETAIL_RTC(name, parameters, call) \
  static inline nvrtcResult name parameters {      \
    return (nvrtcResult)call;                      \
  }
TRIARCH_DETAIL_RTC(nvrtcCreateProgram,
                   (nvrtcProgram * program, const char* source, const char* name, int count,
                    const char* const* headers, const char* const* names),
                   hiprtcCreateProgram(program, source, name ? name : "default_program", count,
                                       (const char**)headers, (const char**)names))
TRIARCH_DETAIL_RTC(nvrtcDestroyProgram, (nvrtcProgram * program), hiprtcDestroyProgram(program))
TRIARCH_DETAIL_RTC(nvrtcAddNameExpression, (nvrtcProgram program, const char* expression),
                   hiprtcAddNameExpression(program, expression))
TRIARCH_DETAIL_RTC(nvrtcGetLoweredName,
                   (nvrtcProgram program, const char* expression, const char** name),
                   hiprtcGetLoweredName(program, expression, name))
// The CUBIN and the PTX functions both give AMD's machine code, which cuModuleLoadData takes. It is
// not text.
TRIARCH_DETAIL_RTC(nvrtcGetCUBINSize, (nvrtcProgram program, size_t* size),
                   hiprtcGetCodeSize(program, size))
TRIARCH_DETAIL_RTC(nvrtcGetCUBIN, (nvrtcProgram program, char* code), hiprtcGetCode(program, code))
#define nvrtcGetPTXSize nvrtcGetCUBINSize
#define nvrtcGetPTX nvrtcGetCUBIN
#undef TRIARCH_DETAIL_RTC

// NVRTC's log ends with a zero, which its size counts. hiprtc's has none.
static inline nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  const hiprtcResult result = hiprtcGetProgramLogSize(program, size);
  if (!result) ++*size;
  return (nvrtcResult)result;
}
static inline nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  size_t size = 0;
  hiprtcResult result = hiprtcGetProgramLogSize(program, &size);
  if (!result && size) result = hiprtcGetProgramLog(program, log);
  log[size] = 0;
  return (nvrtcResult)result;
}

// Returns whether a list such as " -a -b " has the first `length` characters of an option.
static inline int triarch_detail_is_among(const char* names, const char* option, size_t length) {
  for (; names[1]; names = strchr(names + 1, ' ')) {
    if (!strncmp(names + 1, option, length) && names[length + 1] == ' ') return 1;
  }
  return 0;
}

// Translates one NVRTC option, and appends up to two hiprtc arguments at *end. Returns how many of
// `option` and `next` it consumed, or 0 for an unknown option.
static inline int triarch_detail_translate(const char* option, const char* next,
                                           const char*** end) {
  // A row has an option's names, whether it takes a value, the one value that the row matches (or
  // null for any), and up to two hiprtc arguments. A second argument of "" stands for the value.
  static const struct {
    const char* names;
    int has_value;
    const char *value, *first, *second;
  } rows[] = {
      {" -D --define-macro ", 1, NULL, "-D", ""},
      {" -U --undefine-macro ", 1, NULL, "-U", ""},
      {" -I --include-path ", 1, NULL, "-I", ""},
      {" -include --pre-include ", 1, NULL, "-include", ""},
      {" -std --std ", 1, "c++20", "-std=c++20", NULL},
      {" -fmad --fmad ", 1, "false", "-ffp-contract=off", NULL},
      {" -ftz --ftz ", 1, "true", "-fgpu-flush-denormals-to-zero", NULL},
      {" -use_fast_math --use_fast_math ", 0, NULL, "-fgpu-flush-denormals-to-zero",
       "-fgpu-approx-transcendentals"},
      {" -G --device-debug ", 0, NULL, "-g", NULL},
      {" -w --disable-warnings ", 0, NULL, "-w", NULL},
      // These options are accepted and ignored, because they change no result.
      {" -arch --gpu-architecture -std --std -fmad --fmad -ftz --ftz -prec-div --prec-div "
       "-prec-sqrt --prec-sqrt -maxrregcount --maxrregcount -rdc --relocatable-device-code "
       "-dopt --dopt -diag-suppress --diag-suppress ",
       1, NULL, NULL, NULL},
      {" -lineinfo --generate-line-info -restrict --restrict -dc --device-c -dw --device-w "
       "-extra-device-vectorization --extra-device-vectorization -device-int128 --device-int128 ",
       0, NULL, NULL, NULL},
  };
  const int is_one_letter = option[0] == '-' && option[1] && strchr("DUI", option[1]);
  const size_t length = is_one_letter ? 2 : strcspn(option, "= ");
  for (size_t n = 0; n < sizeof rows / sizeof *rows; ++n) {
    if (!triarch_detail_is_among(rows[n].names, option, length)) continue;
    const int takes_next = rows[n].has_value && !option[length];
    const char* const value = takes_next ? next : option + length + strspn(option + length, "= ");
    if (!value) return 0;
    if (rows[n].value && strcmp(rows[n].value, value)) continue;
    if (rows[n].first) *(*end)++ = rows[n].first;
    if (rows[n].second) *(*end)++ = *rows[n].second ? rows[n].second : value;
    return 1 + takes_next;
  }
  return 0;
}

// Compiles for the current device, whichever architecture the options name.
static inline nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count,
                                              const char* const* options) {
  static const char* const ours[] = {TRIARCH_DETAIL_RTC_OPTIONS};
  const char** const words = (const char**)malloc(sizeof ours + (2 * count + 1) * sizeof(char*));
  if (!words) return NVRTC_ERROR_OUT_OF_MEMORY;
  memcpy(words, ours, sizeof ours);
  const char** end = words + sizeof ours / sizeof *ours;
  int device, read = 1;
  struct cudaDeviceProp card;
  char architecture[sizeof card.gcnArchName + 16];
  if (!cudaGetDevice(&device) && !cudaGetDeviceProperties(&card, device)) {
    snprintf(architecture, sizeof architecture, "--offload-arch=%s", card.gcnArchName);
    *end++ = architecture;
  }
  for (int n = 0; read && n < count; n += read) {
    read = triarch_detail_translate(options[n], n + 1 < count ? options[n + 1] : NULL, &end);
  }
  const hiprtcResult result =
      read ? hiprtcCompileProgram(program, (int)(end - words), words) : HIPRTC_ERROR_INVALID_OPTION;
  free(words);
  return (nvrtcResult)result;
}
