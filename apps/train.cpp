#include <memory>

#include "command.h"
#include "train/job.h"
#include "train/runs.h"

namespace sonant::apps {

Command train_command() {
  const auto config = std::make_shared<fs::path>();
  const auto request = std::make_shared<TrainRequest>();
  return {"train",
          "Check the corpus, then train a model",
          "sonant train deepxi_small data.root=corpus --out run",
          {config_argument(*config),
           overrides_argument(request->overrides),
           {"--out", &request->out, "The run folder to make", required},
           {"--init-from", &request->init_from, "Start from this model's weights, sizes, features and statistics"},
           {"--resume", &request->resume, "Continue the run if it exists, so that a job can be requeued"},
           device_argument(request->device)},
          [=] {
            return run_together([&](Cluster& cluster) {
              request->config = read_config(*config);
              return train(*request, cluster);
            });
          },
          Group::training};
}

}  // namespace sonant::apps
