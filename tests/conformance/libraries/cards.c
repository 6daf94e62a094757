// Asks NVML about the emulator's cards, which have no files in sysfs.
#include <nvml.h>
#include <stdio.h>
int main(void) {
  unsigned count, clock;
  nvmlDevice_t last, named;
  char name[NVML_DEVICE_NAME_BUFFER_SIZE];
  if (nvmlInit() || nvmlDeviceGetCount(&count) || nvmlDeviceGetHandleByIndex(count - 1, &last) ||
      nvmlDeviceGetHandleByPciBusId("0000:31:00.0", &named) || named != last ||
      nvmlDeviceGetName(last, name, 64) || nvmlDeviceGetMaxClockInfo(last, NVML_CLOCK_SM, &clock))
    return 1;
  printf("%u %s %u ", count, name, clock);
  puts(nvmlErrorString(nvmlDeviceGetClockInfo(last, NVML_CLOCK_MEM, &clock)));
  return nvmlShutdown();
}
