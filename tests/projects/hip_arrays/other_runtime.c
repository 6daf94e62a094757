/* A second HIP runtime, such as a wheel brings. It has one stream, which holds one copy until the
 * runtime is asked to wait for that device. */
#include <stddef.h>

static int current;
static struct {
  int device;
  int (*copy)(void*, const void*, size_t, int);
  void* to;
  const void* from;
  size_t bytes;
} stream;

void* queue_copy(int device, void* copy, void* to, const void* from, size_t bytes) {
  stream.device = device, stream.copy = copy, stream.to = to, stream.from = from;
  stream.bytes = bytes;
  return &stream;
}

int hipGetDevice(int* device) {
  *device = current;
  return 0;
}

int hipSetDevice(int device) {
  current = device;
  return 0;
}

int hipDeviceSynchronize(void) {
  if (current != stream.device || !stream.bytes) return 0;
  const size_t bytes = stream.bytes;
  stream.bytes = 0;
  return stream.copy(stream.to, stream.from, bytes, 4);
}
