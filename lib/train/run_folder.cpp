#include "train/run_folder.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/log.h"
#include "core/quoting.h"
#include "data/output_lock.h"
#include "train/legacy_settings.h"

namespace sonant {
namespace {

std::string step_name(Index step) { return fmt::format("step-{:08}", step); }

std::vector<Index> steps_in(const fs::path& folder, const std::string& extension) {
  std::vector<Index> steps;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    const Index step = std::strtoll(name.c_str() + name.find('-') + 1, nullptr, 10);
    if (name == step_name(step) + extension) steps.push_back(step);
  }
  std::ranges::sort(steps);
  return steps;
}

}  // namespace

fs::path RunFolder::samples(Index step) const { return samples() / step_name(step); }
fs::path RunFolder::checkpoint(Index step) const { return checkpoints() / (step_name(step) + ".safetensors"); }
std::vector<Index> RunFolder::checkpoint_steps() const { return steps_in(checkpoints(), ".safetensors"); }

bool RunFolder::holds_run() const { return fs::exists(config()) && fs::is_directory(checkpoints()); }

Config RunFolder::read_settings() const { return add_legacy_settings(Config::from_file(config())); }

void RunFolder::lend_cache(Config& settings) const {
  if (!holds_run()) return;
  const Config own = Config::from_file(config());
  const ConfigEntry* cache = own.find("data.cache");
  std::error_code unreadable;
  if (cache != nullptr && fs::is_directory(cache->path(), unreadable)) settings.set(*cache);
}

void RunFolder::expect_free() const {
  // A path such as new/../run reaches an existing directory only after lock() has created its missing components.
  if (const fs::path resolved = resolve_path(root_); !fs::exists(root_) && fs::exists(resolved))
    return RunFolder(resolved).expect_free();
  if (holds_run()) {
    throw UsageError(fmt::format("{} already holds a run; continue it with `sonant resume {}`, or give another --out",
                                 get_display_path().string(), quote_path(get_display_path())));
  }
  if (fs::exists(root_) && !fs::is_directory(root_))
    throw UsageError(fmt::format("{} is a file; --out needs a folder", root_.string()));
  // A start that was killed before it wrote its settings leaves only empty folders.
  for (const fs::path& path : {config(), log(), metrics(), model(), tensorboard(), plots(), samples(), checkpoints()}) {
    if (fs::exists(path) && !(fs::is_directory(path) && fs::is_empty(path))) {
      throw UsageError(fmt::format("a new run would overwrite {}; give another --out", path.string()));
    }
  }
}

FileLock RunFolder::lock() const {
  for (const fs::path& folder : {checkpoints(), plots(), samples(), tensorboard()}) make_folders(folder);
  std::optional<FileLock> held = FileLock::try_lock(root_ / ".lock");
  if (held) return std::move(*held);
  throw UsageError(
      fmt::format("another process is training in {}; once it has stopped, continue with `sonant resume {}`",
                  root_.string(), quote_path(root_)));
}

RunFolder RunFolder::pin() const {
  const auto directory = std::make_shared<const FileDescriptor>(root_, O_RDONLY | O_DIRECTORY, "read");
  RunFolder pinned(fmt::format("/proc/self/fd/{}", directory->get()));
  pinned.unpinned_root_ = root_;
  pinned.directory_ = directory;
  return pinned;
}

fs::path RunFolder::get_display_path() const {
  if (!directory_) return root_;
  std::error_code missing;
  return fs::equivalent(unpinned_root_, root_, missing) ? unpinned_root_ : fs::read_symlink(root_);
}

std::string RunFolder::replace_pinned_paths(std::string message) const {
  if (!directory_) return message;
  const std::string replacement = (get_display_path() / "").parent_path();
  for (std::size_t index = 0; (index = message.find(root_.native(), index)) != std::string::npos;
       index += replacement.size()) {
    message.replace(index, root_.native().size(), replacement);
  }
  return message;
}

fs::path RunFolder::find_model_backup_path() const {
  for (Index number = 1;; ++number) {
    fs::path path = root_ / fmt::format("earlier-model-{}.safetensors", number);
    if (!fs::exists(path)) return path;
  }
}

std::optional<ModelFile> RunFolder::newest_checkpoint() const {
  const std::vector<Index> steps = checkpoint_steps();
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    try {
      return ModelFile(checkpoint(*step));
    } catch (const NewerFormat&) {
      throw;
    } catch (const DataError& damage) {
      // A live run has pruned it since the directory was listed, so there is a newer one.
      if (!fs::exists(fs::symlink_status(checkpoint(*step)))) return newest_checkpoint();
      log_warning(damage.what());
      if (step + 1 != steps.rend())
        log_warning(fmt::format("falling back to the checkpoint before it, {}", checkpoint(step[1]).string()));
    }
  }
  if (steps.empty()) return std::nullopt;
  throw DataError(
      fmt::format("every checkpoint in {} is damaged; restore one, or remove them to start again from step 0",
                  checkpoints().string()));
}

std::optional<ModelFile> RunFolder::best_model() const {
  if (!fs::exists(model())) return std::nullopt;
  try {
    return ModelFile(model());
  } catch (const DataError& damage) {
    log_warning(fmt::format("{}\nthe next validation makes a new best model", replace_pinned_paths(damage.what())));
    return std::nullopt;
  }
}

void RunFolder::prune_checkpoints(Index newest, Index keep_last, const std::set<Index>& permanent_steps) const {
  std::vector<Index> steps = checkpoint_steps();
  std::erase_if(steps, [&](Index step) { return step > newest; });
  for (Index place = 0; place < std::ssize(steps) - keep_last; ++place) {
    if (!permanent_steps.contains(steps[place])) fs::remove(checkpoint(steps[place]));
  }
}

void RunFolder::tidy(Index step) const {
  for (const fs::path& folder : {root_, checkpoints(), plots()}) remove_abandoned_files(folder);
  for (const Index later : steps_in(samples(), "")) {
    if (later > step) fs::remove_all(samples(later));
  }
}

std::optional<RunFolder> find_run_of_best_model(const ModelFile& model) {
  std::error_code error;
  const fs::path path = fs::canonical(model.path(), error);
  RunFolder run(path.parent_path());
  if (error || path != run.model() || !run.holds_run()) return std::nullopt;
  return run;
}

std::optional<ModelFile> find_run_checkpoint(const ModelFile& model) try {
  const std::optional<RunFolder> run = find_run_of_best_model(model);
  if (!run) return std::nullopt;
  if (const fs::path path = run->checkpoint(model.step()); fs::exists(path)) return ModelFile(path);
  return run->newest_checkpoint();
} catch (const DataError& damage) {
  log_warning(damage.what());
  return std::nullopt;
}

fs::path model_path(const fs::path& argument) {
  if (!fs::exists(argument)) {
    throw UsageError(fmt::format("{} does not exist; give a run folder or a .safetensors file", argument.string()));
  }
  if (!fs::is_directory(argument)) return argument;
  const RunFolder run(argument);
  if (fs::exists(run.model())) return run.model();
  const std::optional<ModelFile> checkpoint = run.newest_checkpoint();
  if (!checkpoint) {
    throw UsageError(
        fmt::format("{} holds no model or checkpoint; give a run folder that has saved one, or a .safetensors file",
                    argument.string()));
  }
  log_info(fmt::format("{} has no best model yet, so this uses {}", argument.string(), checkpoint->path().string()));
  return checkpoint->path();
}

}  // namespace sonant
