#include "opbench/ops/cuda/testing/rehearsal.h"

#include <algorithm>
#include <deque>
#include <random>

#include "opbench/ops/convert.h"

namespace opbench::ops::cuda {
namespace {

constexpr std::size_t kGuardBytes = 128;

// Twins are two copies of a tensor. An input ends with its memory, so a sanitizer sees an overread.
struct Twins {
  Twins(DType type, const Rehearsal::Operand& operand, bool is_written, std::minstd_rand& random)
      : dtype(type),
        shape(operand.shape),
        start(kGuardBytes + static_cast<std::size_t>(operand.offset * size_of(type))),
        bytes(static_cast<std::size_t>(shape.elements() * size_of(type))),
        host(start + bytes + (is_written ? kGuardBytes : 0), std::byte{0xa5}),
        device(device::allocate(host.size())) {
    with_dtype(dtype, [&]<class T>() {
      std::generate_n(reinterpret_cast<T*>(host.data() + start), shape.elements(), [&] {
        return convert<T>(type == DType::kBool ? static_cast<int>(random() % 2)
                                               : std::array{1, -2, 2, 4, -1, -4, 8}[random() % 7]);
      });
    });
    device::copy(device.get(), host.data(), host.size());
  }

  View view(bool on_device) {
    return {(on_device ? device.get() : host.data()) + start, dtype, shape};
  }

  DType dtype;
  Shape shape;
  std::size_t start;
  std::size_t bytes;
  std::vector<std::byte> host;
  std::shared_ptr<std::byte> device;
};

std::string describe(const Rehearsal& rehearsal) {
  std::string text = rehearsal.op + " " +
                     std::string(kPassNames[static_cast<std::size_t>(rehearsal.pass)]) + " " +
                     std::string(name_of(rehearsal.dtype));
  for (const auto& input : rehearsal.inputs)
    text += ", in " + to_string(input.shape) + "+" + std::to_string(input.offset);
  for (const auto& output : rehearsal.outputs) {
    text += ", out " + to_string(output.shape) + "+" + std::to_string(output.offset) + " " +
            std::string(kRequestNames[static_cast<std::size_t>(output.request)]);
  }
  return text;
}

}  // namespace

testing::AssertionResult agrees_with_cpu(const Rehearsal& rehearsal) {
  static const Engine engine({.mode = Mode::kNever});
  static bool reversed = false;
  const Operator& op = find_operator(rehearsal.op);
  const DType result = rehearsal.pass == Pass::kForward
                           ? result_dtype(op, rehearsal.dtype, rehearsal.scalars)
                           : rehearsal.dtype;

  std::minstd_rand random;
  std::deque<Twins> tensors;
  for (int k = 0; const auto& input : rehearsal.inputs) {
    const bool is_written =
        std::ranges::count(rehearsal.outputs, k++, &Rehearsal::Operand::input) > 0;
    tensors.emplace_back(rehearsal.dtype, input, is_written, random);
  }
  std::vector<Twins*> outputs;
  for (const auto& output : rehearsal.outputs) {
    outputs.push_back(output.input >= 0 ? &tensors[static_cast<std::size_t>(output.input)]
                                        : &tensors.emplace_back(result, output, true, random));
  }
  std::vector<std::span<const std::byte>> allowed;
  for (const Twins& twins : tensors)
    allowed.emplace_back(twins.device.get() + twins.start, twins.bytes);
  const auto confinement = device::confine(allowed, reversed = !reversed);

  for (const bool on_device : {false, true}) {
    std::vector<ConstView> in;
    std::vector<Output> out;
    for (std::size_t k = 0; k < rehearsal.inputs.size(); ++k)
      in.push_back(tensors[k].view(on_device));
    for (std::size_t k = 0; k < outputs.size(); ++k)
      out.emplace_back(outputs[k]->view(on_device), rehearsal.outputs[k].request);
    const Call call{rehearsal.pass, in, out, rehearsal.scalars};
    try {
      on_device ? cuda::plan(nullptr, op, call).run() : ops::plan(engine, op, call).run();
    } catch (const std::exception& error) {
      return testing::AssertionFailure() << describe(rehearsal) << ": " << error.what();
    }
  }

  for (std::size_t k = 0; const Twins& twins : tensors) {
    std::vector<std::byte> found(twins.host.size());
    device::copy(found.data(), twins.device.get(), found.size());
    if (found != twins.host) {
      const auto byte = std::ranges::mismatch(found, twins.host).in1 - found.begin();
      return testing::AssertionFailure()
             << describe(rehearsal) << ": tensor " << k << " differs at byte "
             << byte - static_cast<std::int64_t>(twins.start);
    }
    ++k;
  }
  return testing::AssertionSuccess();
}

}  // namespace opbench::ops::cuda
