#pragma once

#include <span>

#include "harness/subjects/launch/launch.h"

namespace opbench::harness {

// This is the memory of a traced process. It can fill the build's own code with breakpoints.
class Tracee {
 public:
  Tracee(pid_t id, const BuildFile& file);

  // Sets breakpoints on every byte of the code that has been loaded since the last call.
  void cover_new_code();
  void cover(std::uint64_t address, std::size_t size) const;
  void uncover(std::uint64_t address, std::size_t size) const;

  // Returns the original code from this address on. It is empty if the code is not the build's own.
  std::span<const std::uint8_t> code_at(std::uint64_t address) const;

  // What cannot be read is zero.
  std::uint64_t read(std::uint64_t address, std::size_t size) const;

  bool is_address(std::uint64_t value) const;
  // Returns a number as it is. An address in a system library becomes its place in that library,
  // and any other address becomes 1.
  std::uint64_t without_address(std::uint64_t value) const;

 private:
  struct Mapping {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::string permissions;
    std::uint64_t offset = 0;
    std::uint64_t inode = 0;
    std::string path;
  };

  void write(std::uint64_t address, std::span<const std::uint8_t> bytes) const;
  const Mapping* mapping_of(std::uint64_t address) const;

  pid_t id_;
  std::map<std::uint64_t, std::string> own_files_;  // The keys are their inodes.
  std::optional<Descriptor> memory_;
  std::vector<Mapping> mappings_;
  std::map<std::uint64_t, std::vector<std::uint8_t>>
      code_;  // The keys are the sections' addresses.
};

}  // namespace opbench::harness
