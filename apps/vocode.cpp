#include <memory>

#include "command.h"
#include "hifigan/vocoding.h"
#include "train/setup.h"

namespace sonant::apps {

Command vocode_command() {
  struct Request {
    fs::path model, out;
    std::vector<fs::path> inputs;
    std::string device;
    bool force = false;
  };
  const auto request = std::make_shared<Request>();
  return {"vocode",
          "Turn mel spectrograms into sound, or resynthesise recordings",
          "sonant vocode vocoder hello.npy --out sounds",
          {model_argument(request->model),
           {"INPUT", &request->inputs, "Mels as .npy files, audio files, or directories of either", required},
           {"--out", &request->out, "The directory that gets <stem>.wav for each input, in the same subdirectories",
            required},
           force_argument(request->force),
           device_argument(request->device)},
          [=] {
            hifigan::vocode_files(*load_model(request->model, {}, request->device), request->inputs, request->out,
                                  request->force);
            return ExitStatus::done;
          }};
}

}  // namespace sonant::apps
