#include <memory>

#include "command.h"
#include "data/audio_cache.h"
#include "support/cache_report.h"

namespace sonant::apps {

Command cache_command() {
  struct Request {
    fs::path directory;
    bool prune = false, json = false;
  };
  const auto request = std::make_shared<Request>();
  return {
      "cache",
      "List the caches of decoded audio, or remove obsolete ones",
      "sonant cache --prune",
      {{"DIRECTORY", &request->directory, "The value of data.cache; by default `sonant` in the user's cache directory"},
       {"--prune", &request->prune, "Remove caches whose corpus is gone or that have not been used for 30 days"},
       json_argument(request->json)},
      [=] {
        const fs::path& directory = request->directory;
        if (!directory.empty() && !fs::is_directory(directory))
          throw UsageError(directory.string() + " is not a directory; give the value of data.cache");
        return report_caches(directory.empty() ? default_cache_folder() : directory, request->prune, request->json);
      },
      Group::tools};
}

}  // namespace sonant::apps
