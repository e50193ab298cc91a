#include "support/checking.h"

namespace sonant::apps {

Command validate_command() {
  return checking_command("validate", "Check the settings and every item of the corpus; write nothing",
                          CacheUse::read_only);
}

}  // namespace sonant::apps
