#include "train/agreement.h"

#include <fmt/core.h>

#include <set>

#include "core/log.h"
#include "core/wording.h"
#include "train/cards.h"
#include "train/setup.h"

namespace sonant {
namespace {

constexpr const char* same_files = "every machine must see the same files, such as on a shared file system";

}  // namespace

void expect_start_of_first(Cluster& cluster, const Recipe& recipe, const ModelFile* checkpoint) {
  if (cluster.is_alone()) return;
  if (cluster.size > recipe.train.batch_size) {
    throw UsageError(fmt::format(
        "there are {} processes, but train.batch_size, which they share, is {}; raise it, or start fewer processes",
        cluster.size, recipe.train.batch_size));
  }
  const auto expect_same = [&](const std::string& what, const std::string& own) {
    const std::string firsts = cluster.gather(own)[0];
    if (own != firsts)
      throw UsageError(fmt::format("{} is {}, but in the first process {}; {}", what, own, firsts, same_files));
  };
  // A corpus may lie elsewhere on each machine, and is compared by what it holds.
  for (const Key& key : recipe.schema.keys())
    expect_same(key.name(), key.allowed_values() == "a path" ? "" : key.value());
  expect_same("the step to start from", std::to_string(checkpoint == nullptr ? 0 : checkpoint->step()));
}

Device announce_devices(Cluster& cluster, const std::string& request, Precision precision) {
  if (cluster.is_alone()) return announce_device(request, precision);
  const std::vector<std::string> visible = request == "cpu" ? std::vector<std::string>() : gpu::visible_cards();
  const Device device = announce_device(choose_own_card(cluster, request, visible), precision);
  if (const std::optional<Index> other = cluster.first_to_differ(device.is_cuda() ? "card" : "")) {
    throw UsageError(fmt::format("{} has {}, unlike the first; give every process a card, or use --device cpu",
                                 cluster.name_of(*other), device.is_cuda() ? "no card" : "a card"));
  }
  const Index machines = std::ssize(std::set(cluster.hosts.begin(), cluster.hosts.end()));
  log_info(fmt::format("{} processes on {}, each with such a device", cluster.size, counted(machines, "machine")));
  return device;
}

void expect_no_new_faults(const Findings& findings, OnError on_error) {
  if (findings.errors().empty() || (on_error == OnError::skip && !findings.has_fatal())) return;
  const Finding& fault = findings.errors().front();
  throw DataError(fmt::format("the data has {} that the first process did not meet, such as {}: {}; {}",
                              counted(std::ssize(findings.errors()), "error"), fault.file, fault.problem, same_files));
}

void expect_corpus_of_first(Cluster& cluster, const CorpusSummary& corpus) {
  if (cluster.is_alone()) return;
  const std::string firsts = cluster.gather(cluster.is_first() ? encode_identity(corpus.identity) : "")[0];
  const std::string changes = difference(decode_identity(firsts), corpus.identity);
  if (!changes.empty())
    throw DataError(fmt::format("the corpus is not the one that the first process sees: {}; {}", changes, same_files));
}

}  // namespace sonant
