#pragma once

namespace opbench::harness {

// Thrown so that destructors can clean up after Ctrl-C, SIGTERM or SIGHUP.
struct Interrupted {
  int signal = 0;

  // Ends the process by that signal, as its parent expects.
  [[noreturn]] void resume() const;
};

// From now on those signals are only noted, unless they were being ignored.
void defer_interrupts();

// Throws Interrupted if one was.
void check_interrupts();

}  // namespace opbench::harness
