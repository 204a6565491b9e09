#include "harness/code/difference.h"

#include <fstream>
#include <stdexcept>
#include <unordered_set>

#include <boost/container_hash/hash.hpp>

#include "harness/code/elf.h"
#include "harness/code/pieces.h"
#include "harness/pairing/arm.h"

namespace opbench::harness {
namespace {

constexpr char kTrap = '\xcc';
// Stubs and tables of pointers differ only in what they lead to, at most this many links away.
constexpr int kLinksFollowed = 3;

// A link to a function counts by the function's name, so a change in it does not spread to its
// callers. Anything else counts by what it holds.
std::vector<std::size_t> fingerprints_of(const std::vector<Piece>& pieces) {
  std::vector<std::size_t> names;
  for (const Piece& piece : pieces) names.push_back(std::hash<std::string>()(piece.name));
  std::vector<std::size_t> prints(pieces.size());
  for (int round = 0; round <= kLinksFollowed; ++round) {
    const std::vector<std::size_t> before = prints;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      prints[i] = names[i];
      boost::hash_combine(prints[i], pieces[i].content);
      for (const auto& [target, offset, is_jump] : pieces[i].links) {
        const bool is_function = pieces[target].is_code && !pieces[target].name.empty();
        boost::hash_combine(prints[i], is_function ? names[target] : before[target]);
        boost::hash_combine(prints[i], offset);
      }
    }
  }
  return prints;
}

// A caller counts as changed, since it may make its call too seldom to be seen.
std::vector<Piece> changed_functions(const std::vector<Piece>& baseline,
                                     const std::vector<Piece>& candidate) {
  const std::vector<std::size_t> theirs = fingerprints_of(baseline);
  const std::unordered_set<std::size_t> known(theirs.begin(), theirs.end());
  std::vector<std::vector<std::size_t>> users(candidate.size());
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; const std::size_t print : fingerprints_of(candidate)) {
    for (const Piece::Link& link : candidate[i].links) {
      if (link.is_jump || !candidate[link.piece].is_code) users[link.piece].push_back(i);
    }
    if (!known.contains(print)) waiting.push_back(i);
    ++i;
  }
  std::vector<Piece> changed;
  for (std::vector<bool> is_seen(candidate.size()); !waiting.empty();) {
    const std::size_t i = waiting.back();
    waiting.pop_back();
    if (is_seen[i]) continue;
    is_seen[i] = true;
    const Piece& piece = candidate[i];
    if (piece.is_code) changed.push_back(piece);
    if (!piece.is_code && users[i].empty() && !piece.is_constant)
      throw Failure("data has changed that any code may use");
    waiting.insert(waiting.end(), users[i].begin(), users[i].end());
  }
  return changed;
}

bool have_same_libraries(const BuildFile& a, const BuildFile& b) {
  return std::ranges::equal(a.libraries, b.libraries, [](const Dependency& x, const Dependency& y) {
    return x.name == y.name &&
           ((x.hash == y.hash && !x.hash.empty()) || have_same_image(x.path, y.path));
  });
}

}  // namespace

bool are_same_stripped(const BuildFile& first, const BuildFile& second) {
  return have_same_image(first.path, second.path) && have_same_libraries(first, second);
}

void write_trapped(const BuildFile& baseline, const BuildFile& candidate, const std::string& copy) {
  if (!have_same_libraries(baseline, candidate))
    throw Failure("a shared library of the build has changed");
  const std::vector<Piece> changed =
      changed_functions(read_pieces(baseline.path), read_pieces(candidate.path));
  std::ofstream stream(copy, std::ios::binary);
  stream << std::ifstream(candidate.path, std::ios::binary).rdbuf();
  for (const Piece& function : changed)
    stream.seekp(static_cast<std::streamoff>(function.file_offset))
        << std::string(function.size, kTrap);
  if (!stream.flush()) throw std::runtime_error("the build cannot be copied");
}

}  // namespace opbench::harness
