#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "io/config.h"
#include "train/cluster.h"

// Starting and continuing runs: all that happens before the trainer's first step.
namespace sonant {

struct TrainRequest {
  Config config;
  std::vector<std::string> overrides;
  fs::path out;
  fs::path init_from;
  bool resume = false;  // continue the run in `out`, if there is one
  std::string device = "auto";
};

struct ResumeRequest {
  fs::path source;  // a run folder or a checkpoint
  std::vector<std::string> overrides;
  fs::path out;  // for a new run that branches from the source
  std::string device = "auto";
};

ExitStatus train(const TrainRequest& request, Cluster& cluster);
ExitStatus resume(const ResumeRequest& request, Cluster& cluster);

}  // namespace sonant
