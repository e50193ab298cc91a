#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/types.h"

namespace sonant {

// The processes of a job. All of them make the same calls in the same order, on the main thread. In the first process,
// a call throws the Error that another process has failed with. As it stands, this class is a job of one.
class Cluster {
 public:
  virtual ~Cluster() = default;

  // Over the processes, in place. Each gets the same bits.
  virtual void sum(std::span<float> /*values*/) {}
  virtual void sum(std::span<double> /*values*/) {}

  // Every process's bytes, by rank.
  virtual std::vector<std::string> gather(const std::string& own) { return {own}; }

  bool any(bool own);
  void wait_for_all() { any(true); }
  std::optional<double> from_first(std::optional<double> own);

  // The others sleep meanwhile, so the first process has all the cores that it may use.
  void in_first_alone(const std::function<void()>& work);

  // The lowest rank whose bytes differ from the first process's, if there is one.
  std::optional<Index> first_to_differ(const std::string& own);

  // "process 3 on node7"
  std::string name_of(Index process) const;

  bool is_first() const { return rank == 0; }
  bool is_alone() const { return size == 1; }

  Index rank = 0, size = 1;
  Index local_rank = 0, local_size = 1;  // among those on this machine
  std::vector<std::string> hosts{""};    // by rank
  int threads_when_alone = 0;            // or 0, if no more than usual
};

Cluster& lone_process();

}  // namespace sonant
