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

/* Supplies a call's scratch memory, for the device and the stream that the call works in. On the
 * CPU and on SYCL `device` is -1, and on SYCL `stream` is always a queue. `allocate` returns null
 * if it has no memory. A call releases all its scratch memory before it returns, when its work may
 * still be queued. So, as with cudaFreeAsync, only later work in the same stream may reuse that
 * memory at once. */
typedef struct triarch_allocator {
  void* (*allocate)(size_t bytes, int32_t device, void* stream, void* user);
  void (*release)(void* memory, size_t bytes, int32_t device, void* stream, void* user);
  void* user;
} triarch_allocator;

/* A context says where a call runs. Initialise it with TRIARCH_CONTEXT_INIT. With a null context, a
 * call runs where its memory lives. */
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
  /* The next three types are valid only for sort keys. */
  TRIARCH_FLOAT16 = 11,  /* IEEE's binary16 */
  TRIARCH_BFLOAT16 = 15, /* the upper half of a float */
  TRIARCH_TIME64 = 12,   /* an int64_t whose least value, NumPy's NaT, sorts as NaN does */
  /* The complex types, each a real and an imaginary part, are valid only for sums. */
  TRIARCH_COMPLEX64 = 13,
  TRIARCH_COMPLEX128 = 14
};

#define TRIARCH_MAX_KEYS 4

typedef struct triarch_key {
  size_t offset; /* in bytes from the start of a record; need not be aligned */
  triarch_type type;
  int32_t descending;
  /* `range` is null, or a host pointer to two values of the key's type: the least and the greatest.
   * It is only a hint: a wrong range costs time and never changes the result. */
  const void* range;
} triarch_key;

/* Sorts records in place, stably, by 1 to TRIARCH_MAX_KEYS keys; the first is the most
 * significant. NaN sorts last in either direction, and -0 equals 0. */
TRIARCH_API triarch_status triarch_sort_records(void* records, size_t count, size_t record_size,
                                                const triarch_key* keys, size_t key_count,
                                                const triarch_context* context);

/* Sorts as triarch_sort_records does, but writes the sorted records to `out` and leaves `records`
 * unchanged. */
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

/* Works as triarch_argsort does, with a stride for each key. If strides is null, the keys are plain
 * arrays. */
TRIARCH_API triarch_status triarch_argsort_strided(void* order, triarch_type order_type,
                                                   size_t count, const triarch_key_array* keys,
                                                   const ptrdiff_t* strides, size_t key_count,
                                                   const triarch_context* context);

/* Works as triarch_sort_pairs does, with strides and in either direction. */
TRIARCH_API triarch_status triarch_sort_pairs_strided(void* keys, triarch_type key_type,
                                                      ptrdiff_t key_stride, void* values,
                                                      size_t value_size, ptrdiff_t value_stride,
                                                      size_t count, int32_t bits,
                                                      int32_t descending,
                                                      const triarch_context* context);

/* This flag skips the range check of the indices. An index out of range then corrupts memory. */
#define TRIARCH_UNCHECKED 1u

/* Computes out[index[i]][c] += values[i][c] for i < count and c < width, in no fixed order. out has
 * `rows` rows. type is an integer type, whose sums wrap around, or TRIARCH_FLOAT32, _FLOAT64,
 * _COMPLEX64 or _COMPLEX128. index_type is a 32- or 64-bit integer type. */
TRIARCH_API triarch_status triarch_scatter_add(void* out, size_t rows, const void* index,
                                               triarch_type index_type, const void* values,
                                               triarch_type type, size_t count, size_t width,
                                               uint32_t flags, const triarch_context* context);

/* Works as triarch_scatter_add does, with one number in place of all the values. `value` points to
 * that number in host memory, and is read before the call returns. */
TRIARCH_API triarch_status triarch_scatter_add_scalar(void* out, size_t rows, const void* index,
                                                      triarch_type index_type, const void* value,
                                                      triarch_type type, size_t count, size_t width,
                                                      uint32_t flags,
                                                      const triarch_context* context);

/* A plan performs triarch_scatter_add for an index array that is used many times, and its sums have
 * the same bits on every run. A plan lives on the same device or host as the index array, keeps no
 * pointer to that array, and may serve several threads at once. */
typedef struct triarch_scatter_plan triarch_scatter_plan;

TRIARCH_API triarch_status triarch_scatter_plan_create(triarch_scatter_plan** plan, size_t rows,
                                                       const void* index, triarch_type index_type,
                                                       size_t count,
                                                       const triarch_context* context);
/* Adds `values` to `out` by the plan's indices. rows and count must be those that the plan was made
 * for. type is a real or complex floating-point type: sums of integers are exact without a plan. */
TRIARCH_API triarch_status triarch_scatter_plan_add(const triarch_scatter_plan* plan, void* out,
                                                    size_t rows, const void* values,
                                                    triarch_type type, size_t count, size_t width,
                                                    const triarch_context* context);
TRIARCH_API void triarch_scatter_plan_destroy(triarch_scatter_plan* plan);

/* The arrays of LULESH's energy update, each with a value for each zone. An output may be the same
 * array as an input. */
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

/* Allocates memory, for programs that have no GPU code. If the context names no backend, the memory
 * comes from the first of cuda, hip and sycl whose module is installed and finds a device, or else
 * from the host. */
TRIARCH_API triarch_status triarch_malloc(void** pointer, size_t bytes,
                                          const triarch_context* context);
/* Allocates memory on the device that holds `other`, or on the host if no device holds it. */
TRIARCH_API triarch_status triarch_malloc_beside(void** pointer, size_t bytes, const void* other);
TRIARCH_API triarch_status triarch_free(void* pointer, const triarch_context* context);
/* Copies in any direction between the host and one backend. The ranges must not overlap. */
TRIARCH_API triarch_status triarch_memcpy(void* to, const void* from, size_t bytes,
                                          const triarch_context* context);

/* Waits for the context's stream or, if that is null, for the default stream of the context's
 * device. The context must name a backend. */
TRIARCH_API triarch_status triarch_synchronize(const triarch_context* context);

/* Sets *backend to the backend that a call without a context would use for this memory. */
TRIARCH_API triarch_status triarch_backend_of(const void* pointer, triarch_backend* backend);
/* Sets *device to the number of the CUDA or HIP device that holds this memory, or to -1 for any
 * other memory. */
TRIARCH_API triarch_status triarch_device_of(const void* pointer, int32_t* device);
/* Returns "auto", "cpu", "cuda", "hip", "sycl" or "unknown". */
TRIARCH_API const char* triarch_backend_name(triarch_backend backend);

/* Returns 1 for the CPU and for a backend whose module is beside the library, and 0 otherwise. */
TRIARCH_API int32_t triarch_backend_installed(triarch_backend backend);
/* Sets *count to the number of devices that an installed backend finds, which may be 0. The CPU
 * counts as one device. */
TRIARCH_API triarch_status triarch_device_count(triarch_backend backend, int32_t* count);
/* Writes a device's name, truncated to `size` bytes including the terminating 0. Devices are
 * numbered as in triarch_context. */
TRIARCH_API triarch_status triarch_device_name(triarch_backend backend, int32_t device, char* name,
                                               size_t size);

/* Without an allocator, the library keeps scratch memory for the next call. These two functions
 * count and free the scratch memory that no call is using. */
TRIARCH_API triarch_status triarch_scratch_bytes(size_t* bytes);
TRIARCH_API triarch_status triarch_release_scratch(void);

/* Returns the message of this thread's latest failed call, which is valid until the thread's next
 * failure. */
TRIARCH_API const char* triarch_last_error(void);
TRIARCH_API const char* triarch_version(void);

#ifdef __cplusplus
}
#endif

#endif
