#include "command.h"
#include "deepxi/mix_split.h"

namespace sonant::apps {

Command mix_command() {
  struct Request {
    deepxi::MixRequest mix;
    std::optional<std::string> split;
  };
  const auto request = std::make_shared<Request>();
  deepxi::MixRequest& mix = request->mix;
  return {"mix",
          "Make a validation or test split from speech and noise",
          "sonant mix corpus/train_clean_speech corpus/train_noise --snr -5 0 5 10 --split test --out corpus",
          {{"SPEECH", &mix.speech, "A folder of clean speech", required},
           {"NOISE", &mix.noise, "A folder of noise", required},
           {"--snr", &mix.snrs, "In dB; each chosen speech file is mixed at every one", required},
           {"--split", &request->split, "Which to write", required, {name_of(Split::valid), name_of(Split::test)}},
           {"--out", &mix.root, "The corpus's folder, which gets the split's two folders", required},
           force_argument(mix.force),
           {"--share", &mix.share,
            "The fraction of the files to use and to exclude from training, rounded to whole speakers"},
           {.name = "--rate",
            .value = &mix.sample_rate,
            .help = "Of the files written, in Hz",
            .least = lowest_sample_rate},
           {"--seed", &mix.seed, "Decides the files and the stretches of noise"}},
          [=] {
            request->mix.split = split_named(*request->split);
            deepxi::mix_split(request->mix);
            return ExitStatus::done;
          },
          Group::tools};
}

}  // namespace sonant::apps
