#include <fmt/core.h>

#include "command.h"
#include "tacotron2/aligning.h"
#include "train/setup.h"

namespace sonant::apps {

Command align_command() {
  struct Request {
    fs::path model, out;
    std::vector<std::string> overrides;
    std::string device;
    bool force = false;
  };
  const auto request = std::make_shared<Request>();
  return {
      "align",
      "Write durations and teacher-forced mels, and list the worst-aligned items",
      "sonant align run data.root=corpus --out aligned",
      {model_argument(request->model),
       overrides_argument(request->overrides),
       {"--out", &request->out,
        "The directory for ID-durations.npy, ID-mel.npy and ID.wav; held-out items go in valid/ and test/", required},
       force_argument(request->force),
       device_argument(request->device)},
      [=] {
        const std::unique_ptr<Recipe> recipe = load_model(request->model, request->overrides, request->device);
        fmt::print("{}", tacotron2::align(*recipe, request->out, request->force));
        return ExitStatus::done;
      }};
}

}  // namespace sonant::apps
