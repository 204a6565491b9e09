#pragma once

#include <map>
namespace opbench::harness {

// This is thrown so that destructors can clean up after Ctrl-C, SIGTERM, SIGHUP or SIGPIPE.
struct Interrupted {
  int signal = 0;

  // Ends the process by that signal, as its parent expects.
  [[noreturn]] void resume() const;
};

// While this object lives, those signals are only noted. A signal that was ignored stays ignored.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

 private:
  std::map<int, void (*)(int)> former_;
};

// Throws Interrupted if a signal has been noted.
void check_interrupts();

}  // namespace opbench::harness
