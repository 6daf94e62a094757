// The part of <nvml.h> that HIP's runtime can answer: which cards there are, and their sizes and
// highest clocks. It sees only the visible cards. Queries of power, temperature and utilisation
// would need AMD SMI, and do not compile. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <stdio.h>

#define NVML_DEVICE_NAME_BUFFER_SIZE 64

typedef struct nvmlDevice_st* nvmlDevice_t;  // here a device's number plus one
typedef enum nvmlReturn_enum {
  NVML_SUCCESS = 0,
  NVML_ERROR_INVALID_ARGUMENT = 2,
  NVML_ERROR_NOT_SUPPORTED = 3,
  NVML_ERROR_NOT_FOUND = 6,
  NVML_ERROR_DRIVER_NOT_LOADED = 9
} nvmlReturn_t;
typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM
} nvmlClockType_t;

static inline const char* nvmlErrorString(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
  }
  return "Unknown Error";
}

static inline nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  int found = 0;
  if (hipGetDeviceCount(&found)) return NVML_ERROR_DRIVER_NOT_LOADED;
  return *count = found, NVML_SUCCESS;
}
static inline nvmlReturn_t nvmlInit(void) {
  unsigned count;
  return nvmlDeviceGetCount(&count);
}
static inline nvmlReturn_t nvmlShutdown(void) {
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  unsigned count;
  if (nvmlDeviceGetCount(&count) || index >= count) return NVML_ERROR_INVALID_ARGUMENT;
  return *device = (nvmlDevice_t)(size_t)(index + 1), NVML_SUCCESS;
}
static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* address,
                                                         nvmlDevice_t* device) {
  int index;
  if (hipDeviceGetByPCIBusId(&index, address)) return NVML_ERROR_NOT_FOUND;
  return nvmlDeviceGetHandleByIndex(index, device);
}

static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned size) {
  const hipError_t status = hipDeviceGetName(name, size, (int)(size_t)device - 1);
  return status ? NVML_ERROR_INVALID_ARGUMENT : NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                                     unsigned* megahertz) {
  struct cudaDeviceProp card;
  if (cudaGetDeviceProperties(&card, (int)(size_t)device - 1)) return NVML_ERROR_INVALID_ARGUMENT;
  *megahertz = (clock == NVML_CLOCK_MEM ? card.memoryClockRate : card.clockRate) / 1000;
  return NVML_SUCCESS;
}

// Reads the current clock from the starred line of the kernel driver's table, as in "1: 900Mhz *".
static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                                  unsigned* megahertz) {
  struct cudaDeviceProp card;
  if (cudaGetDeviceProperties(&card, (int)(size_t)device - 1)) return NVML_ERROR_INVALID_ARGUMENT;
  char text[96], mark = 0;
  snprintf(text, sizeof text, "/sys/bus/pci/devices/%04x:%02x:%02x.0/pp_dpm_%cclk",
           card.pciDomainID, card.pciBusID, card.pciDeviceID, clock == NVML_CLOCK_MEM ? 'm' : 's');
  FILE* const table = fopen(text, "r");
  if (!table) return NVML_ERROR_NOT_SUPPORTED;
  while (mark != '*' && fgets(text, sizeof text, table)) {
    sscanf(text, "%*[^:]: %u%*s %c", megahertz, &mark);
  }
  fclose(table);
  return mark == '*' ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}
