// These tasks serve the routes that have a dense output.

#include <algorithm>
#include <deque>

#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/powers.h"
#include "opbench/ops/sparse/tasks.h"

namespace opbench::ops::sparse {
namespace {

struct Input {
  ConstView view;
  Pattern pattern;

  void spell(std::int64_t begin, std::int64_t count, void* to) const {
    spell_out(pattern, view.shape, view.data, size_of(view.dtype), begin, count, to);
  }
};

class SpreadTask : public Task {
 public:
  SpreadTask(const Operator& op, const StoredCall& call, Isa isa)
      : loop_(op, call.operands, isa),
        count_(call.operands.outputs[0].request == Request::kNull
                   ? 0
                   : call.operands.inputs[0].shape.elements()),
        form_(form_of(call)) {
    for (std::size_t k = 0; k < call.patterns.size(); ++k)
      inputs_.push_back({call.operands.inputs[k], call.patterns[k]});
  }

  void run(int threads) override {
    parallel_for(
        threads, count_, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          for (; begin < end; begin += loop_.chunk())
            run_chunk(begin, std::min(loop_.chunk(), end - begin));
        },
        team());
  }

  Workload workload() const override { return {&loop_.runner(), count_, 1, form_}; }

 private:
  void run_chunk(std::int64_t begin, std::int64_t count) const {
    Chunk scratch;
    std::array<const void*, kMaxInputs> pointers{};
    for (std::size_t k = 0; const Input& input : inputs_) {
      if (input.pattern.is_sparse()) input.spell(begin, count, &scratch);
      pointers[k++] = input.pattern.is_sparse()
                          ? &scratch
                          : advance(input.view.data, begin * size_of(input.view.dtype));
    }
    loop_.run(pointers, begin, count);
  }

  BoundLoop loop_;
  std::int64_t count_;
  std::uint32_t form_;
  std::vector<Input> inputs_;
};

class FallbackTask : public Task {
 public:
  FallbackTask(const Operator& op, const StoredCall& call, Isa isa) : form_(form_of(call)) {
    std::vector<ConstView> inputs(call.operands.inputs.begin(), call.operands.inputs.end());
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      if (!call.patterns[k].is_sparse()) continue;
      copies_.push_back({{inputs[k], call.patterns[k]}, Tensor(inputs[k].dtype, inputs[k].shape)});
      inputs[k] = copies_.back().dense;
    }
    const Call dense{call.operands.pass, inputs, call.operands.outputs, call.operands.scalars};
    const Operator& variant = variant_for(op, dense);
    dense_ = variant.bind(variant, dense, isa);
  }

  void run(int threads) override {
    parallel_for(
        threads, threads, 1,
        [&](std::int64_t part, std::int64_t end) {
          for (; part < end; ++part) densify(static_cast<int>(part), threads);
        },
        team());
    dense_->set_team(team());
    dense_->run(threads);
  }

  Workload workload() const override {
    Workload workload = dense_->workload();
    workload.form = form_ + 31 * workload.form;
    return workload;
  }

 private:
  struct Copy {
    Input sparse;
    Tensor dense;
  };

  void densify(int part, int parts) {
    for (auto& [sparse, dense] : copies_) {
      const auto [begin, end] = share(dense.shape().elements(), kGrain, parts, part);
      sparse.spell(begin, end - begin, advance(View(dense).data, begin * size_of(dense.dtype())));
    }
  }

  std::uint32_t form_;
  std::deque<Copy> copies_;
  std::unique_ptr<Task> dense_;
};

}  // namespace

std::unique_ptr<Task> spread_task(const Operator& op, const StoredCall& call, Isa isa) {
  return std::make_unique<SpreadTask>(op, call, isa);
}

std::unique_ptr<Task> fallback_task(const Operator& op, const StoredCall& call, Isa isa) {
  return std::make_unique<FallbackTask>(op, call, isa);
}

}  // namespace opbench::ops::sparse
