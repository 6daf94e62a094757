#include <stdio.h>

int first_numbers(unsigned* numbers, size_t count);

int main(void) {
  unsigned numbers[5];
  if (first_numbers(numbers, 5)) return 1;
  for (int n = 0; n < 5; ++n) printf("%u\n", numbers[n]);
}
