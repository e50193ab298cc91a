#include "deepxi/recipe.h"

#include <fmt/core.h>

namespace sonant::deepxi {

std::vector<std::string> DeepXi::list_legacy_settings() const {
  return {"model.input=magnitude", "augment.band_limit_probability=0", "loss.error_floor=0",
          "loss.cross_entropy_weight=0", "data.crop_held_out=true"};
}

CorpusSummary DeepXi::read_corpus(CacheUse use, Findings& findings) {
  return corpus_.emplace(settings_, data, use).read_all(findings);
}

void DeepXi::read_split(std::optional<Split> split, Findings& findings) {
  split_ = corpus_.emplace(settings_, data, CacheUse::fill).read_split(split, findings);
}

CorpusSummary DeepXi::invent_corpus(const Workload& workload) {
  return corpus_.emplace(settings_, data, CacheUse::read_only).invent(train.batch_size, workload.frames);
}

std::vector<Phase> DeepXi::phases() const {
  return {{"", {{"loss"}}, [this](const StepInput& input) {
             return std::vector{model_->loss(MixtureTensors(input.tensors))};
           }}};
}

Validation DeepXi::validate() const { return deepxi::validate(*model_, corpus_->examples(Split::valid)); }

Evaluation DeepXi::evaluate_with(const EvaluationOptions& options) const {
  return deepxi::evaluate(*model_, corpus_->examples(split_), name_of(split_), options);
}

RecipeFamily family() {
  const auto workload = [](const std::string& name, Index batch, Index frames, const std::string& model) {
    return Workload{
        name,
        fmt::format(
            "{{recipe: deepxi, data.crop_seconds: 12, model: {{{}}}, train: {{batch_size: {}, learning_rate: 1e-4}}}}",
            model, batch),
        frames};
  };
  Workload augmented = workload("deepxi augmented", 3, 61, "blocks: 1, target: mask");
  augmented.settings.insert(1, "augment: {min_level: -6, max_noises: 2, impulse_responses: invented}, ");
  return {"deepxi",
          [] { return std::make_unique<DeepXi>(); },
          {workload("resnet-b8", 8, 750, ""), workload("resnet-b64", 64, 750, ""),
           workload("mhanet-b8", 8, 750, "network: mhanet, blocks: 5")},
          {workload("deepxi xi", 3, 61, "blocks: 3"), workload("deepxi mask", 3, 61, "blocks: 3, target: mask"),
           workload("deepxi mhanet", 3, 61, "network: mhanet, blocks: 1"),
           workload("deepxi reslstm", 3, 21, "network: reslstm, blocks: 1, width: 64, causal: false"), augmented}};
}

}  // namespace sonant::deepxi
