// Every elementwise kernel gives an element the same bits wherever it lies and whoever computes it,
// and touches no byte outside its outputs. Whether those bits are right is for `opbench verify`.

#include "opbench/ops/cpu/runner.h"

#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "opbench/ops/convert.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

constexpr std::int64_t kLongest = 300;
constexpr std::int64_t kBytes = kLongest * 8 + 4 * kBlockBytes;
constexpr std::size_t kOperands = kMaxInputs + kMaxOutputs;

struct alignas(kBlockBytes) Buffer {
  std::array<char, kBytes> bytes;
};

using Offsets = std::array<std::int64_t, kOperands>;

class Placements {
 public:
  Placements(const Operator& op, Pass pass, DType dtype, Isa isa, Request request)
      : op_(op),
        kernel_(op.kernel(pass, dtype)),
        pass_(pass),
        dtype_(dtype),
        request_(request),
        serial_({Mode::kNever, 1, isa}) {
    for (std::size_t k = 0; k < op.info.parameter_count(); ++k)
      scalars_.push_back(op.info.parameters[k].example);
    std::mt19937_64 random(1);
    for (std::size_t k = 0; k < kOperands; ++k) {
      with_dtype(dtype, [&]<class T>() {
        for (std::int64_t i = 0; i < kLongest; ++i) {
          const std::uint64_t bits = random();
          const T value = convert<T>(static_cast<double>(bits % 4096) / 256 - 6);
          const bool wild = k < kMaxInputs && i % 7 == 3;
          std::memcpy(advance(&values_[k], i * size_of(dtype)),
                      wild ? static_cast<const void*>(&bits) : &value, sizeof value);
        }
      });
    }
    guard_.bytes.fill(0x5a);
    run(serial_, kLongest, {});
    for (std::size_t k = kMaxInputs; k < kOperands; ++k)
      std::memcpy(&expected_[k], start(k, 0), kLongest * 8);
  }

  std::int64_t longest_tried() const {
    return 3 * kBlockBytes / (size_of(dtype_) == 2 ? 2 : size_of(kernel_.compute)) + 2;
  }
  std::int64_t offset_count() const { return kBlockBytes / size_of(dtype_); }
  bool has_operand(std::size_t k) const {
    return k < kernel_.inputs || (k >= kMaxInputs && k < kMaxInputs + kernel_.outputs);
  }

  bool agrees(std::int64_t length, const Offsets& offsets, const Engine* engine = nullptr) {
    run(engine != nullptr ? *engine : serial_, length, offsets);
    const auto bytes = static_cast<std::size_t>(length * size_of(dtype_));
    for (std::size_t k = kMaxInputs; k < kMaxInputs + kernel_.outputs; ++k) {
      const char* data = start(k, offsets[k]);
      if (std::memcmp(data, &expected_[k], bytes) != 0 ||
          std::memcmp(data - kBlockBytes, &guard_, kBlockBytes) != 0 ||
          std::memcmp(data + bytes, &guard_, kBlockBytes) != 0) {
        return false;
      }
    }
    return true;
  }

 private:
  char* start(std::size_t k, std::int64_t offset) {
    return memory_[k].bytes.data() + kBlockBytes + offset * size_of(dtype_);
  }

  void run(const Engine& engine, std::int64_t length, const Offsets& offsets) {
    std::array<ConstView, kMaxInputs> inputs;
    std::array<Output, kMaxOutputs> outputs{View{}, View{}};
    const Shape shape{length};
    for (std::size_t k = 0; k < kOperands; ++k) {
      if (!has_operand(k)) continue;
      memory_[k] = guard_;
      const View operand{start(k, offsets[k]), dtype_, shape};
      std::memcpy(operand.data, &values_[k], static_cast<std::size_t>(length * size_of(dtype_)));
      if (k < kMaxInputs) inputs[k] = operand;
      if (k >= kMaxInputs) outputs[k - kMaxInputs] = {operand, request_};
    }
    plan(engine, op_,
         {pass_, {inputs.data(), kernel_.inputs}, {outputs.data(), kernel_.outputs}, scalars_})
        .run();
  }

  std::array<Buffer, kOperands> values_{};
  std::array<Buffer, kOperands> memory_{};
  std::array<Buffer, kOperands> expected_{};
  Buffer guard_{};
  const Operator& op_;
  const Kernel& kernel_;
  Pass pass_;
  DType dtype_;
  Request request_;
  Engine serial_;
  std::vector<Scalar> scalars_;
};

class EveryKernel : public testing::TestWithParam<Isa> {
 protected:
  template <class Check>
  void for_each(const std::vector<const Operator*>& operators, Request request,
                const Check& check) {
    for (const Operator* op : operators) {
      if (op->family != Family::kElementwise) continue;
      for (const Pass pass : {Pass::kForward, Pass::kBackward}) {
        for (const DType dtype : kDTypes) {
          if (!op->kernel(pass, dtype).exists()) continue;
          SCOPED_TRACE(std::string(op->info.name) + (pass == Pass::kForward ? " " : " backward ") +
                       std::string(name_of(dtype)));
          check(*std::make_unique<Placements>(*op, pass, dtype, GetParam(), request));
        }
      }
    }
  }
};

void try_every_offset(Placements& placements, std::int64_t length) {
  for (std::size_t k = 0; k < kOperands; ++k) {
    for (std::int64_t offset = 0; placements.has_operand(k) && offset < placements.offset_count();
         ++offset) {
      Offsets offsets{};
      offsets[k] = offset;
      ASSERT_TRUE(placements.agrees(length, offsets))
          << length << " elements, operand " << k << " at " << offset;
    }
  }
}

TEST_P(EveryKernel, AtEveryLengthAndEveryOffset) {
  for_each(catalog(), Request::kWrite, [](Placements& placements) {
    for (std::int64_t length = 0; length <= placements.longest_tried(); ++length) {
      ASSERT_TRUE(placements.agrees(length, {1, 2, 3, length % 4, 0})) << length << " elements";
    }
    try_every_offset(placements, placements.longest_tried());
  });
}

// Lengths, offsets and requests are handled in code that all operators share.
TEST_P(EveryKernel, OfSomeOperatorsInEveryCombinationOfThose) {
  for (const Request request : {Request::kWrite, Request::kAdd, Request::kNull}) {
    for_each({&find_operator("div")}, request, [](Placements& placements) {
      for (std::int64_t length = 0; length <= placements.longest_tried(); ++length)
        try_every_offset(placements, length);
    });
  }
}

TEST_P(EveryKernel, InEveryModeAndTeam) {
  const Engine automatic({Mode::kAuto, 2, GetParam()});
  for (const Engine& engine : {automatic, automatic.with({Mode::kAlways, 2, GetParam()}),
                               automatic.with({Mode::kAlways, 5, GetParam()})}) {
    for_each(catalog(), Request::kAdd, [&](Placements& placements) {
      ASSERT_TRUE(placements.agrees(kLongest - 1, {1, 0, 3, 2, 1}, &engine))
          << engine.team() << " threads";
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Isas, EveryKernel,
                         testing::ValuesIn(runnable_isas().begin(), runnable_isas().end()),
                         [](const auto& isa) { return std::string(name_of(isa.param)); });

TEST(Runner, StreamingGivesTheSameBytesAtEveryOffset) {
  const std::array<float, kMaxScalars> scalars{};
  for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kInt8}) {
    const Kernel& kernel = find_operator("mul").kernel(Pass::kBackward, dtype);
    const Runner runner(kernel, scalars.data(), {dtype, dtype}, best_isa());
    Buffer input{};
    std::ranges::generate(input.bytes, [i = 0]() mutable { return static_cast<char>(++i % 61); });
    for (std::int64_t offset = 0; offset < kBlockBytes; offset += size_of(dtype)) {
      std::array<Buffer, 4> outputs{};
      const auto pointers = [&](std::size_t k) {
        return Pointers{{&input, advance(&input, 8), advance(&input, 16)},
                        {advance(&outputs[k], offset), advance(&outputs[k + 1], offset / 8 * 8)}};
      };
      runner.run(pointers(0), 3, 2000 / size_of(dtype));
      runner.stream(pointers(2), 3, 2000 / size_of(dtype));
      ASSERT_TRUE(outputs[0].bytes == outputs[2].bytes && outputs[1].bytes == outputs[3].bytes)
          << name_of(dtype) << " at " << offset;
    }
  }
}

}  // namespace
}  // namespace opbench::ops
