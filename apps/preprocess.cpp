#include "support/checking.h"

namespace sonant::apps {

Command preprocess_command() {
  return checking_command("preprocess", "Validate, and fill the cache (train does this when needed)", CacheUse::fill);
}

}  // namespace sonant::apps
