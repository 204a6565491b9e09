#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace opbench::harness {

// A piece of a build is a function, an object, or what lies between those: a literal, a
// jump table or a stub of the linker's. It holds no address, so it stays the same when it moves.
struct Piece {
  struct Link {
    std::size_t piece = 0;
    std::uint64_t offset = 0;  // The address lies this far into that piece.
    bool is_jump = false;      // A call is one too.
  };

  std::string name;  // It is empty if no symbol covers the piece.
  bool is_code = false;
  std::uint64_t file_offset = 0;
  std::uint64_t size = 0;
  std::uint64_t content = 0;  // This is a hash of its bytes, with the addresses blanked.
  std::vector<Link> links = {};
  bool is_constant = false;  // Instructions load it, and its value is in their pieces' content.
};

// Returns the code and data that the CPU uses. Throws std::runtime_error, with the reason, if the
// file cannot be taken apart.
std::vector<Piece> read_pieces(const std::filesystem::path& file);

}  // namespace opbench::harness
