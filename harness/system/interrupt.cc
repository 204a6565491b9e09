#include "harness/system/interrupt.h"

#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace opbench::harness {
namespace {

volatile std::sig_atomic_t noted = 0;

}  // namespace

void Interrupted::resume() const {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

DeferredInterrupts::DeferredInterrupts() {
  // SIGPIPE comes when Ctrl-C has ended the program that reads our output.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    former_[signal] = std::signal(signal, [](int number) { noted = number; });
    if (former_[signal] == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

DeferredInterrupts::~DeferredInterrupts() {
  for (const auto& [signal, handler] : former_) std::signal(signal, handler);
}

void check_interrupts() {
  if (noted != 0) throw Interrupted{noted};
}

}  // namespace opbench::harness
