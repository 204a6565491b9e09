#include "harness/subjects/library/worker/process.h"
#include "harness/subjects/library/worker/worker.h"

namespace opbench::harness {
namespace {

class WorkerCaller : public Caller {
 public:
  WorkerCaller(BuildFile library, ProcessOptions options)
      : library_(std::move(library)), options_(std::move(options)) {}

  Calls call(const Case& c, double seconds) override {
    try {
      if (!worker_) worker_.emplace(library_, options_);
      const auto outcome =
          worker_->ask<Outcome>(ProbedCalls{c.params, options_.probe->instrument(), seconds});
      return {outcome, {{0, -1}, {1, 1}}, static_cast<double>(outcome.trial.iterations)};
    } catch (const Failure& lost) {
      worker_.reset();
      return {{Outcome::Status::kFailed, lost.what()}};
    } catch (const InputError& error) {
      return {{Outcome::Status::kFailed, error.what()}};
    }
  }

 private:
  BuildFile library_;
  ProcessOptions options_;
  std::optional<Worker> worker_;
};

}  // namespace

std::unique_ptr<Caller> open_worker_caller(const BuildFile& library,
                                           const ProcessOptions& options) {
  return std::make_unique<WorkerCaller>(library, options);
}

}  // namespace opbench::harness
