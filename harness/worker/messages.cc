#include "harness/worker/messages.h"

#include <sys/socket.h>

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

namespace opbench {

template <class Archive>
void serialize(Archive& archive, Attribute& x) {
  archive(x.name, x.value);
}

}  // namespace opbench

namespace opbench::results {

template <class Archive>
void serialize(Archive& archive, Axes& x) {
  archive(x.op, x.pass, x.dtype, x.shape, x.elements, x.mode, x.threads, x.request, x.device,
          x.alignment, x.storage, x.density, x.backend, x.attributes, x.policy, x.cache);
}

template <class Archive>
void serialize(Archive& archive, Dependency& x) {
  archive(x.name, x.path, x.hash);
}

template <class Archive>
void serialize(Archive& archive, Trial& x) {
  archive(x.process, x.iterations, x.candidate.threads, x.candidate.ns, x.baseline.threads,
          x.baseline.ns, x.distrust);
}

}  // namespace opbench::results

namespace opbench::harness {

template <class Archive>
void serialize(Archive& archive, OperatorInfo& x) {
  archive(x.name, x.aliases, x.parallel, x.forward_dtypes, x.backward_dtypes, x.requests, x.devices,
          x.backends, x.attributes, x.takes_any_input, x.storages);
}

template <class Archive>
void serialize(Archive& archive, Description& x) {
  archive(x.name, x.operators, x.compiler, x.flags, x.isa, x.openmp_runtime, x.openmp_threads,
          x.dependencies);
}

template <class Archive>
void serialize(Archive& archive, LibraryFile& x) {
  archive(x.path, x.copied, x.needs);
}

template <class Archive>
void serialize(Archive& archive, Start& x) {
  archive(x.library, x.has_gpu);
}

template <class Archive>
void serialize(Archive& archive, JobCase& x) {
  archive(x.mode, x.baseline, x.identical, x.apart, x.threshold);
}

template <class Archive>
void serialize(Archive& archive, Job& x) {
  archive(x.axes, x.cases, x.process, x.effort.omp_tolerance, x.effort.min_rounds,
          x.effort.max_rounds, x.effort.budget_ns, x.effort.seed);
}

template <class Archive>
void serialize(Archive& archive, Outcome& x) {
  archive(x.status, x.reason, x.baseline_problem, x.trial, x.route, x.bytes, x.tuner_view,
          x.copy_ns);
}

template <class Archive>
void serialize(Archive& /*archive*/, GpuQuery& /*x*/) {}

template <class Archive>
void serialize(Archive& archive, GpuReport& x) {
  archive(x.name, x.problem, x.sees_throttling);
}

template <class Archive>
void serialize(Archive& archive, Fault& x) {
  archive(x.reason);
}

template <class Archive>
void serialize(Archive& archive, Survey& x) {
  archive(x.cases);
}

template <class Archive>
void serialize(Archive& archive, Need& x) {
  archive(x.bytes, x.objection);
}

template <class Archive>
void serialize(Archive& archive, Rejection& x) {
  archive(x.reason);
}

template <class Archive>
void serialize(Archive& archive, Verification& x) {
  archive(x.axes, x.seed);
}

template <class Archive>
void serialize(Archive& archive, Verified& x) {
  archive(x.skipped, x.report.mismatch, x.report.checked, x.report.worst_ulp);
}

template <class Archive>
void serialize(Archive& archive, Appraisal& x) {
  archive(x.cases);
}

template <class Archive>
void serialize(Archive& archive, Belief& x) {
  archive(x.refusal, x.serial_ns, x.overhead_ns, x.crossover_ns);
}

template <class Archive>
void serialize(Archive& archive, Appraised& x) {
  archive(x.beliefs, x.profile);
}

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
