#include <algorithm>

#include "harness/subjects/library/calls/cores.h"
#include "harness/subjects/library/calls/executor.h"
#include "harness/subjects/library/operands/eviction.h"

namespace opbench::harness {
namespace {

class HostExecutor : public Executor {
 public:
  explicit HostExecutor(const Operands& operands) : operands_(operands) {}

  const Tensors& tensors() const override { return operands_.tensors(); }
  void call(Kernel& kernel, std::int64_t count) override { kernel.run(count); }
  void restore() override { operands_.restore(); }
  void evict() override { harness::evict(tensors()); }

  Routine routine_of(Kernel& kernel) override {
    return {.run = [&kernel](std::int64_t calls) { kernel.run(calls); },
            .threads_used = [&kernel] { return std::max(kernel.threads_used(), 1); },
            .waited_ns = [this](bool all) { return run_queue_.waited_ns(all); }};
  }

 private:
  const Operands& operands_;
  RunQueue run_queue_;  // All arms share it, since a large team takes many open files.
};

}  // namespace

std::unique_ptr<Executor> host_executor(const Operands& operands) {
  return std::make_unique<HostExecutor>(operands);
}

}  // namespace opbench::harness
