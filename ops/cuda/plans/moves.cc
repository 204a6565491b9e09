#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/cuda/runtime.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops::cuda {
namespace {

template <class Item>
std::shared_ptr<void> upload(const std::vector<Item>& items, Stream stream) {
  return allocate(items.size() * sizeof(Item), items.data(), stream);
}

Launches from_list(Launch<ListArguments> launch, const Call& call, std::int64_t run,
                   Stream stream) {
  std::vector<const void*> inputs;
  for (const ConstView& input : call.inputs) inputs.push_back(input.data);
  const auto list = upload(inputs, stream);
  const Target target = target_of(call.outputs[0]);
  Launches launches;
  add(launches, launch,
      {target, static_cast<const void* const*>(list.get()), std::ssize(inputs), run},
      vectors_of(target, call.inputs[0].dtype), stream, list);
  return launches;
}

// `arguments` lack only the sinks.
void deal(Launches& launches, DealArguments arguments, const std::vector<Sink>& sinks, DType dtype,
          Stream stream) {
  std::int64_t vectors = 0;
  for (const Sink& sink : sinks)
    vectors = std::max(vectors, vectors_of(target_of({sink}, arguments.count, dtype), dtype));
  const auto list = upload(sinks, stream);
  arguments.sinks = static_cast<const Sink*>(list.get());
  arguments.sink_count = std::ssize(sinks);
  add(launches, move_kernels(dtype).deal, arguments,
      divide_up(vectors, kBlockThreads) * kBlockThreads * arguments.sink_count, stream, list);
}

}  // namespace

Launches plan_arange(Stream stream, const Call& call) {
  check_arange(call);
  const DType dtype = call.outputs[0].dtype;
  const Target target = target_of(call.outputs[0]);
  Launches launches;
  add(launches, move_kernels(dtype).arange, target, vectors_of(target, dtype), stream);
  return launches;
}

Launches plan_add_n(Stream stream, const Call& call) {
  check_add_n(call);
  const ConstView& first = call.inputs[0];
  if (call.pass == Pass::kForward) return from_list(move_kernels(first.dtype).sum, call, 0, stream);

  // The incoming gradient may be added to itself only once the others have read it.
  std::vector<Sink> others;
  std::vector<Sink> itself;
  for (const Output& output : call.outputs) {
    if (output.data != first.data) {
      others.push_back({output.data, output.request});
    } else if (output.request == Request::kAdd) {
      itself.push_back({output.data, output.request});
    }
  }
  const std::int64_t count = first.shape.elements();
  Launches launches;
  for (const auto& sinks : {others, itself})
    deal(launches, {.source = {first.data, count}, .count = count, .run = count}, sinks,
         first.dtype, stream);
  return launches;
}

Launches plan_split(Stream stream, const Call& call) {
  const auto [elements, run] = check_split(call);
  const ConstView& first = call.inputs[0];
  if (call.pass == Pass::kBackward)
    return from_list(move_kernels(first.dtype).concatenate, call, run, stream);

  std::vector<Sink> sinks;
  for (const Output& output : call.outputs) sinks.push_back({output.data, output.request});
  Launches launches;
  deal(launches,
       {.source = {first.data, elements},
        .count = elements / std::ssize(sinks),
        .run = run,
        .run_stride = run * std::ssize(sinks),
        .sink_stride = run},
       sinks, first.dtype, stream);
  return launches;
}

}  // namespace opbench::ops::cuda
