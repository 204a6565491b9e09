#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "harness/cases/description.h"
#include "harness/measure/appraisal.h"
#include "harness/measure/job.h"
#include "harness/measure/verification.h"

// What the program and its workers say to each other. Both are the same executable.
namespace opbench::harness {

inline constexpr const char* kWorkerCommand = "__worker";
inline constexpr int kSocketDescriptor = 3;
inline constexpr int kActivityDescriptor = 4;

// Asks what some cases would need, without running them.
struct Survey {
  std::vector<results::Axes> cases;
};

struct Need {
  double bytes = 0;
  std::string objection = {};  // If the library finds that the case makes no sense.
};

// Why a library did not load.
struct Rejection {
  std::string reason;
};

// Asks for a GpuReport.
struct GpuQuery {};

// A worker's last words, after a CUDA error.
struct Fault {
  std::string reason;
};

// The first order.
struct Start {
  LibraryFile library;
  bool has_gpu = false;
};

using Order = std::variant<Start, Survey, Job, Verification, Appraisal, GpuQuery>;

// A worker answers the first with a Description or a Rejection, then each of the others.
using Reply = std::variant<Rejection, Description, std::vector<Need>, std::vector<Outcome>,
                           Verified, Appraised, GpuReport, Fault>;

// Memory that both share. It outlives a crash, and costs the worker no system call.
struct Activity {
  std::atomic<std::uint64_t> steps;
  std::atomic<Culprit> culprit;
};

// These return false if the other side is gone.
bool send(int socket, const Order& order);
bool send(int socket, const Reply& reply);
bool receive(int socket, Order& order);
bool receive(int socket, Reply& reply);

}  // namespace opbench::harness
