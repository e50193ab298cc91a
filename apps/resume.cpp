#include <memory>

#include "command.h"
#include "train/job.h"
#include "train/runs.h"

namespace sonant::apps {

Command resume_command() {
  const auto request = std::make_shared<ResumeRequest>();
  return {"resume",
          "Continue a run from its newest checkpoint",
          "sonant resume run train.max_steps=20000",
          {{"RUN", &request->source, "A run folder, or one checkpoint file", required},
           overrides_argument(request->overrides),
           {"--out", &request->out, "Continue in a new run folder; an older checkpoint needs one"},
           device_argument(request->device)},
          [=] { return run_together([&](Cluster& cluster) { return resume(*request, cluster); }); },
          Group::training};
}

}  // namespace sonant::apps
