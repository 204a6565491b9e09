#pragma once

#include "harness/plan/plan.h"

namespace opbench::harness {

// This reads what stored runs say of their cases' inputs. Many cases share a list or a run, so each
// is read once.
class StoredVersions {
 public:
  // This says where a case's inputs are stored. The list is empty if the case was not watched.
  struct Source {
    std::int64_t run = 0;
    std::string list = {};
  };

  StoredVersions(Database& database, const Subject& subject, bool trusts_others);

  // The build was measured in `first`, and last found as fast in `latest`. Returns what has changed
  // among the libraries and packages of those runs that neither its file nor its inputs bring.
  results::BlindSpot add(const Case& c, const BuildFile& file, const Source& first,
                         const Source& latest);

  // Returns whether the list has nothing but system files, and those are as they were.
  bool is_plain(const std::string& list);

  // Returns the versions of the cases that were added. They no longer need the database.
  VersionOf versions() const;

  const std::vector<Dependency>& dependencies_of(std::int64_t run);

 private:
  struct Stored {
    Version version;
    bool is_recorded = false;
    results::BlindSpot changes = {};
  };

  Stored read(const BuildFile& file, const Source& first, const Source& latest);

  Database& database_;
  const Subject& subject_;
  bool trusts_others_;
  Sorter sorter_;
  std::map<Values, std::shared_ptr<const Stored>> by_source_;
  std::map<std::string, std::shared_ptr<const Stored>> by_case_;
  std::map<std::string, bool> plain_lists_;
  std::map<std::int64_t, std::vector<Dependency>> dependencies_;
  std::shared_ptr<std::map<std::string, std::string>> copies_ =
      std::make_shared<std::map<std::string, std::string>>();
};

}  // namespace opbench::harness
