#include <fmt/core.h>

#include <memory>

#include "command.h"
#include "deepxi/score_files.h"

namespace sonant::apps {

Command score_command() {
  struct Request {
    fs::path clean, processed;
    bool keeps_delay = false, json = false;
  };
  const auto request = std::make_shared<Request>();
  return {"score",
          "Measure STOI, ESTOI, SI-SDR and segmental SNR against clean speech",
          "sonant score corpus/test_clean_speech cleaned",
          {{"CLEAN", &request->clean, "The reference: a file or a directory", required},
           {"PROCESSED", &request->processed,
            "What to score: a file, or a directory of <clean> or <clean>_<anything> files", required},
           {"--keep-delay", &request->keeps_delay, "Score the files as they are, without removing a delay"},
           json_argument(request->json)},
          [=] {
            const Evaluation scores = deepxi::score_files(request->clean, request->processed, !request->keeps_delay);
            fmt::print("{}", request->json ? scores.to_json() + "\n" : scores.to_text());
            return ExitStatus::done;
          },
          Group::tools};
}

}  // namespace sonant::apps
