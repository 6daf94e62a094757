/* Passes each structure and constant of the released header. */
#include <triarch/triarch.h>

#include <stdio.h>
#include <string.h>

#define EXPECT(condition) \
  if (!(condition)) return printf("line %d: %s\n", __LINE__, triarch_last_error()), 1

int main(void) {
  triarch_context cpu = TRIARCH_CONTEXT_INIT;
  cpu.backend = TRIARCH_BACKEND_CPU;
  EXPECT(!strcmp(triarch_backend_name(TRIARCH_BACKEND_HIP), "hip") && *triarch_version());

  float records[] = {1, 7, 3, 8, 2, 9};
  const triarch_key key = {0, TRIARCH_FLOAT32, 1, NULL};
  EXPECT(!triarch_sort_records(records, 3, 8, &key, 1, &cpu) && records[1] == 8);
  EXPECT(triarch_sort_records(records, 3, 8, &key, 0, &cpu) == TRIARCH_ERROR_INVALID_ARGUMENT);

  int32_t cells[] = {2, 0, 1}, order[3];
  const triarch_key_array keys = {cells, TRIARCH_INT32, 0, NULL};
  EXPECT(!triarch_argsort(order, TRIARCH_INT32, 3, &keys, 1, NULL) && order[0] == 1);

  double values[] = {10, 20, 30}, sums[3] = {0};
  EXPECT(!triarch_scatter_add(sums, 3, cells, TRIARCH_INT32, values, TRIARCH_FLOAT64, 3, 1,
                              TRIARCH_UNCHECKED, NULL));
  triarch_scatter_plan* plan;
  EXPECT(triarch_scatter_plan_create(&plan, 2, cells, TRIARCH_INT32, 3, NULL) ==
         TRIARCH_ERROR_INDEX_OUT_OF_RANGE);
  EXPECT(!triarch_scatter_plan_create(&plan, 3, cells, TRIARCH_INT32, 3, NULL));
  EXPECT(!triarch_scatter_plan_add(plan, sums, 3, values, TRIARCH_FLOAT64, 3, 1, NULL));
  triarch_scatter_plan_destroy(plan);
  EXPECT(sums[0] == 40 && sums[2] == 20);
  EXPECT(!triarch_sort_pairs(cells, TRIARCH_INT32, values, 8, 3, 0, NULL) && values[0] == 20);

  double e, q;
  const double old = 2, work = 3, z = 0;
  const triarch_energy_arrays arrays = {&e, &q, &old, &z, &z, &z, &work, &z,
                                        &z, &z, &z,   &z, &z, &z, &z};
  const triarch_energy_constants constants = {1, 0, 0, 0};
  EXPECT(!triarch_lulesh_energy(&arrays, 1, &constants, NULL) && e == 5);

  void* memory;
  size_t scratch;
  triarch_backend owner;
  EXPECT(!triarch_malloc(&memory, 8, &cpu) && !triarch_memcpy(memory, &e, 8, NULL));
  EXPECT(!triarch_backend_of(memory, &owner) && owner == TRIARCH_BACKEND_CPU);
  EXPECT(!triarch_synchronize(&cpu) && !triarch_free(memory, NULL));
  EXPECT(!triarch_release_scratch() && !triarch_scratch_bytes(&scratch) && scratch == 0);
  return 0;
}
