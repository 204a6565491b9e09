#pragma once

#include "harness/process/child.h"

namespace opbench::harness {

// This says when a build is asked for its cases. It is asked once, unless it fails. It may have
// failed only for want of one case's files, so a case with other files tries again. So does
// whatever follows a watched try, since a watcher may have refused it a file.
class LazyListing {
 public:
  // Calls `list` if that is due. It may throw Failure.
  void ensure(const results::Redirections& redirections, const ProcessOptions& options,
              const std::function<void()>& list) {
    if (tried_with_ && (problem_.empty() || tried_with_ == redirections)) return;
    try {
      list();
      problem_.clear();
    } catch (const Failure& failure) {
      problem_ = failure.what();
    }
    tried_with_ = redirections;
    if (!problem_.empty() && options.watcher != nullptr) tried_with_.reset();
  }

  // Returns why the last try failed, or else empty text.
  const std::string& problem() const { return problem_; }

 private:
  std::optional<results::Redirections> tried_with_;
  std::string problem_;
};

}  // namespace opbench::harness
