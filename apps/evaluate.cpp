#include <fmt/format.h>

#include "command.h"
#include "data/output_guard.h"
#include "deepxi/recipe.h"
#include "gain_arguments.h"
#include "train/job.h"
#include "train/model_evaluation.h"
#include "train/run_folder.h"
#include "train/setup.h"

namespace sonant::apps {
namespace {

struct Request {
  fs::path model, out;
  GainArguments gain;
  std::vector<std::string> overrides;
  std::optional<std::string> split;
  std::string device;
  bool json = false, force = false, includes_trained = false;
};

std::vector<fs::path> list_corpus_directories(const deepxi::DeepXi& enhancer) {
  const deepxi::Layout layout(enhancer.model().settings(), enhancer.data.root);
  std::vector<fs::path> directories;
  for (const deepxi::Place* place : {&layout.speech, &layout.noise, &layout.noisy, &layout.valid_speech,
                                     &layout.valid_noise, &layout.test_speech, &layout.test_noisy, &layout.responses}) {
    if (place->is_expected) directories.push_back(place->path);
  }
  return directories;
}

// Everything besides the model that the report depends on. `resume` may change the omitted keys between two reports.
std::string describe_options(const Request& request, const Recipe& recipe) {
  std::string settings;
  for (const Key& key : recipe.schema.keys()) {
    if (!key.name().starts_with("train.") && key.name() != "data.cache") settings += key.value() + '\n';
  }
  return fmt::format("{}|{}|{}|{}|{}", settings, request.split.value_or(""), fmt::join(request.gain.names, ","),
                     request.gain.attenuation_limit.value_or(-1), request.includes_trained);
}

ExitStatus evaluate(const Request& request) {
  const ModelFile model(model_path(request.model));
  const std::unique_ptr<Recipe> recipe = load_model(request.model, model, request.overrides, request.device);
  const auto* enhancer = dynamic_cast<const deepxi::DeepXi*>(recipe.get());
  if (enhancer == nullptr && (!request.out.empty() || !request.gain.names.empty() || request.gain.attenuation_limit)) {
    throw UsageError(fmt::format(
        "--out, --gain and --attenuation-limit are for deepxi models, and this is a {} model; leave them out",
        recipe->name));
  }
  std::optional<OutputGuard> guard;
  if (!request.out.empty()) {
    guard.emplace("evaluate", list_corpus_directories(*enhancer), request.force);
    guard->add_directory(request.out, {.path = model.path(), .options = describe_options(request, *recipe)});
  }
  const Evaluation evaluation =
      evaluate_model(*recipe, model, {request.split.transform(split_named), request.includes_trained}, [&] {
        if (guard) {
          guard->remove_previous_outputs();
          write_file(request.out / ".sonant-report", "");  // Searches for audio skip a directory that has this file.
        }
        return enhancer != nullptr ? enhancer->evaluate_with({request.gain.choices(), request.out})
                                   : recipe->evaluate();
      });
  fmt::print("{}", request.json ? evaluation.to_json() + "\n" : evaluation.to_text());
  return ExitStatus::done;
}

}  // namespace

Command evaluate_command() {
  const auto request = std::make_shared<Request>();
  return {"evaluate",
          "Score a model on the test or validation split",
          "sonant evaluate run data.root=corpus --split valid",
          {model_argument(request->model),
           overrides_argument(request->overrides),
           {.name = "--split",
            .value = &request->split,
            .help = "By default test, if there is one",
            .choices = {name_of(Split::valid), name_of(Split::test)}},
           request->gain.names_argument("Gains to compare, separated by commas"),
           request->gain.limit_argument(),
           {"--out", &request->out, "A directory for an enhancer's CSV tables, spectrograms and audio"},
           force_argument(request->force),
           {"--include-trained", &request->includes_trained, "Also score the items that the model was trained on"},
           device_argument(request->device),
           json_argument(request->json)},
          [=] { return run_once([&] { return evaluate(*request); }); }};
}

}  // namespace sonant::apps
