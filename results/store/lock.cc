#include "results/store/lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <system_error>
#include <vector>

#include <fmt/ranges.h>

namespace opbench::results {
namespace {

using Range = struct flock;

// A range of length 0 has no end.
Range first_bytes(off_t length) {
  Range range{};
  range.l_type = F_WRLCK;
  range.l_len = length;
  return range;
}

std::string describe_process(off_t id) {
  if (id <= 0) return "another program";
  std::ifstream stream(fmt::format("/proc/{}/cmdline", id));
  std::vector<std::string> words;
  // A program's own arguments may hold secrets.
  for (std::string word; std::getline(stream, word, '\0') && word != "--";) words.push_back(word);
  if (words.empty()) return fmt::format("process {} of another host or container", id);
  return fmt::format("process {} ({:.100})", id, fmt::to_string(fmt::join(words, " ")));
}

}  // namespace

WriterLock::WriterLock(const std::filesystem::path& database)
    : file_(database),
      descriptor_(open(database.c_str(),
                       (access(database.c_str(), W_OK) == 0 ? O_RDWR : O_RDONLY) | O_CLOEXEC)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "database " + file_);
}

WriterLock::~WriterLock() { close(descriptor_); }

// This kind of lock does not record its process, so the range's length carries the process id.
bool WriterLock::try_take() const {
  Range range = first_bytes(getpid());
  if (fcntl(descriptor_, F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  if (errno == EBADF) throw std::runtime_error(fmt::format("database {} is not writable", file_));
  throw std::system_error(errno, std::generic_category(), "cannot lock database " + file_);
}

std::string WriterLock::holder() const {
  Range range = first_bytes(0);
  if (fcntl(descriptor_, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK)
    return describe_process(0);
  return describe_process(range.l_start == 0 ? range.l_len : range.l_pid);
}

}  // namespace opbench::results
