#pragma once

#include "train/cluster.h"
#include "train/model_file.h"

// Before step 1: each process has read its own machine's files, and must have come to the same run as the first.
namespace sonant {

// The settings and the checkpoint. It also refuses a batch that is too small to share out.
void expect_start_of_first(Cluster& cluster, const Recipe& recipe, const ModelFile* checkpoint);

// Chooses this process's device, and says what the job runs on.
Device announce_devices(Cluster& cluster, const std::string& request, Precision precision);

// For the findings of a later process, which are not shown: throws the first that stops the command.
void expect_no_new_faults(const Findings& findings, OnError on_error);

void expect_corpus_of_first(Cluster& cluster, const CorpusSummary& corpus);

}  // namespace sonant
