/* Linked once, this sorts on whichever backend's module is installed when it runs. */
#include <triarch/triarch.h>

#include <stdio.h>

int main(void) {
  float energies[] = {2.5f, -1.0f, 7.0f};
  int32_t order[3];
  triarch_key_array key = {NULL, TRIARCH_FLOAT32, 1, NULL};
  triarch_backend backend;
  void *keys, *positions;
  if (triarch_malloc(&keys, sizeof energies, NULL) ||
      triarch_malloc(&positions, sizeof order, NULL) ||
      triarch_memcpy(keys, energies, sizeof energies, NULL) || triarch_backend_of(keys, &backend)) {
    return fprintf(stderr, "%s\n", triarch_last_error()), 1;
  }
  key.data = keys;
  if (triarch_argsort(positions, TRIARCH_INT32, 3, &key, 1, NULL) ||
      triarch_memcpy(order, positions, sizeof order, NULL) || triarch_free(keys, NULL) ||
      triarch_free(positions, NULL)) {
    return fprintf(stderr, "%s\n", triarch_last_error()), 1;
  }
  printf("highest first: %d %d %d, on %s\n", order[0], order[1], order[2],
         triarch_backend_name(backend));
  return 0;
}
