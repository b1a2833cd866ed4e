// Capturing streams' work and replaying it.

#include <fmt/os.h>

#include <utility>

#include "entry.h"

using namespace belay;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode) {
  return status_of(__func__, [&] {
    const auto found = Handles<Stream>::get(stream);
    if (found->recording()) throw StatusError(Status::Capturing, "the stream is already being captured");
    const auto recording = std::make_shared<Recording>();
    recording->handle = Handles<Recording>::add(recording);
    found->set_recording(recording);
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  return status_of(__func__, [&] {
    const auto recording = find_stream(stream)->recording();
    if (status != nullptr)
      *status = recording ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (modelRI != nullptr) *modelRI = recording ? recording->handle : nullptr;
  });
}

// Every mode behaves as the relaxed one, which forbids nothing.
aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  thread_local aclmdlRICaptureMode current = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  return answer(__func__, mode, [&] { return std::exchange(current, *mode); });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return answer(__func__, modelRI, [&] {
    const auto recording = find_stream(stream)->recording();
    if (!recording) throw StatusError(Status::NotCapturing, "the stream is not being captured");
    for (const auto& member : Handles<Stream>::all()) {
      if (member->recording() == recording) member->set_recording(nullptr);
    }
    return recording->handle;
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return status_of(__func__, [&] {
    const auto found = find_stream(stream);
    for (Task& task : Handles<Recording>::get(modelRI)->tasks()) found->submit(std::move(task));
  });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t) {
  return status_of(__func__, [&] {
    const size_t tasks = Handles<Recording>::get(modelRI)->tasks().size();
    fmt::output_file(non_null(path, "path")).print("{{\"version\": 1, \"tasks\": {}}}\n", tasks);
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return status_of(__func__, [&] { Handles<Recording>::remove(modelRI); });
}
