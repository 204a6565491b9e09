#include "opbench/ops/sparse/plan.h"

#include <algorithm>
#include <deque>

#include "opbench/ops/checks.h"
#include "opbench/ops/families/powers.h"
#include "opbench/ops/ops.h"
#include "opbench/ops/sparse/merge.h"
#include "opbench/ops/sparse/tasks.h"
#include "opbench/ops/sparse/tensor.h"

namespace opbench::ops::sparse {
namespace {

bool merges(const Operator& op, const StoredCall& call) {
  return std::ranges::count_if(call.patterns, &Pattern::is_sparse) > 1 ||
         op.family == Family::kAddN;
}

void check_inputs(const StoredCall& call) {
  if (call.patterns.size() != call.operands.inputs.size() ||
      call.rooms.size() != call.operands.outputs.size())
    throw Error("needs a pattern for each input, and a room for each output");
  for (std::size_t k = 0; k < call.patterns.size(); ++k) {
    try {
      check_pattern(call.patterns[k], call.operands.inputs[k].shape);
    } catch (const Error& error) {
      throw Error("input " + std::to_string(k) + ": " + error.what());
    }
  }
}

// Checks the number, dtypes and shapes of the operands, as the dense operator would.
void check_operands(const Operator& op, const Call& call) {
  const ConstView& first = call.inputs[0];
  const Kernel& kernel = op.kernel(call.pass, first.dtype);
  check_counts(call, op.family == Family::kAddN ? call.inputs.size() : kernel.inputs,
               kernel.outputs);
  check_dtypes(
      call, first.dtype,
      call.pass == Pass::kForward ? result_dtype(op, first.dtype, call.scalars) : first.dtype);
  check_equal_shapes(call, first.shape);
}

void check_room(const Operator& op, const StoredCall& call, std::size_t k, Storage storage) {
  const Output& output = call.operands.outputs[k];
  const Room& room = call.rooms[k];
  const auto require = [&](bool condition, const std::string& rule) {
    if (!condition) throw Error("output " + std::to_string(k) + " " + rule);
  };
  require(room.storage == storage, "is " + std::string(name_of(room.storage)) +
                                       ", but these inputs give " + std::string(name_of(storage)));
  if (storage == Storage::kDense) return;
  require(output.request != Request::kAdd, "is sparse, and so cannot be added to where it lies");
  require(room.stored != nullptr && (storage != Storage::kCsr || room.offsets != nullptr),
          "lacks its offsets or its count");
  const std::int64_t needed = room_needed(op, call, k);
  require(std::ssize(room.indices) >= needed,
          "has room for " + std::to_string(room.indices.size()) + " entries, but may get " +
              std::to_string(needed));
  for (std::size_t i = 0; merges(op, call) && i < call.patterns.size(); ++i) {
    const Pattern& pattern = call.patterns[i];
    const bool shares_entries =
        pattern.entries() > 0 && (output.data == call.operands.inputs[i].data ||
                                  room.indices.data() == pattern.indices.data());
    require(!shares_entries && (storage != Storage::kCsr || room.offsets != pattern.offsets),
            "gets a pattern of its own, and so cannot be an input");
  }
}

// Checks the memory of the stored values alone, without the zeros.
void check_stored_memory(const Operator& op, const StoredCall& call) {
  std::vector<ConstView> inputs(call.operands.inputs.begin(), call.operands.inputs.end());
  std::vector<Output> outputs(call.operands.outputs.begin(), call.operands.outputs.end());
  for (std::size_t k = 0; k < inputs.size(); ++k)
    inputs[k].shape = {stored_elements(call.patterns[k], inputs[k].shape)};
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (outputs[k].request != Request::kNull && call.rooms[k].storage != Storage::kDense)
      outputs[k].shape = {room_needed(op, call, k) *
                          entry_width(call.rooms[k].storage, outputs[k].shape)};
  }
  check_memory({call.operands.pass, inputs, outputs});
}

std::unique_ptr<Task> bind(const Operator& op, const StoredCall& call, const Inference& inference,
                           Isa isa) {
  if (inference.route == Route::kFallback) return fallback_task(op, call, isa);
  if (inference.output == Storage::kDense) return spread_task(op, call, isa);
  return merges(op, call) ? merged_task(op, call, isa) : kept_task(op, call, isa);
}

// Times the same call with scratch outputs, and divides by the number of times that it forks.
double time_sparse_twin(const Operator& op, StoredCall call, const Inference& inference, Isa isa) {
  std::vector<Output> outputs(call.operands.outputs.begin(), call.operands.outputs.end());
  std::deque<Draft> drafts;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (outputs[k].request == Request::kNull) continue;
    Draft& draft = drafts.emplace_back(outputs[k].dtype, outputs[k].shape, inference.output,
                                       room_needed(op, call, k));
    outputs[k] = {draft.view(),
                  outputs[k].request == Request::kAdd ? Request::kAdd : Request::kWrite};
    call.rooms[k] = draft.room();
  }
  call.operands.outputs = outputs;
  const std::size_t forks = inference.route == Route::kFallback ? 2
                            : merges(op, call)                  ? drafts.size()
                                                                : 1;
  return time_shared_part(*bind(op, call, inference, isa)) / static_cast<double>(forks);
}

}  // namespace

Inference infer_storage(const Operator& op, const StoredCall& call) {
  std::vector<Storage> storages;
  for (const Pattern& pattern : call.patterns) storages.push_back(pattern.storage);
  return infer_storage(op, call.operands.pass, storages, leading_operand(call.operands).dtype,
                       call.operands.scalars);
}

std::int64_t room_needed(const Operator& op, const StoredCall& call, std::size_t output) {
  if (infer_storage(op, call).output == Storage::kDense) return 0;
  if (!merges(op, call)) return std::ranges::find_if(call.patterns, &Pattern::is_sparse)->entries();
  const Shape& shape = call.operands.inputs[0].shape;
  if (call.operands.pass == Pass::kForward)
    return merged_entries(call.patterns, shape, op.info.sparsity == Sparsity::kProduct);
  return merged_entries({call.patterns[0], call.patterns.at(2 - output)}, shape, true);
}

void check_call(const Operator& op, const StoredCall& call) {
  in_name_of(op, call.operands.pass, [&] {
    check_support(op, call.operands);
    check_inputs(call);
    if (infer_storage(op, call).route == Route::kSparse) check_operands(op, call.operands);
  });
}

Plan plan(const Engine& engine, const Operator& op, const StoredCall& call) {
  check_call(op, call);
  const Inference inference = infer_storage(op, call);
  in_name_of(op, call.operands.pass, [&] {
    for (std::size_t k = 0; k < call.rooms.size(); ++k) {
      if (call.operands.outputs[k].request != Request::kNull)
        check_room(op, call, k, inference.output);
    }
    check_stored_memory(op, call);
  });
  if (inference.route == Route::kDense) return ops::plan(engine, op, call.operands);
  return in_name_of(op, call.operands.pass, [&] {
    const auto twin = [&] { return time_sparse_twin(op, call, inference, engine.isa()); };
    return engine.plan(bind(op, call, inference, engine.isa()),
                       {variant_for(op, call.operands).info.name, call.operands.pass,
                        std::cref(twin), kRouteNames[static_cast<std::size_t>(inference.route)]});
  });
}

}  // namespace opbench::ops::sparse
