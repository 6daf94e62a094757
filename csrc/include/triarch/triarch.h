/* The C interface of libtriarch. Every function may be called from any thread. */
#ifndef TRIARCH_TRIARCH_H
#define TRIARCH_TRIARCH_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define TRIARCH_API __attribute__((visibility("default")))
#else
#define TRIARCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t triarch_status;
enum {
  TRIARCH_SUCCESS = 0,
  TRIARCH_ERROR_INVALID_ARGUMENT = 1,
  TRIARCH_ERROR_OUT_OF_MEMORY = 2,
  TRIARCH_ERROR_NO_DEVICE = 3,
  TRIARCH_ERROR_MISSING_MODULE = 4,
  TRIARCH_ERROR_RUNTIME = 5,
  TRIARCH_ERROR_INDEX_OUT_OF_RANGE = 6
};

typedef int32_t triarch_backend;
enum {
  TRIARCH_BACKEND_AUTO = 0,
  TRIARCH_BACKEND_CPU = 1,
  TRIARCH_BACKEND_CUDA = 2,
  TRIARCH_BACKEND_HIP = 3,
  TRIARCH_BACKEND_SYCL = 4
};

/* Gives a call its scratch memory, on the device and for the stream that the call works in. On the
 * CPU and on SYCL the device is -1, and on SYCL the stream is always a queue. `allocate` returns
 * null if it has no memory. The call releases all that it took before it returns, when its work may
 * still be queued. So, as with cudaFreeAsync, the memory may be reused at once only by later work
 * in that stream. */
typedef struct triarch_allocator {
  void* (*allocate)(size_t bytes, int32_t device, void* stream, void* user);
  void (*release)(void* memory, size_t bytes, int32_t device, void* stream, void* user);
  void* user;
} triarch_allocator;

/* Where a call runs. Start from TRIARCH_CONTEXT_INIT. A null context means "where the memory
 * lives". */
typedef struct triarch_context {
  size_t size; /* sizeof(triarch_context), by which later versions recognise this one */
  triarch_backend backend;
  int32_t device; /* the runtime's device number, or -1 for that of the memory */
  void* stream;   /* cudaStream_t, hipStream_t or sycl::queue*; if null, the call waits */
  const triarch_allocator* allocator; /* if null, the library keeps scratch memory of its own */
} triarch_context;

#define TRIARCH_CONTEXT_INIT {sizeof(triarch_context), TRIARCH_BACKEND_AUTO, -1, NULL, NULL}

typedef int32_t triarch_type;
enum {
  TRIARCH_INT8 = 1,
  TRIARCH_INT16 = 2,
  TRIARCH_INT32 = 3,
  TRIARCH_INT64 = 4,
  TRIARCH_UINT8 = 5,
  TRIARCH_UINT16 = 6,
  TRIARCH_UINT32 = 7,
  TRIARCH_UINT64 = 8,
  TRIARCH_FLOAT32 = 9,
  TRIARCH_FLOAT64 = 10,
  /* For sort keys alone. */
  TRIARCH_FLOAT16 = 11,  /* IEEE's binary16 */
  TRIARCH_BFLOAT16 = 15, /* the upper half of a float */
  TRIARCH_TIME64 = 12,   /* an int64_t whose least value, NumPy's NaT, sorts as NaN does */
  /* For sums alone: a real and an imaginary part. */
  TRIARCH_COMPLEX64 = 13,
  TRIARCH_COMPLEX128 = 14
};

#define TRIARCH_MAX_KEYS 4

typedef struct triarch_key {
  size_t offset; /* in bytes from the start of a record; need not be aligned */
  triarch_type type;
  int32_t descending;
  /* Null, or a host pointer to two values of the key's type: the least and the greatest. A hint
   * only: a wrong one costs time and never changes the result. */
  const void* range;
} triarch_key;

/* Sorts records in place, stably, by 1 to TRIARCH_MAX_KEYS keys; the first is the most
 * significant. NaN sorts last in either direction, and -0 equals 0. */
TRIARCH_API triarch_status triarch_sort_records(void* records, size_t count, size_t record_size,
                                                const triarch_key* keys, size_t key_count,
                                                const triarch_context* context);

/* The same, but the records stay as they are, and `out` gets them in order. */
TRIARCH_API triarch_status triarch_sort_records_copy(void* out, const void* records, size_t count,
                                                     size_t record_size, const triarch_key* keys,
                                                     size_t key_count,
                                                     const triarch_context* context);

typedef struct triarch_key_array {
  const void* data;
  triarch_type type;
  int32_t descending;
  const void* range; /* as in triarch_key */
} triarch_key_array;

/* Sets order[i] to the position, from 0, of the item that a stable sort by the keys puts i-th. The
 * keys are ordered as in triarch_sort_records. order_type is a 32- or 64-bit integer type. */
TRIARCH_API triarch_status triarch_argsort(void* order, triarch_type order_type, size_t count,
                                           const triarch_key_array* keys, size_t key_count,
                                           const triarch_context* context);

/* Sorts keys in place, stably, and moves their values of value_size bytes with them. If bits is not
 * 0, integer keys are compared by that many of their lowest bits alone, as an unsigned number. */
TRIARCH_API triarch_status triarch_sort_pairs(void* keys, triarch_type key_type, void* values,
                                              size_t value_size, size_t count, int32_t bits,
                                              const triarch_context* context);

/* A stride is the distance in bytes from an item to the next, as from one struct's member to the
 * next struct's. It may be negative, and need not be aligned. The bytes between the items are left
 * alone, so the keys and the values may be members of the same structs. */

/* Sorts keys in place, stably. For a plain array, the stride is the size of a key. */
TRIARCH_API triarch_status triarch_sort_keys(void* keys, triarch_type key_type, ptrdiff_t stride,
                                             size_t count, int32_t descending,
                                             const triarch_context* context);

/* triarch_argsort with a stride for each key. If strides is null, the keys are plain arrays. */
TRIARCH_API triarch_status triarch_argsort_strided(void* order, triarch_type order_type,
                                                   size_t count, const triarch_key_array* keys,
                                                   const ptrdiff_t* strides, size_t key_count,
                                                   const triarch_context* context);

/* triarch_sort_pairs with strides, and in either direction. */
TRIARCH_API triarch_status triarch_sort_pairs_strided(void* keys, triarch_type key_type,
                                                      ptrdiff_t key_stride, void* values,
                                                      size_t value_size, ptrdiff_t value_stride,
                                                      size_t count, int32_t bits,
                                                      int32_t descending,
                                                      const triarch_context* context);

/* A flag: the caller vouches for the indices. One that is out of range then corrupts memory. */
#define TRIARCH_UNCHECKED 1u

/* out[index[i]][c] += values[i][c] for i < count and c < width, in no fixed order. out has `rows`
 * rows. type is an integer type, whose sums wrap around, or TRIARCH_FLOAT32, _FLOAT64, _COMPLEX64
 * or _COMPLEX128. index_type is a 32- or 64-bit integer type. */
TRIARCH_API triarch_status triarch_scatter_add(void* out, size_t rows, const void* index,
                                               triarch_type index_type, const void* values,
                                               triarch_type type, size_t count, size_t width,
                                               uint32_t flags, const triarch_context* context);

/* The same with one number for all values. `value` points to it in host memory, and is read before
 * the call returns. */
TRIARCH_API triarch_status triarch_scatter_add_scalar(void* out, size_t rows, const void* index,
                                                      triarch_type index_type, const void* value,
                                                      triarch_type type, size_t count, size_t width,
                                                      uint32_t flags,
                                                      const triarch_context* context);

/* The same sum for indices that are used again and again. It gives the same bits on every run. A
 * plan lives where its index did, keeps no pointer to it, and may serve several threads at once. */
typedef struct triarch_scatter_plan triarch_scatter_plan;

TRIARCH_API triarch_status triarch_scatter_plan_create(triarch_scatter_plan** plan, size_t rows,
                                                       const void* index, triarch_type index_type,
                                                       size_t count,
                                                       const triarch_context* context);
/* rows and count must be those that the plan was made for. type is a real or complex
 * floating-point type: sums of integers are exact without a plan. */
TRIARCH_API triarch_status triarch_scatter_plan_add(const triarch_scatter_plan* plan, void* out,
                                                    size_t rows, const void* values,
                                                    triarch_type type, size_t count, size_t width,
                                                    const triarch_context* context);
TRIARCH_API void triarch_scatter_plan_destroy(triarch_scatter_plan* plan);

/* The arrays of LULESH's energy update, each with a value for each zone. An output may be the very
 * array of an input. */
typedef struct triarch_energy_arrays {
  double *e_new, *q_new;
  const double *e_old, *delvc, *p_old, *q_old, *work, *comp_half_step, *p_half_step, *p_new, *bvc,
      *pbvc, *ql_old, *qq_old, *vnewc;
} triarch_energy_arrays;

typedef struct triarch_energy_constants {
  double rho0, e_cut, emin, q_cut;
} triarch_energy_constants;

TRIARCH_API triarch_status triarch_lulesh_energy(const triarch_energy_arrays* arrays, size_t zones,
                                                 const triarch_energy_constants* constants,
                                                 const triarch_context* context);

/* Memory for programs that have no GPU code. With no backend named, it comes from the first of
 * cuda, hip and sycl whose module is installed and finds a device, or else from the host. */
TRIARCH_API triarch_status triarch_malloc(void** pointer, size_t bytes,
                                          const triarch_context* context);
/* The same on the device that holds `other`, or on the host if none does. */
TRIARCH_API triarch_status triarch_malloc_beside(void** pointer, size_t bytes, const void* other);
TRIARCH_API triarch_status triarch_free(void* pointer, const triarch_context* context);
/* Copies in any direction between the host and one backend. The ranges must not overlap. */
TRIARCH_API triarch_status triarch_memcpy(void* to, const void* from, size_t bytes,
                                          const triarch_context* context);

/* Waits for the context's stream, or else its device's default one. It must name a backend. */
TRIARCH_API triarch_status triarch_synchronize(const triarch_context* context);

/* The backend on which a call without a context would work on this memory. */
TRIARCH_API triarch_status triarch_backend_of(const void* pointer, triarch_backend* backend);
/* The number of the CUDA or HIP device that holds this memory, and -1 for any other memory. */
TRIARCH_API triarch_status triarch_device_of(const void* pointer, int32_t* device);
/* "auto", "cpu", "cuda", "hip", "sycl" or "unknown". */
TRIARCH_API const char* triarch_backend_name(triarch_backend backend);

/* 1 for the CPU and for a backend whose module is beside the library, and else 0. */
TRIARCH_API int32_t triarch_backend_installed(triarch_backend backend);
/* How many devices an installed backend has here, which may be none. The CPU is one device. */
TRIARCH_API triarch_status triarch_device_count(triarch_backend backend, int32_t* count);
/* Writes the name of a device, as the context numbers them, cut to `size` bytes with its 0. */
TRIARCH_API triarch_status triarch_device_name(triarch_backend backend, int32_t device, char* name,
                                               size_t size);

/* Without an allocator, scratch memory is kept for the next call. These count and free what no call
 * is using. */
TRIARCH_API triarch_status triarch_scratch_bytes(size_t* bytes);
TRIARCH_API triarch_status triarch_release_scratch(void);

/* Why this thread's latest failed call failed. Valid until its next failure. */
TRIARCH_API const char* triarch_last_error(void);
TRIARCH_API const char* triarch_version(void);

#ifdef __cplusplus
}
#endif

#endif
