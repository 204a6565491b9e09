#include "harness/subjects/library/worker/messages.h"

#include <sys/socket.h>

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include "results/entry.h"

namespace opbench {

void serialize(auto& archive, Attribute& x) { archive(x.name, x.value); }
void serialize(auto& archive, Dimension& x) { archive(x.name, x.extents); }

}  // namespace opbench

namespace opbench::results {

void serialize(auto& archive, Case& x) { archive(x.name, x.params); }
void serialize(auto& archive, Dependency& x) { archive(x.name, x.path, x.hash); }
void serialize(auto& archive, BuildFile& x) { archive(x.path, x.libraries); }
void serialize(auto& archive, Series& x) { archive(x.threads, x.values, x.mean); }
void serialize(auto& archive, Trial& x) {
  archive(x.process, x.iterations, x.candidate, x.baseline, x.distrust, x.window_ns,
          x.was_window_disturbed);
}
void serialize(auto& archive, JobCase& x) {
  archive(x.id, x.baseline, x.identical, x.apart, x.threshold, x.has_same_code, x.window_ns,
          x.runs_plainly, x.former);
}
void serialize(auto& archive, Sketch& x) {
  archive(x.elements, x.tolerance, x.not_finite, x.sums, x.norms);
}
void serialize(auto& archive, CallSketch& x) { archive(x.inputs, x.outputs); }
void serialize(auto& archive, Accuracy& x) {
  archive(x.skipped, x.mismatch, x.checked, x.worst_ulp);
}
void serialize(auto& archive, Outcome& x) {
  archive(x.status, x.reason, x.baseline_problem, x.trial, x.route, x.bytes, x.tuner_view,
          x.copy_ns, x.roofline.flops, x.roofline.peak_gflop_per_s, x.roofline.peak_gb_per_s,
          x.sketch, x.baseline_sketch);
}

}  // namespace opbench::results

namespace opbench::harness {

void serialize(auto& archive, OperatorInfo& x) {
  archive(x.name, x.aliases, x.parallel, x.forward_dtypes, x.backward_dtypes, x.requests, x.devices,
          x.backends, x.attributes, x.takes_any_input, x.storages, x.dimensions, x.takes_strides,
          x.has_pool);
}
void serialize(auto& archive, Description& x) {
  archive(x.name, x.operators, x.compiler, x.flags, x.isa, x.openmp_runtime, x.openmp_threads,
          x.dependencies);
}
void serialize(auto& archive, Start& x) { archive(x.library, x.copies, x.has_gpu); }
void serialize(auto& archive, Effort& x) {
  archive(x.omp_tolerance, x.min_rounds, x.max_rounds, x.budget_ns, x.seed);
}
void serialize(auto& archive, Job& x) { archive(x.cases, x.process, x.effort); }
void serialize(auto& archive, Turn& x) { archive(x.calls, x.placement, x.warms); }
void serialize(auto& archive, Sample& x) { archive(x.ns, x.calls, x.waited_ns, x.is_throttled); }
void serialize(auto& archive, ArmOrder& x) { archive(x.step, x.turn, x.params); }
void serialize(auto& archive, ArmReply& x) {
  archive(x.outcome, x.sample, x.threads, x.reports_threads);
}
void serialize(auto& archive, ProbedCalls& x) { archive(x.params, x.instrument, x.seconds); }
void serialize(auto& archive, GpuReport& x) { archive(x.name, x.problem, x.sees_throttling); }
void serialize(auto& archive, Fault& x) { archive(x.reason); }
void serialize(auto& archive, Survey& x) { archive(x.cases); }
void serialize(auto& archive, Need& x) { archive(x.bytes, x.objection); }
void serialize(auto& archive, Rejection& x) { archive(x.reason); }
void serialize(auto& archive, Verification& x) { archive(x.params, x.seed); }
void serialize(auto& archive, EstimateQuery& x) { archive(x.cases); }
void serialize(auto& archive, Estimate& x) {
  archive(x.refusal, x.serial_ns, x.overhead_ns, x.crossover_ns);
}
void serialize(auto& archive, Estimates& x) { archive(x.estimates, x.profile); }
void serialize(auto& /*archive*/, GpuQuery& /*x*/) {}

namespace {

// Repeats a send or a receive until all the bytes have passed.
template <class Move>
bool move_all(void* data, std::size_t size, const Move& move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = move(static_cast<char*>(data) + done, size - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

template <class Message>
bool send_message(int socket, const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  std::string bytes = stream.str();
  std::size_t size = bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  return move_all(bytes.data(), bytes.size(), [&](char* data, std::size_t count) {
    return ::send(socket, data, count, MSG_NOSIGNAL);
  });
}

template <class Message>
bool receive_message(int socket, Message& message) {
  const auto take = [&](char* data, std::size_t count) { return recv(socket, data, count, 0); };
  std::size_t size = 0;
  if (!move_all(&size, sizeof size, take)) return false;
  std::string bytes(size, '\0');
  if (!move_all(bytes.data(), size, take)) return false;
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(message);
  return true;
}

}  // namespace

bool send(int socket, const Order& order) { return send_message(socket, order); }
bool send(int socket, const Reply& reply) { return send_message(socket, reply); }
bool receive(int socket, Order& order) { return receive_message(socket, order); }
bool receive(int socket, Reply& reply) { return receive_message(socket, reply); }

}  // namespace opbench::harness
