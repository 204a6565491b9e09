#include "harness/subjects/library/changes/difference.h"

#include <stdexcept>
#include <unordered_set>

#include <boost/container_hash/hash.hpp>

namespace opbench::harness {
namespace {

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
      for (const auto& [target, offset] : pieces[i].links) {
        const bool is_function = pieces[target].is_code && !pieces[target].name.empty();
        boost::hash_combine(prints[i], is_function ? names[target] : before[target]);
        boost::hash_combine(prints[i], offset);
      }
    }
  }
  return prints;
}

}  // namespace

std::vector<Piece> changed_functions(const std::vector<Piece>& baseline,
                                     const std::vector<Piece>& candidate) {
  const std::vector<std::size_t> theirs = fingerprints_of(baseline);
  const std::unordered_set<std::size_t> known(theirs.begin(), theirs.end());
  std::vector<std::vector<std::size_t>> users(candidate.size());
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; const std::size_t print : fingerprints_of(candidate)) {
    for (const Piece::Link& link : candidate[i].links) users[link.piece].push_back(i);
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
    if (piece.is_code) {
      changed.push_back(piece);
    } else if (users[i].empty() && !piece.is_constant) {
      throw std::runtime_error("data has changed that any code may use");
    } else {
      waiting.insert(waiting.end(), users[i].begin(), users[i].end());
    }
  }
  return changed;
}

}  // namespace opbench::harness
