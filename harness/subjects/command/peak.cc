// Usage: opbench_peak FILE ARGV0 ARGUMENT...
// A process inherits the peak memory of the one that starts it. So this small program stands
// between opbench and a command. It writes the command's peak to its socket, and ends as that did.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "harness/process/variables.h"

int main(int /*count*/, char** words) {
  using opbench::harness::kSocketDescriptor;
  fcntl(kSocketDescriptor, F_SETFD, FD_CLOEXEC);
  const pid_t command = fork();
  if (command == 0) execvp(words[1], words + 2);
  int status = 0;
  rusage usage{};
  if (command <= 0 || wait4(command, &status, 0, &usage) < 0) {
    std::perror(words[2]);
    return 127;
  }
  dprintf(kSocketDescriptor, "%ld\n", 1024 * usage.ru_maxrss);
  if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
