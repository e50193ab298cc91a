#include <fmt/core.h>

#include "command.h"
#include "io/table_cells.h"
#include "train/job.h"
#include "train/setup.h"
#include "transducer/transcribe_files.h"

namespace sonant::apps {
namespace {

struct Request {
  fs::path model;
  std::vector<fs::path> inputs;
  std::optional<std::string> beam, length_penalty, piece_seconds;
  std::string device;
};

ExitStatus transcribe(const Request& request) {
  std::vector<std::string> overrides;
  if (request.beam) overrides.push_back("search.beam=" + *request.beam);
  if (request.length_penalty) overrides.push_back("search.length_penalty=" + *request.length_penalty);
  if (request.piece_seconds) overrides.push_back("search.piece_seconds=" + *request.piece_seconds);
  transducer::transcribe_files(*load_model(request.model, overrides, request.device), request.inputs,
                               [](const std::string& name, const std::string& text) {
                                 fmt::print("{}\t{}\n", format_tsv_text(name), format_tsv_text(text));
                                 if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
                               });
  return ExitStatus::done;
}

}  // namespace

Command transcribe_command() {
  const auto request = std::make_shared<Request>();
  return {"transcribe",
          "Write down the speech of recordings, to standard output",
          "sonant transcribe run meeting.flac interviews/ > transcripts.tsv",
          {model_argument(request->model),
           {"INPUT", &request->inputs, "Audio files, or folders of them", required},
           {"--beam", &request->beam, "Hypotheses to keep; 1 is greedy search. By default the model's search.beam"},
           {"--length-penalty", &request->length_penalty, "In place of the model's search.length_penalty"},
           {"--piece-seconds", &request->piece_seconds, "In place of the model's search.piece_seconds"},
           device_argument(request->device)},
          [=] { return run_once([&] { return transcribe(*request); }); }};
}

}  // namespace sonant::apps
