// NVTX's marks and ranges. They reach ROCTx if the process has that library, as it has under
// `rocprofv3 --marker-trace`, and otherwise do nothing. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

struct ihipStream_t;
struct ihipEvent_t;

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)  // what a push or a pop returns with no profiler

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

// Of these attributes ROCTx shows only the message, and only if it has narrow characters.
typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

// ROCTx's functions are declared under other names, so that a source may include <roctx.h> too.
#define TRIARCH_DETAIL_ROCTX(name) __asm__(#name) __attribute__((weak, visibility("default")))
void triarch_hip_mark(const char*) TRIARCH_DETAIL_ROCTX(roctxMarkA);
int triarch_hip_push(const char*) TRIARCH_DETAIL_ROCTX(roctxRangePushA);
int triarch_hip_pop(void) TRIARCH_DETAIL_ROCTX(roctxRangePop);
uint64_t triarch_hip_start(const char*) TRIARCH_DETAIL_ROCTX(roctxRangeStartA);
void triarch_hip_stop(uint64_t) TRIARCH_DETAIL_ROCTX(roctxRangeStop);
#undef TRIARCH_DETAIL_ROCTX

static inline void nvtxMarkA(const char* text) {
  if (triarch_hip_mark) triarch_hip_mark(text);
}
static inline int nvtxRangePushA(const char* text) {
  return triarch_hip_push ? triarch_hip_push(text) : NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxRangePop(void) {
  return triarch_hip_pop ? triarch_hip_pop() : NVTX_NO_PUSH_POP_TRACKING;
}
static inline nvtxRangeId_t nvtxRangeStartA(const char* text) {
  return triarch_hip_start ? triarch_hip_start(text) : 0;
}
static inline void nvtxRangeEnd(nvtxRangeId_t range) {
  if (triarch_hip_stop) triarch_hip_stop(range);
}

// Returns a copy of the string that lasts as long as the process, or null if there is no profiler.
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                           const char* text) {
  return (nvtxStringHandle_t)(triarch_hip_push ? __builtin_strdup(text) : NULL);
}

static inline const char* triarch_detail_message_of(const nvtxEventAttributes_t* event) {
  const int type = event->messageType;
  const int is_narrow = type == NVTX_MESSAGE_TYPE_ASCII || type == NVTX_MESSAGE_TYPE_REGISTERED;
  return is_narrow && event->message.ascii ? event->message.ascii : "";
}
#define TRIARCH_DETAIL_WITH_ATTRIBUTES(Result, verb, give)                        \
  static inline Result nvtx##verb##Ex(const nvtxEventAttributes_t* event) {       \
    give nvtx##verb##A(triarch_detail_message_of(event));                         \
  }                                                                               \
  static inline Result nvtxDomain##verb##Ex(nvtxDomainHandle_t domain,            \
                                            const nvtxEventAttributes_t* event) { \
    give nvtx##verb##Ex(event);                                                   \
  }
TRIARCH_DETAIL_WITH_ATTRIBUTES(void, Mark, )
TRIARCH_DETAIL_WITH_ATTRIBUTES(int, RangePush, return)
TRIARCH_DETAIL_WITH_ATTRIBUTES(nvtxRangeId_t, RangeStart, return)
#undef TRIARCH_DETAIL_WITH_ATTRIBUTES

static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return nvtxRangePop();
}
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {
  nvtxRangeEnd(range);
}

// These functions do nothing, because ROCTx has no domains, categories or such names.
static inline nvtxDomainHandle_t nvtxDomainCreateA(const char* name) {
  return NULL;
}
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static inline void nvtxInitialize(const void* reserved) {}
static inline void nvtxNameCategoryA(uint32_t category, const char* name) {}
static inline void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
static inline void nvtxNameCudaDeviceA(int device, const char* name) {}
static inline void nvtxNameCudaStreamA(struct ihipStream_t* stream, const char* name) {}
static inline void nvtxNameCudaEventA(struct ihipEvent_t* event, const char* name) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
