#include "command.h"
#include "core/threads.h"
#include "deepxi/enhance_files.h"
#include "deepxi/enhance_stream.h"
#include "gain_arguments.h"
#include "train/setup.h"

namespace sonant::apps {
namespace {

struct Request {
  fs::path model, out;
  std::vector<fs::path> inputs;
  GainArguments gain;
  std::vector<std::string> arrays;
  bool streams = false, force = false;
  Index rate = 0;
  std::string device;
};

void check(const Request& request) {
  if (request.gain.names.size() > 1) throw UsageError("enhance takes one --gain; `sonant evaluate` compares several");
  if (request.streams) {
    if (!request.inputs.empty() || !request.out.empty() || !request.arrays.empty())
      throw UsageError("--stream reads standard input and writes standard output; leave out INPUT, --out and --write");
  } else if (request.inputs.empty() || request.out.empty()) {
    throw UsageError(std::string(request.inputs.empty() ? "INPUT" : "--out") +
                     " is required, unless --stream is given; see `sonant enhance --help`");
  } else if (request.rate != 0) {
    throw UsageError("--rate is for --stream; leave it out, since a file has its own rate");
  }
}

ExitStatus enhance(const Request& request) {
  check(request);
  if (request.streams) stay_on_one_thread();  // a hop is too little work to share
  const std::unique_ptr<Recipe> recipe = load_model(request.model, {}, request.device);
  const deepxi::GainChoice gain = request.gain.choices()[0];
  if (request.streams) {
    deepxi::enhance_stream(*recipe, request.rate, gain);
  } else {
    deepxi::enhance_files(*recipe, request.inputs, request.out, gain, request.arrays, request.force);
  }
  return ExitStatus::done;
}

}  // namespace

Command enhance_command() {
  const auto request = std::make_shared<Request>();
  return {"enhance",
          "Remove noise from recordings, or from a live stream",
          "sonant enhance run meeting.flac interviews/ --out cleaned",
          {model_argument(request->model),
           {"INPUT", &request->inputs, "Audio files, or directories of them"},
           {"--out", &request->out, "The directory that gets <stem>.wav for each input, in the same subdirectories"},
           force_argument(request->force),
           request->gain.names_argument("The gain"),
           request->gain.limit_argument(),
           {.name = "--write",
            .value = &request->arrays,
            .help = "Also write <stem>.<name>.npy for each of these, separated by commas",
            .choices = deepxi::array_names},
           {"--stream", &request->streams,
            "Enhance mono 16-bit PCM, raw or WAV, from standard input to raw standard output"},
           {"--rate", &request->rate, "The stream's sample rate in Hz"},
           device_argument(request->device)},
          [=] { return enhance(*request); }};
}

}  // namespace sonant::apps
