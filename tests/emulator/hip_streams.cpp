// HIP's streams, events and captured graphs.
#include "runtime.hpp"

#include <chrono>
#include <memory>
#include <set>
#include <utility>
#include <vector>

using namespace emulator;
using Clock = std::chrono::steady_clock;

struct ihipGraph : std::vector<Work> {};
struct hipGraphExec : std::vector<Work> {};

struct ihipStream_t {
  int device;
  unsigned flags;
  hipGraph_t capture = nullptr;
};

struct ihipEvent_t {
  bool pending = false;
  Clock::time_point reached;
};

namespace emulator {
namespace {

auto& queue = *new std::vector<Work>;
auto& streams = *new std::set<hipStream_t>;

// Null for the default streams.
hipStream_t checked(hipStream_t stream) {
  if (!stream || stream == hipStreamLegacy || stream == hipStreamPerThread) return nullptr;
  require(streams.contains(stream), hipErrorContextIsDestroyed);
  return stream;
}

// Says "not yet" once, so that a loop around it ends.
void query(bool pending) {
  drain();
  require(!pending, hipErrorNotReady);
}

}  // namespace

int device_of(hipStream_t stream) {
  return checked(stream) ? stream->device : current_device;
}

bool is_capturing(hipStream_t stream) {
  return checked(stream) && stream->capture;
}

void enqueue(hipStream_t stream, Work work) {
  (is_capturing(stream) ? *stream->capture : queue).push_back(std::move(work));
}

void drain() {
  for (const Work& work : std::exchange(queue, {})) work();
}

}  // namespace emulator

hipError_t hipDeviceSynchronize() {
  return api(drain);
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return api([&] { streams.insert(*stream = new ihipStream_t{current_device, flags}); });
}

hipError_t hipStreamCreate(hipStream_t* stream) {
  return hipStreamCreateWithFlags(stream, 0);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return api([&] { streams.erase(checked(stream)), delete stream; });
}

int hipGetStreamDeviceId(hipStream_t stream) {
  const std::lock_guard lock(mutex);
  return streams.contains(stream) ? stream->device : current_device;
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device) {
  return api([&] { *device = device_of(stream); });
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return api([&] { *flags = checked(stream) ? stream->flags : 0; });
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* argument) {
  return api([&] { enqueue(stream, [=] { function(argument); }); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return api([&] { require(!is_capturing(stream), hipErrorStreamCaptureUnsupported), drain(); });
}

hipError_t hipStreamQuery(hipStream_t stream) {
  return api([&] { checked(stream), query(!queue.empty()); });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t, unsigned) {
  return api([&] { checked(stream); });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) {
  return api([&] { *event = new ihipEvent_t; });
}

hipError_t hipEventCreate(hipEvent_t* event) {
  return hipEventCreateWithFlags(event, 0);
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return api([&] { enqueue(nullptr, [event] { delete event; }); });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return api([&] {
    enqueue(stream, [event] { *event = {false, Clock::now()}; });
    event->pending = true;
  });
}

hipError_t hipEventQuery(hipEvent_t event) {
  return api([&] { query(event->pending); });
}

hipError_t hipEventSynchronize(hipEvent_t) {
  return api(drain);
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  return api([&] {
    require(!start->pending && !end->pending, hipErrorNotReady);
    *milliseconds = std::chrono::duration<float, std::milli>(end->reached - start->reached).count();
  });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
  return api([&] { require(checked(stream)), stream->capture = new ihipGraph; });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  return api([&] { require(is_capturing(stream)), *graph = std::exchange(stream->capture, {}); });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return api([&] {
    *status = is_capturing(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
  });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* to, hipGraph_t graph, unsigned long long) {
  return api([&] { *to = new hipGraphExec{*graph}; });
}

hipError_t hipGraphInstantiate(hipGraphExec_t* to, hipGraph_t graph, hipGraphNode_t*, char*,
                               size_t) {
  return hipGraphInstantiateWithFlags(to, graph, 0);
}

hipError_t hipGraphExecUpdate(hipGraphExec_t ready, hipGraph_t graph, hipGraphNode_t*,
                              hipGraphExecUpdateResult* result) {
  return api([&] {
    const bool is_alike = ready->size() == graph->size();
    *result = is_alike ? hipGraphExecUpdateSuccess : hipGraphExecUpdateErrorTopologyChanged;
    require(is_alike, hipErrorGraphExecUpdateFailure);
    *ready = {*graph};
  });
}

hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
  return api([&] {
    for (const Work& work : *graph) enqueue(stream, work);
  });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t graph) {
  return api([&] { delete graph; });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return api([&] { delete graph; });
}
