#pragma once

#include <map>
namespace opbench::harness {

// Thrown so that destructors can clean up after Ctrl-C, SIGTERM or SIGHUP.
struct Interrupted {
  int signal = 0;

  // Ends the process by that signal, as its parent expects.
  [[noreturn]] void resume() const;
};

// While one lives those signals are only noted, unless they were being ignored.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

 private:
  std::map<int, void (*)(int)> former_;
};

// Throws Interrupted if one was.
void check_interrupts();

}  // namespace opbench::harness
