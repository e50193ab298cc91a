#include <memory>

#include "command.h"
#include "train/importing.h"

namespace sonant::apps {

Command import_command() {
  struct Request {
    fs::path config, weights, out;
    bool force = false;
  };
  const auto request = std::make_shared<Request>();
  return {"import",
          "Make a model from another toolkit's weights",
          "sonant import tacotron2_nvidia tacotron2_statedict.safetensors --out nvidia.safetensors",
          {config_argument(request->config),
           {"WEIGHTS", &request->weights, "The other toolkit's tensors, as a .safetensors file", required},
           {"--out", &request->out, "The model file to write, ending in .safetensors", required},
           force_argument(request->force)},
          [=] {
            import_model(read_config(request->config), request->weights, request->out, request->force);
            return ExitStatus::done;
          },
          Group::tools};
}

}  // namespace sonant::apps
