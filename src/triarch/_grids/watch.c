/* `triarch grids record` preloads this library. It passes every call on, and writes a line to the
 * file in TRIARCH_GRIDS_LOG the first time that a kernel is launched with each size. It needs no
 * vendor's header, and must be built with optimisation: see dlsym below. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef uint32_t u32;

#define HIP_PARAMETERS                                                                  \
  void *f, u32 gx, u32 gy, u32 gz, u32 lx, u32 ly, u32 lz, size_t shared, void *stream, \
      void **parameters, void **extra
#define HIP_ARGUMENTS f, gx, gy, gz, lx, ly, lz, shared, stream, parameters, extra

/* old_ext and old_hcc are the C++ mangled names of ext and hcc, as ROCm 5 declared them. */
#define WATCHED(X)                                                                                   \
  X(ext, hipExtModuleLaunchKernel)                                                                   \
  X(old_ext,                                                                                         \
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j) \
  X(hcc, hipHccModuleLaunchKernel)                                                                   \
  X(old_hcc,                                                                                         \
    _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_)  \
  X(plain, hipModuleLaunchKernel)                                                                    \
  X(get_function, hipModuleGetFunction)                                                              \
  X(get_address, hipGetProcAddress)                                                                  \
  X(opencl, clEnqueueNDRangeKernel)

#define NUMBER(id, symbol) id,
#define NAME(id, symbol) #symbol,
enum { WATCHED(NUMBER) watched_count };
static const char* const symbols[] = {WATCHED(NAME)};
static void* _Atomic reals[watched_count];
static void* const stand_ins[watched_count];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *lines_written, *function_names; /* trees of <search.h> */

static void* (*libc_dlsym(void))(void*, const char*) {
  static void* _Atomic found;
  static const char* const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5", "GLIBC_2.3"};
  for (int i = 0; !found && i < 4; ++i) found = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
  return (void* (*)(void*, const char*))found;
}

static void* symbol_in(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? libc_dlsym()(handle, name) : NULL; /* the handle keeps the library loaded */
}

static void* symbol_beside(void* function, const char* name) {
  Dl_info info;
  return dladdr(function, &info) ? symbol_in(info.dli_fname, name) : NULL;
}

/* Returns the runtime's own function. It searches every loaded library, as the runtime may belong
 * to a plugin or a Python extension, where RTLD_NEXT does not look. */
static void* real(int which) {
  void* found = reals[which];
  if (found) return found;
  found = libc_dlsym()(RTLD_NEXT, symbols[which]);
  for (struct link_map* map = _r_debug.r_map; map && !found; map = map->l_next) {
    if (*map->l_name) found = symbol_in(map->l_name, symbols[which]);
    if (found == stand_ins[which]) found = NULL;
  }
  return reals[which] = found;
}

static int compare_text(const void* a, const void* b) {
  return strcmp(a, b);
}

/* Logs a line unless it was logged before, and takes ownership of it. Each line is a single write,
 * so processes can share the file, and a crash loses nothing. */
static void write_once(char* line) {
  const char* const path = getenv("TRIARCH_GRIDS_LOG");
  pthread_mutex_lock(&mutex);
  char** const kept = tsearch(line, &lines_written, compare_text);
  const int is_new = !kept || *kept == line;
  pthread_mutex_unlock(&mutex);
  if (!is_new) return free(line);
  const int file = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (file < 0 || write(file, line, strlen(line)) < 0) perror("Triarch: a launch is not recorded");
  if (file >= 0) close(file);
}

static void record(const char* runtime, const char* name, const size_t* global,
                   const size_t* local) {
  char* line;
  if (asprintf(&line, "%s %zu %zu %zu %zu %zu %zu %s\n", runtime, global[0], global[1], global[2],
               local[0], local[1], local[2], name && *name ? name : "?") > 0) {
    write_once(line);
  }
}

struct named {
  void* function;
  char* name;
};

static int compare_functions(const void* a, const void* b) {
  return memcmp(a, b, sizeof(void*));
}

static void record_hip(int which, void* f, u32 gx, u32 gy, u32 gz, u32 lx, u32 ly, u32 lz) {
  const size_t global[] = {gx, gy, gz}, local[] = {lx, ly, lz};
  static const char* (*_Atomic name_of)(void*);
  if (!name_of) name_of = symbol_beside(real(which), "hipKernelNameRef");
  const char* name = name_of && f ? name_of(f) : NULL;
  if (!name) {
    pthread_mutex_lock(&mutex);
    struct named** const known = tfind(&f, &function_names, compare_functions);
    name = known ? (*known)->name : NULL;
    pthread_mutex_unlock(&mutex);
  }
  record("hip", name, global, local);
}

#define HIP_UNKNOWN 999
#define CL_INVALID_OPERATION (-59)
#define PASS_ON(which, failure, ...) \
  return real(which) ? ((__typeof__(&watch_##which))real(which))(__VA_ARGS__) : failure

#define WATCH_GLOBAL(which)                                                      \
  static int watch_##which(HIP_PARAMETERS, void* start, void* stop, u32 flags) { \
    record_hip(which, f, gx, gy, gz, lx, ly, lz);                                \
    PASS_ON(which, HIP_UNKNOWN, HIP_ARGUMENTS, start, stop, flags);              \
  }
WATCH_GLOBAL(ext)
WATCH_GLOBAL(old_ext)

#define WATCH_GLOBAL_WITHOUT_FLAGS(which)                             \
  static int watch_##which(HIP_PARAMETERS, void* start, void* stop) { \
    record_hip(which, f, gx, gy, gz, lx, ly, lz);                     \
    PASS_ON(which, HIP_UNKNOWN, HIP_ARGUMENTS, start, stop);          \
  }
WATCH_GLOBAL_WITHOUT_FLAGS(hcc)
WATCH_GLOBAL_WITHOUT_FLAGS(old_hcc)

/* hipModuleLaunchKernel takes its grid in blocks, so the grid is always uniform. */
static int watch_plain(void* f, u32 gx, u32 gy, u32 gz, u32 lx, u32 ly, u32 lz, u32 shared,
                       void* stream, void** parameters, void** extra) {
  record_hip(plain, f, lx, ly, lz, lx, ly, lz);
  PASS_ON(plain, HIP_UNKNOWN, HIP_ARGUMENTS);
}

static int watch_get_function(void** function, void* module, const char* name) {
  __typeof__(&watch_get_function) const get = real(get_function);
  const int status = get ? get(function, module, name) : HIP_UNKNOWN;
  struct named* const entry = status ? NULL : malloc(sizeof *entry);
  if (!entry) return status;
  *entry = (struct named){*function, strdup(name)};
  pthread_mutex_lock(&mutex);
  struct named** const kept = tsearch(entry, &function_names, compare_functions);
  if (kept) *kept = entry; /* an unloaded module's handle may be given out again */
  pthread_mutex_unlock(&mutex);
  return status;
}

/* With no local size the runtime picks one, which suits a uniform kernel too. */
static int watch_opencl(void* queue, void* kernel, u32 dimensions, const size_t* offset,
                        const size_t* global, const size_t* local, u32 event_count,
                        const void* events, void* event) {
  enum { function_name = 0x1190 };
  static int (*_Atomic get_info)(void*, u32, size_t, void*, size_t*);
  if (!get_info) get_info = symbol_beside(real(opencl), "clGetKernelInfo");
  if (global && dimensions <= 3) {
    size_t all[] = {1, 1, 1}, group[] = {1, 1, 1}, length = 0;
    for (u32 d = 0; local && d < dimensions; ++d) all[d] = global[d], group[d] = local[d];
    if (get_info) get_info(kernel, function_name, 0, NULL, &length);
    char* const name = calloc(length + 1, 1);
    if (name && length) get_info(kernel, function_name, length, name, NULL);
    record("opencl", name, all, group);
    free(name);
  }
  PASS_ON(opencl, CL_INVALID_OPERATION, queue, kernel, dimensions, offset, global, local,
          event_count, events, event);
}

static int number_of(const char* name) {
  int which = 0;
  while (which < watched_count && strcmp(name, symbols[which])) ++which;
  return which;
}

/* Returns the address for a program that has looked up a watched function: the wrapper, or `found`
 * itself if that belongs to a second copy of the runtime, which is logged as unwatched. */
static void* in_place_of(int which, void* found) {
  if (!found || found == stand_ins[which]) return found;
  void* unset = NULL;
  if (__atomic_compare_exchange_n((void**)&reals[which], &unset, found, 0, __ATOMIC_SEQ_CST,
                                  __ATOMIC_SEQ_CST) ||
      unset == found) {
    return stand_ins[which];
  }
  char* line;
  if (asprintf(&line, "unwatched %s\n", symbols[which]) > 0) write_once(line);
  return found;
}

static int watch_get_address(const char* name, void** function, int version, uint64_t flags,
                             void* result) {
  __typeof__(&watch_get_address) const get = real(get_address);
  const int status = get ? get(name, function, version, flags, result) : HIP_UNKNOWN;
  if (!status && number_of(name) < watched_count) {
    *function = in_place_of(number_of(name), *function);
  }
  return status;
}

/* ctypes, hip-python and many plugins find their functions with dlsym. glibc identifies the caller
 * by the return address, so the lookup of any function that is not watched must be a tail call. */
void* dlsym(void* handle, const char* name) {
  const int which = number_of(name);
  if (which == watched_count || handle == RTLD_NEXT) return libc_dlsym()(handle, name);
  void* const found = libc_dlsym()(handle, name);
  if (found == stand_ins[which]) return real(which) ? found : NULL;
  return in_place_of(which, found);
}

#define ADDRESS(id, symbol) (void*)watch_##id,
#define EXPORT(id, symbol) \
  extern __typeof__(watch_##id) symbol __attribute__((alias("watch_" #id)));
static void* const stand_ins[watched_count] = {WATCHED(ADDRESS)};
WATCHED(EXPORT)
