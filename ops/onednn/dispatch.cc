#include "opbench/ops/onednn/dispatch.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <map>

#include "opbench/ops/convert.h"
#include "opbench/ops/families/powers.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops::onednn {
namespace {

constexpr std::size_t kMostPrimitives = 1024;
// Beyond this both sides wait for memory, and a race says nothing new.
constexpr std::int64_t kMostRacedElements = 1 << 22;
// A close race stays native, so that noise does not change the choice from process to process.
constexpr double kWinningShare = 0.85;

// Threads share this map. It forgets everything once it is full.
template <class Key, class Value>
class Remembered {
 public:
  template <class Make>
  Value get(const Key& key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
    if (values_.size() == kMostPrimitives) values_.clear();
    return values_.emplace(key, make()).first->second;
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return values_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::map<Key, Value> values_;
};

struct Cache {
  Remembered<Signature, std::shared_ptr<const Primitive>> primitives;
  // The key is the race's name, and a signature whose size is rounded down to a power of two.
  Remembered<std::pair<std::string_view, Signature>, bool> wins;
  Remembered<Signature::Kind, bool> flushes;
};

Signature signature_of(const Call& call, int threads) {
  const auto bits = [&](std::size_t k) {
    return std::bit_cast<std::uint32_t>(
        k < call.scalars.size() ? static_cast<float>(call.scalars[k].real()) : 1.0F);
  };
  const auto kind = !call.scalars.empty()         ? Signature::Kind::kPower
                    : call.pass == Pass::kForward ? Signature::Kind::kAdd
                                                  : Signature::Kind::kCopy;
  return {kind, call.inputs[0].dtype, call.inputs[0].shape.elements(), threads, {bits(0), bits(1)}};
}

std::shared_ptr<const Primitive> primitive_for(const Engine& engine, const Signature& signature) {
  return engine.onednn_cache<Cache>().primitives.get(signature,
                                                     [&] { return make_primitive(signature); });
}

class OneDnnTask : public Task {
 public:
  OneDnnTask(const Engine& engine, const Operator& op, const Call& call)
      : engine_(engine),
        signature_(signature_of(call, 0)),
        checked_(check_elementwise(op, call)),
        like_(op.kernel(call.pass, checked_.kernel), checked_.scalars.get(), checked_.binding,
              engine.isa()),
        a_(call.inputs[0].data),
        b_(call.inputs.size() > 1 ? call.inputs[1].data : nullptr) {
    for (std::size_t k = 0; k < call.outputs.size(); ++k) {
      if (checked_.binding.requests[k] != Request::kNull && signature_.elements > 0)
        outputs_.push_back(call.outputs[k].data);
    }
    if (!outputs_.empty() && outputs_[0] == b_) std::swap(a_, b_);
  }

  // A primitive is made for a number of threads, which is known only now.
  void run(int threads) override {
    if (signature_.threads != threads) {
      signature_.threads = threads;
      calls_.clear();
      for (void* output : outputs_)
        calls_.push_back(primitive_for(engine_, signature_)->bind(a_, b_, output));
    }
    for (const auto& call : calls_) call();
  }

  Workload workload() const override {
    return {&like_, outputs_.empty() ? 0 : signature_.elements, 1, 0xd0d0, 0, true};
  }

 private:
  Engine engine_;
  Signature signature_;
  ElementwiseCall checked_;
  Runner like_;
  const void* a_;
  const void* b_;
  std::vector<void*> outputs_;
  std::vector<std::function<void()>> calls_;
};

// A twin is a copy of a call, on flat tensors of its own.
class Twin {
 public:
  Twin(const Call& call, std::int64_t elements) : call_(call) {
    const auto add = [&]() -> Tensor& {
      return tensors_.emplace_back(call.inputs[0].dtype, Shape{elements});
    };
    for (std::size_t k = 0; k < call.inputs.size(); ++k) {
      Tensor& input = add();
      with_dtype(input.dtype(),
                 [&]<class T>() { std::ranges::fill(input.values<T>(), convert<T>(1.7)); });
      inputs_.push_back(input);
    }
    for (std::size_t k = 0; k < call.outputs.size(); ++k) outputs_.emplace_back(add());
    call_.inputs = inputs_;
    call_.outputs = outputs_;
  }

  const Call& call() const { return call_; }

 private:
  std::vector<Tensor> tensors_;
  std::vector<ConstView> inputs_;
  std::vector<Output> outputs_;
  Call call_;
};

struct Racer {
  std::unique_ptr<Task> task;
  int threads = 1;
};

// Returns whether the second clearly wins. They take turns, and the best time of each counts.
bool run_race(const std::array<Racer, 2>& racers, int team) {
  std::array<std::chrono::duration<double>, 2> best{std::chrono::hours(1), std::chrono::hours(1)};
  for (int round = 0; round < 12; ++round) {
    const auto side = static_cast<std::size_t>(round % 2);
    const auto& [task, threads] = racers[side];
    task->set_team(team);
    task->run(threads);
    const auto start = std::chrono::steady_clock::now();
    task->run(threads);
    best[side] = std::min<std::chrono::duration<double>>(best[side],
                                                         std::chrono::steady_clock::now() - start);
  }
  return best[1] < kWinningShare * best[0];
}

// Returns whether oneDNN on these threads beats a rival, for calls of about this size.
bool wins_race(const Engine& engine, std::string_view name, const Operator& variant,
               const Call& call, int threads, const std::function<Racer(const Call&)>& rival) {
  Signature signature = signature_of(call, threads);
  signature.elements = static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(std::min(signature.elements, kMostRacedElements))));
  signature.scalars[1] = 0;
  return engine.onednn_cache<Cache>().wins.get({name, signature}, [&] {
    const Twin twin(call, signature.elements);
    return run_race({rival(twin.call()),
                     Racer{std::make_unique<OneDnnTask>(engine, variant, twin.call()), threads}},
                    engine.team());
  });
}

bool beats_native(const Engine& engine, const Operator& variant, const Call& call, int threads) {
  return wins_race(engine, variant.info.name, variant, call, threads, [&](const Call& twin) {
    return Racer{variant.bind(variant, twin, engine.isa()), threads};
  });
}

// The tuner expects threads to share the work evenly, and some of oneDNN's primitives do not.
bool beats_team(const Engine& engine, const Operator& variant, const Call& call) {
  return wins_race(engine, "team", variant, call, 1, [&](const Call& twin) {
    return Racer{std::make_unique<OneDnnTask>(engine, variant, twin), engine.team()};
  });
}

bool flushes_denormals(const Engine& engine, Signature::Kind kind) {
  return engine.onednn_cache<Cache>().flushes.get(kind, [&] {
    const auto probe = make_primitive({kind, DType::kBFloat16, kProbeElements});
    return probe && !keeps_denormals(*probe, kind);
  });
}

}  // namespace

bool keeps_denormals(const Primitive& primitive, Signature::Kind kind) {
  // The bits of a denormal are its multiple of the least one, so they add as integers do.
  std::array<std::uint16_t, kProbeElements> input{};
  std::array<std::uint16_t, kProbeElements> output{};
  input.fill(3);
  const bool adds = kind == Signature::Kind::kAdd;
  primitive.bind(input.data(), adds ? input.data() : nullptr, output.data())();
  return std::ranges::count(output, adds ? 6 : 3) == kProbeElements;
}

std::string objection(const Engine& engine, const Operator& op, const Call& call) {
  if (std::string reason = ineligibility(op, call); !reason.empty()) return reason;
  if (!*engine.settings().onednn) return "oneDNN is switched off";
  if (!absence().empty()) return absence();
  const Signature signature = signature_of(call, 1);
  if (signature.dtype == DType::kBFloat16 && flushes_denormals(engine, signature.kind))
    return "oneDNN flushes bfloat16 denormals to zero on this processor";
  if (signature.elements == 0 || primitive_for(engine, signature)) return "";
  return "oneDNN has no " + std::string(name_of(signature.dtype)) + " primitive for this processor";
}

Plan dispatch(const Engine& engine, const Operator& op, const Call& call, Plan native) {
  if (!objection(engine, op, call).empty()) return native;
  const Operator& variant = variant_for(op, call);
  const std::int64_t elements = call.inputs[0].shape.elements();
  if (engine.settings().backend == Backend::kAuto &&
      (native.workload().elements == 0 ||
       !beats_native(engine, variant, call, native.threads() > 1 ? engine.team() : 1)))
    return native;
  // Each output is a primitive that forks for itself.
  const auto twin = [&] {
    const Twin scratch(call, elements);
    OneDnnTask task(engine, variant, scratch.call());
    task.run(1);
    return time_task(task) / static_cast<double>(call.outputs.size());
  };
  const Origin origin{variant.info.name, call.pass, std::cref(twin), "onednn"};
  Plan plan = engine.plan(std::make_unique<OneDnnTask>(engine, variant, call), origin);
  if (!plan.is_tuned_for_team() || !beats_team(engine, variant, call)) return plan;
  return {std::make_unique<OneDnnTask>(engine, variant, call), 1, origin};
}

std::size_t cached_primitives(const Engine& engine) {
  return engine.onednn_cache<Cache>().primitives.size();
}

}  // namespace opbench::ops::onednn
