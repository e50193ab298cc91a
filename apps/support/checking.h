#pragma once

#include "command.h"
#include "data/audio_cache.h"

namespace sonant::apps {

// `validate` and `preprocess` differ only in whether they fill the cache.
Command checking_command(const std::string& name, const std::string& summary, CacheUse use);

}  // namespace sonant::apps
