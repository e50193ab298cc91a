#include "support/checking.h"

#include <fmt/core.h>

#include "core/quoting.h"
#include "train/job.h"
#include "train/setup.h"

namespace sonant::apps {
namespace {

struct Request {
  fs::path config;
  std::vector<std::string> overrides;
  bool json = false;
};

ExitStatus check(const Request& request, CacheUse use) {
  Config config = read_config(request.config);
  config.apply_overrides(request.overrides);
  const std::optional<ModelFile> start = starting_model(config);
  const std::unique_ptr<Recipe> recipe = make_recipe(config, start ? &*start : nullptr, Reuse::fine_tuning);
  Findings findings;
  const CorpusSummary corpus = recipe->read_corpus(use, findings);
  // Building checks the last of the settings, and a wrong call prints no result.
  if (!findings.has_fatal()) build_for_training(*recipe);
  if (request.json) fmt::print("{}\n", findings.to_json());
  settle(findings, recipe->data.on_error);
  if (request.json) return ExitStatus::done;
  fmt::print("{}\n{}\n", escape_control_characters(corpus.description, "\n"), verdict_on(findings));
  if (use == CacheUse::fill)
    fmt::print("cached in {}\n", escape_control_characters(recipe->data.cache_folder().string()));
  return ExitStatus::done;
}

}  // namespace

Command checking_command(const std::string& name, const std::string& summary, CacheUse use) {
  const auto request = std::make_shared<Request>();
  return {name,
          summary,
          fmt::format("sonant {} deepxi_small data.root=corpus", name),
          {config_argument(request->config), overrides_argument(request->overrides), json_argument(request->json)},
          [=] { return run_once([&] { return check(*request, use); }); },
          Group::training};
}

}  // namespace sonant::apps
