#pragma once

#include "harness/inputs/replay.h"
#include "harness/inputs/watch.h"

namespace opbench::harness {

// A tracker follows the files that cases use. It archives their code, gives each baseline its own
// versions, and says what has changed that it cannot give.
class Tracker {
 public:
  // It is given the inputs that must be archived.
  using Archiver = std::function<void(const results::Inputs&)>;

  Tracker(const Subject& subject, InputPlan plan, ProcessOptions options, Archiver archive = {});

  // Completes the pairings of a group, before it is first timed.
  void prepare(GroupRecord& group);

  // A GPU may admit only one process at a time, so prepare() calls this before a watched one starts
  // it.
  std::function<void()> free_gpu = [] {};

 private:
  Watch& watch_of(const BuildFile& file);
  void add_sources(const results::Inputs& recorded, Sighting& seen);
  void archive(const results::Inputs& inputs);
  void give_own_directory(const results::Inputs& today, Replayed& replayed) const;
  Sighting watch_baseline(const BuildFile& file, const Case& c, const Sighting& ours,
                          Replayed& replayed);
  void pair(results::CaseRecord& record, const Case& watched, const results::UsedFiles& today,
            Sighting& ours);

  const Subject& subject_;
  InputPlan plan_;
  ProcessOptions options_;
  Archiver archive_;
  Values wanted_;  // --with names these files and folders.
  Sorter sorter_;
  Sighting listing_;
  Replay of_baselines_{sorter_};
  Replay of_candidate_{sorter_};
  std::map<Values, Watch> watches_;
  std::set<std::string> archived_;
  std::optional<bool> has_gpu_;
};

}  // namespace opbench::harness
