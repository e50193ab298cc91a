#pragma once

#include <memory>

#include "train/cluster.h"

// Open MPI is opened on first use, so a single process pays nothing for it, and runs where it is absent.
namespace sonant {

class MpiCluster : public Cluster {
 public:
  // Waits for the others, and ends this process's part.
  virtual void leave() = 0;

  // Hands `failure` to the first process and waits to be ended by it. It returns if that one does not answer.
  virtual void send_to_first(const Error& failure) = 0;

  // Ends every process.
  virtual void abort(ExitStatus status) = 0;
};

// These throw an Error that says what is missing, and how to get it.
std::unique_ptr<MpiCluster> start_mpi();
std::string mpi_version();

}  // namespace sonant
