#pragma once

namespace opbench::harness {

// This says what an output stream can show.
struct Terminal {
  bool interactive = false;  // A line can be redrawn.
  bool colour = false;       // It is always false under NO_COLOR.
  int columns = 80;
};

Terminal terminal_of(int descriptor);

}  // namespace opbench::harness
