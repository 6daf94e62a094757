/* Sorts memory from triarch_malloc, and prints where that was. */
#include <triarch/triarch.h>

#include <stdio.h>

int main(void) {
  double values[] = {2.5, -1.0, 7.0};
  const triarch_key key = {0, TRIARCH_FLOAT64, 1, NULL};
  const triarch_context context = TRIARCH_CONTEXT_INIT;
  triarch_backend backend;
  void* memory;
  if (triarch_malloc(&memory, sizeof values, &context) || triarch_backend_of(memory, &backend) ||
      triarch_memcpy(memory, values, sizeof values, NULL) ||
      triarch_sort_records(memory, 3, sizeof(double), &key, 1, NULL) ||
      triarch_memcpy(values, memory, sizeof values, NULL) || triarch_free(memory, NULL)) {
    puts(triarch_last_error());
    return 1;
  }
  printf("%g %g %g on %s\n", values[0], values[1], values[2], triarch_backend_name(backend));
  return 0;
}
