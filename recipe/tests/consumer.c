#include <triarch/triarch.h>

int main(void) {
  int keys[] = {3, 1, 2}, values[] = {30, 10, 20};
  return triarch_sort_pairs(keys, TRIARCH_INT32, values, sizeof(int), 3, 0, NULL) ||
         values[0] != 10;
}
