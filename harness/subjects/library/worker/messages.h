#pragma once

#include <atomic>
#include <variant>

#include "harness/subjects/library/calls/estimates.h"
#include "harness/subjects/library/calls/job_runner.h"
#include "harness/subjects/library/calls/verification.h"
#include "harness/subjects/library/catalog/description.h"

// The program and its workers exchange these messages. Both are the same executable.
namespace opbench::harness {

inline constexpr const char* kWorkerCommand = "__worker";
inline constexpr int kActivityDescriptor = 4;

// A survey asks what some cases would need, without running them.
struct Survey {
  std::vector<Parameters> cases;
};

struct Need {
  double bytes = 0;
  std::string objection = {};  // If the library finds the case invalid, this says why.
};

// A rejection says why a library did not load.
struct Rejection {
  std::string reason;
};

// This asks for a GpuReport.
struct GpuQuery {};

// A worker sends this after a CUDA error, and then ends.
struct Fault {
  std::string reason;
};

// This is the first order that a worker gets.
struct Start {
  BuildFile library;
  bool copies = false;
  bool has_gpu = false;
};

using Order =
    std::variant<Start, Survey, Job, ArmOrder, ProbedCalls, Verification, EstimateQuery, GpuQuery>;

// A worker answers Start with a Description or a Rejection, and every later order with one reply.
using Reply = std::variant<Rejection, Description, std::vector<Need>, std::vector<Outcome>, Outcome,
                           ArmReply, results::Accuracy, Estimates, GpuReport, Fault>;

// The program and a worker share this memory. It outlives a crash, and needs no system call.
struct Activity {
  std::atomic<std::uint64_t> steps;
  std::atomic<Culprit> culprit;
};

// These return false if the other side is gone.
bool send(int socket, const Order& order);
bool send(int socket, const Reply& reply);
bool receive(int socket, Order& order);
bool receive(int socket, Reply& reply);

// Runs a worker process, which loads a library and carries out orders until the program is gone.
int serve();

}  // namespace opbench::harness
