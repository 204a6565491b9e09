#include "results/site/folder.h"

#include <atomic>
#include <fstream>
#include <future>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "results/error.h"
#include "results/file.h"
#include "results/site/page.h"
#include "results/site/site.h"
#include "results/store/lock.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

// Everything in this folder is ours, and it marks the page beside it as ours too.
constexpr const char* kDataFolder = "opbench-data";
constexpr unsigned kMostWriters = 4;

void check_site_folder(const fs::path& folder) {
  if (exists(folder) && !is_directory(folder))
    throw InputError(folder.string() + " is a file; name a folder");
  if (exists(folder / "index.html") && !exists(folder / kDataFolder)) {
    throw InputError(fmt::format(
        "{0} has an index.html that opbench did not write; name another folder, like {1}",
        folder.string(), (folder / "benchmarks").string()));
  }
}

// A piece gets its name only once it is whole.
void write_piece(Database& database, const Piece& piece, const fs::path& data) {
  const fs::path unfinished = data / (piece.folder() + ".part");
  create_directories(unfinished);
  for (const auto& [name, script] : piece.make(database)) save(unfinished / (name + ".js"), script);
  fs::rename(unfinished, data / piece.folder());
}

// Each further writer has a connection of its own. An old database is read through a copy, which
// is made only once.
void write_pieces(Database& database, const std::vector<Piece>& pieces, const fs::path& data) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](Database& own) {
    for (std::size_t i = 0; (i = next++) < pieces.size();) write_piece(own, pieces[i], data);
  };
  const unsigned writers =
      database.is_detached() ? 1 : std::min(std::thread::hardware_concurrency(), kMostWriters);
  std::vector<std::future<void>> others;
  while (others.size() + 1 < writers) {
    others.push_back(std::async(std::launch::async, [&] {
      Database own(database.file(), Database::Access::kRead);
      work(own);
    }));
  }
  work(database);
  for (std::future<void>& other : others) other.get();
}

}  // namespace

SiteUpdate write_site(Database& database, const fs::path& folder, const RepositoryLinks& links) {
  check_site_folder(folder);
  find_parts(database, std::nullopt);  // It throws if there are no runs.
  const fs::path data = folder / kDataFolder;
  create_directories(data);
  std::ofstream(data / "lock", std::ios::app).close();
  const WriterLock lock(data / "lock");
  if (!lock.try_take())
    throw std::runtime_error(
        fmt::format("{} is being written by {}", folder.string(), lock.holder()));
  Site site;
  database.snapshot([&] { site = plan_site(database, links); });
  std::vector<Piece> missing = site.pieces;
  std::erase_if(missing, [&](const Piece& piece) { return exists(data / piece.folder()); });
  write_pieces(database, missing, data);

  const auto is_run = [](const Piece& piece) { return piece.key.starts_with("run-"); };
  SiteUpdate update{std::ranges::count_if(site.pieces, is_run),
                    std::ranges::count_if(missing, is_run)};
  std::ostringstream scripts;
  scripts << site.index;
  std::set<fs::path> wanted{data / "lock"};
  for (const Piece& piece : site.pieces) {
    wanted.insert(data / piece.folder());
    if (is_run(piece)) scripts << std::ifstream(data / piece.folder() / "headline.js").rdbuf();
  }
  save(data / "index.part", page_around(scripts.str()));
  fs::rename(data / "index.part", folder / "index.html");
  for (const fs::path& old : std::vector<fs::path>(fs::directory_iterator(data), {})) {
    if (!wanted.contains(old)) remove_all(old);
  }
  update.bytes = static_cast<std::int64_t>(file_size(folder / "index.html"));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data))
    update.bytes += entry.is_regular_file() ? static_cast<std::int64_t>(entry.file_size()) : 0;
  return update;
}

}  // namespace opbench::results
