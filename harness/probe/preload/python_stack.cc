// CPython can print a thread's stack from a signal's handler, as it does after a crash. The probe
// has it do so for each sample, and takes the text in place of the file.

#include <unistd.h>

#include <algorithm>
#include <csetjmp>
#include <csignal>

#include "harness/probe/preload/preload.h"

namespace opbench::harness::preload {
namespace {

struct Capture {
  std::span<char> rest;
  sigjmp_buf escape;
};

thread_local Capture* capture = nullptr;
void* (*thread_state)() = nullptr;
void (*dump_traceback)(int, void*) = nullptr;
void (*fault_handler)(int) = nullptr;
struct sigaction former_action {};

// The interpreter may be interrupted while it links a frame in. That sample gets no Python frames.
void recover(int /*signal*/) {
  if (capture != nullptr) siglongjmp(capture->escape, 1);
  sigaction(SIGSEGV, &former_action, nullptr);
}

}  // namespace

// From Python 3.13 on, only the handler that opbench's server has registered reaches that code.
void prepare_python_stacks() {
  thread_state =
      reinterpret_cast<void* (*)()>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
  if (thread_state == nullptr) return;
  dump_traceback = reinterpret_cast<void (*)(int, void*)>(dlsym(RTLD_DEFAULT, "_Py_DumpTraceback"));
  struct sigaction action {};
  sigaction(SIGRTMAX, nullptr, &action);
  if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    fault_handler = action.sa_handler;
  action = {};
  action.sa_handler = recover;
  action.sa_flags = SA_NODEFER;
  sigaction(SIGSEGV, &action, &former_action);
}

std::size_t write_python_stack(std::span<char> text) {
  void* state = thread_state == nullptr ? nullptr : thread_state();
  if (state == nullptr || (dump_traceback == nullptr && fault_handler == nullptr)) return 0;
  Capture own{text, {}};
  if (sigsetjmp(own.escape, 0) != 0) {
    capture = nullptr;
    return 0;
  }
  capture = &own;
  if (dump_traceback != nullptr) dump_traceback(STDERR_FILENO, state);
  if (dump_traceback == nullptr) fault_handler(SIGRTMAX);
  capture = nullptr;
  return text.size() - own.rest.size();
}

}  // namespace opbench::harness::preload

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] ssize_t write(int file, const void* bytes, size_t size) {
  using namespace opbench::harness::preload;
  static ssize_t (*known)(int, const void*, size_t) = nullptr;
  if (capture == nullptr) return next(known, "write")(file, bytes, size);
  const std::size_t taken = std::min(size, capture->rest.size());
  std::copy_n(static_cast<const char*>(bytes), taken, capture->rest.begin());
  capture->rest = capture->rest.subspan(taken);
  return static_cast<ssize_t>(size);
}
