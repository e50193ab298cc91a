#include <cstdio>

#include "command.h"
#include "tagger/tag_file.h"
#include "train/setup.h"

namespace sonant::apps {

Command tag_command() {
  struct Request : tagger::TagRequest {
    fs::path model;
    std::string device;
  };
  const auto request = std::make_shared<Request>();
  return {"tag",
          "Label the words of a file, to standard output",
          "sonant tag run text.conllu > tagged.conllu",
          {model_argument(request->model),
           {"FILE", &request->file, "CoNLL-U, columns or lines of text; - or nothing for standard input"},
           {.name = "--format",
            .value = &request->format,
            .help = "By default, what the file looks like",
            .choices = {"conllu", "columns", "text"}},
           {"--confidence", &request->confidence, "Add the probability of each label"},
           device_argument(request->device)},
          [=] {
            tagger::tag_file(*load_model(request->model, {}, request->device), *request, [](std::string_view text) {
              if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size())
                throw Error("cannot write to standard output");
            });
            return ExitStatus::done;
          }};
}

}  // namespace sonant::apps
