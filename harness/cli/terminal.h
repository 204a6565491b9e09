#pragma once

namespace opbench::harness {

// What an output can show.
struct Terminal {
  bool interactive = false;  // A line can be redrawn.
  bool colour = false;       // Never under NO_COLOR.
  int columns = 80;
};

Terminal terminal_of(int descriptor);

}  // namespace opbench::harness
