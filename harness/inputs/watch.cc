#include "harness/inputs/watch.h"

#include "results/judge/steadiness.h"

namespace opbench::harness {

Watch::Watch(const Subject& subject, BuildFile file, ProcessOptions options, Sorter& sorter,
             std::function<void()> free_gpu)
    : subject_(subject),
      file_(std::move(file)),
      options_(std::move(options)),
      sorter_(sorter),
      free_gpu_(std::move(free_gpu)) {
  options_.watcher = &watcher_;
}

void Watch::protect(const results::Inputs& inputs) {
  std::set<std::string> paths;
  for (const results::Input& input : inputs) paths.insert(input.path);
  watcher_.protect(std::move(paths));
}

void Watch::end_process() {
  process_.reset();
  watcher_.take();
}

Outcome Watch::run(const JobCase& item) try {
  if (!process_) process_ = subject_.open(file_, options_);
  return process_->measure({.cases = {item}, .effort = {.max_rounds = 0}}).at(0);
} catch (const InputError& error) {
  return {Outcome::Status::kFailed, error.what()};
}

// An operator library has many shapes of each kernel. If one opens no file, it stands for all.
// A GPU is slow to start, so there it stands for the whole operator.
Sighting Watch::of(const Case& c, const results::Redirections& redirections) {
  const bool has_kernels = !subject_.artifact.runs_apart;
  const Case timed = results::with_metric(c, "time");
  const bool needs_gpu = is_on_gpu(c.params);
  const std::pair key(
      needs_gpu ? c.params["op"] + ' ' + c.params["backend"] : kernel_name(timed.params),
      redirections);
  if (by_kernel_.contains(key)) return by_kernel_.at(key);

  if (needs_gpu) free_gpu_();
  if (std::exchange(redirections_, redirections) != redirections) end_process();
  const JobCase item{.id = timed,
                     .window_ns = has_kernels ? 0 : results::kFirstWindowNs,
                     .redirections = redirections};
  const Outcome outcome = run(item);
  FileUses uses = watcher_.take();
  Sighting seen = sorter_.sort(uses, redirections);
  // Only a second process shows whether what the first wrote is a cache, and not scratch or a log.
  const auto is_new = [&](const auto& output) {
    return !seen.caches.contains(output.first) && uses[output.first].is_written &&
           tried_.insert(output.first).second;
  };
  if (std::ranges::count_if(seen.files.outputs, is_new) > 0 &&
      outcome.status == Outcome::Status::kTimed) {
    end_process();
    run(item);
    watcher_.add(uses);
    seen = sorter_.sort(watcher_.take(), redirections);
  }
  seen.outcome = outcome;
  if (seen.has_late_files || outcome.status == Outcome::Status::kFailed ||
      (needs_gpu && has_kernels))
    end_process();
  if (has_kernels && !seen.has_late_files && seen.refused.empty() &&
      outcome.status == Outcome::Status::kTimed)
    by_kernel_[key] = seen;
  return seen;
}

}  // namespace opbench::harness
