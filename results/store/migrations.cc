#include <array>

#include "results/store/schema.h"

namespace opbench::results {
namespace {

constexpr std::string_view kVersion1 = R"sql(
CREATE TABLE machine (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL UNIQUE,
  processor TEXT NOT NULL,
  caches TEXT NOT NULL,
  cores INTEGER NOT NULL,
  gpu TEXT
);

CREATE TABLE build (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  library TEXT NOT NULL,
  compiler TEXT NOT NULL,
  flags TEXT NOT NULL,
  openmp_runtime TEXT
);

CREATE TABLE run (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uuid TEXT NOT NULL UNIQUE,
  started TEXT NOT NULL,
  finished TEXT,
  seconds REAL,
  command TEXT NOT NULL,
  suite TEXT,
  label TEXT,
  git_commit TEXT,
  git_dirty INTEGER,
  machine_id INTEGER NOT NULL REFERENCES machine,
  build_id INTEGER REFERENCES build,
  library_path TEXT,
  isa TEXT,
  openmp_settings TEXT,
  threshold REAL NOT NULL,
  omp_tolerance REAL NOT NULL,
  planned_cases INTEGER NOT NULL,
  version TEXT NOT NULL
);

CREATE TABLE bench_case (
  id INTEGER PRIMARY KEY,
  library TEXT NOT NULL,
  name TEXT NOT NULL,
  op TEXT, pass TEXT, dtype TEXT, shape TEXT, elements INTEGER, mode TEXT, threads INTEGER,
  request TEXT, device TEXT, alignment TEXT, storage TEXT, density REAL, backend TEXT,
  attributes TEXT,  -- "key=value/key=value"
  UNIQUE (name, library)
);

CREATE TABLE result (
  run_id INTEGER NOT NULL REFERENCES run,
  case_id INTEGER NOT NULL REFERENCES bench_case,
  verdict TEXT NOT NULL,
  evidence TEXT NOT NULL,
  note TEXT,
  time_ns REAL,
  threads_used INTEGER,
  route TEXT,
  bytes INTEGER,
  ratio REAL, ratio_low REAL, ratio_high REAL,
  baseline_id INTEGER REFERENCES build,
  PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;

CREATE TABLE trial (
  run_id INTEGER NOT NULL,
  case_id INTEGER NOT NULL,
  process INTEGER NOT NULL,
  iterations INTEGER NOT NULL,
  threads INTEGER NOT NULL,
  slices TEXT NOT NULL,  -- A JSON array: the nanoseconds that `iterations` calls took, by round.
  baseline_threads INTEGER,
  baseline_slices TEXT,
  distrust TEXT,
  PRIMARY KEY (run_id, case_id, process),
  FOREIGN KEY (run_id, case_id) REFERENCES result ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE decision (
  run_id INTEGER NOT NULL,
  case_id INTEGER NOT NULL,  -- The auto case.
  always_ns REAL NOT NULL, auto_ns REAL NOT NULL, never_ns REAL NOT NULL,
  threads_used INTEGER NOT NULL,
  regret REAL NOT NULL, regret_low REAL NOT NULL, regret_high REAL NOT NULL,
  verdict TEXT NOT NULL,
  success INTEGER,
  note TEXT,
  PRIMARY KEY (run_id, case_id),
  FOREIGN KEY (run_id, case_id) REFERENCES result ON DELETE CASCADE
) WITHOUT ROWID;

-- Every move of a baseline. A case's newest row that applies to a machine is in force there.
CREATE TABLE baseline (
  id INTEGER PRIMARY KEY,
  case_id INTEGER NOT NULL REFERENCES bench_case,
  machine_id INTEGER REFERENCES machine,  -- NULL: every machine.
  build_id INTEGER NOT NULL REFERENCES build,
  run_id INTEGER NOT NULL REFERENCES run,
  cause TEXT NOT NULL
);
CREATE INDEX baseline_by_case ON baseline (case_id);
)sql";

constexpr std::string_view kVersion2 = R"sql(
ALTER TABLE run ADD compared_base TEXT;
ALTER TABLE run ADD compared_candidate TEXT;
ALTER TABLE result ADD threshold REAL;  -- NULL: the run's.
ALTER TABLE bench_case ADD policy TEXT DEFAULT 'ours';
ALTER TABLE bench_case ADD cache TEXT DEFAULT 'warm';

CREATE TABLE dependency (
  run_id INTEGER NOT NULL REFERENCES run,
  position INTEGER NOT NULL,  -- Each comes after those that it needs.
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- Who put a build into the archive, and so may load it from there unasked.
CREATE TABLE keeper (
  build_id INTEGER NOT NULL REFERENCES build,
  account TEXT,  -- NULL: anyone.
  UNIQUE (build_id, account)
);
INSERT INTO keeper SELECT id, NULL FROM build;

CREATE TABLE waiver (
  id INTEGER PRIMARY KEY,
  action TEXT NOT NULL,  -- 'accept' or 'mute'
  pattern TEXT NOT NULL,
  library TEXT,  -- NULL: every library.
  who TEXT NOT NULL,
  at TEXT NOT NULL,
  reason TEXT NOT NULL,
  until TEXT,
  latest_run INTEGER  -- When it was recorded.
);

CREATE TABLE acceptance (
  waiver_id INTEGER NOT NULL REFERENCES waiver,
  case_id INTEGER NOT NULL REFERENCES bench_case,
  run_id INTEGER NOT NULL REFERENCES run,
  verdict TEXT NOT NULL,  -- Of the case, or 'wrong' for its decision.
  threads_used INTEGER NOT NULL
);
CREATE INDEX acceptance_by_case ON acceptance (case_id);
)sql";

constexpr std::string_view kVersion3 = R"sql(
ALTER TABLE run ADD gpu_problem TEXT;
ALTER TABLE run ADD imported_library TEXT;  -- An imported run has no build to name it.
ALTER TABLE run ADD plan TEXT;
ALTER TABLE run ADD shard INTEGER;  -- NULL once it is merged.
ALTER TABLE run ADD shards INTEGER;
ALTER TABLE result ADD copy_ns REAL;
ALTER TABLE result ADD shard INTEGER;  -- In a merged run.

-- The cases of a run that have no final verdict yet.
CREATE TABLE agenda (
  run_id INTEGER NOT NULL REFERENCES run,
  case_id INTEGER NOT NULL REFERENCES bench_case,
  position INTEGER NOT NULL,
  threshold REAL,
  shard INTEGER,
  PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;

-- The parts of a merged run.
CREATE TABLE shard (
  run_id INTEGER NOT NULL REFERENCES run,
  number INTEGER NOT NULL,
  uuid TEXT NOT NULL UNIQUE,
  started TEXT NOT NULL,
  finished TEXT,
  seconds REAL,
  machine_id INTEGER NOT NULL REFERENCES machine,
  build_id INTEGER NOT NULL REFERENCES build,
  isa TEXT,
  openmp_settings TEXT,
  planned_cases INTEGER NOT NULL,
  gpu_problem TEXT,
  PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

-- A copy of a few of each run's times: the same cases every night, and quick to read.
CREATE TABLE gauge (
  run_id INTEGER NOT NULL REFERENCES run,
  case_id INTEGER NOT NULL,
  time_ns REAL NOT NULL,
  verdict TEXT NOT NULL,
  PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;
INSERT INTO gauge SELECT run_id, case_id, time_ns, verdict FROM (
  SELECT run_id, case_id, time_ns, verdict,
         row_number() OVER (PARTITION BY run_id ORDER BY case_id * 2654435761 % 4294967296) AS place
  FROM result WHERE time_ns > 0)
WHERE place <= 64;

CREATE TABLE counter (
  run_id INTEGER NOT NULL,
  case_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  value REAL NOT NULL,
  PRIMARY KEY (run_id, case_id, name),
  FOREIGN KEY (run_id, case_id) REFERENCES result ON DELETE CASCADE
) WITHOUT ROWID;
)sql";

constexpr std::string_view kVersion4 = R"sql(
ALTER TABLE result ADD gap TEXT;  -- Why it was not wholly compared with its baseline.
ALTER TABLE result ADD value REAL;  -- Of a metric other than time.
ALTER TABLE bench_case ADD metric TEXT DEFAULT 'time';
ALTER TABLE bench_case ADD unit TEXT DEFAULT 'ns';
ALTER TABLE decision ADD shared INTEGER;  -- The base of a comparison makes it too.
ALTER TABLE run ADD shift_since TEXT;  -- The UUID of the imported run from which all cases moved.
ALTER TABLE run ADD shift_ratio REAL;

UPDATE result SET gap = CASE
  WHEN verdict = 'missing' THEN 'vanished'
  WHEN note LIKE 'baseline % is of no use: %' THEN 'baseline'
  WHEN note LIKE '%--trust-archive%' THEN 'untrusted'
  WHEN note LIKE '%another architecture%' THEN 'architecture'
  WHEN note LIKE '% changed since run %' THEN 'dependency'
  ELSE 'archive' END
WHERE baseline_id NOT NULL AND (verdict IN ('missing', 'new')
  OR evidence = 'history' AND verdict != 'environment'
  OR verdict = 'inconclusive' AND ratio IS NULL AND evidence = 'none');

CREATE TABLE noise_sample (
  run_id INTEGER NOT NULL REFERENCES run, case_id INTEGER NOT NULL, time_ns REAL NOT NULL,
  verdict TEXT NOT NULL, PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;
INSERT INTO noise_sample SELECT * FROM gauge;
DROP TABLE gauge;

-- What the command line said of the run's subject. A program's arguments have the name '--'.
CREATE TABLE run_option (
  run_id INTEGER NOT NULL REFERENCES run, position INTEGER NOT NULL, name TEXT NOT NULL,
  value TEXT NOT NULL, PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

CREATE INDEX run_by_date ON run (started);
-- The few results and decisions that stay open until they are measured again.
CREATE INDEX open_result ON result (case_id)
WHERE verdict IN ('slower', 'failed') OR gap NOT IN ('system', 'history');
CREATE INDEX wrong_decision ON decision (case_id) WHERE verdict = 'wrong';
)sql";

constexpr std::string_view kVersion5 = R"sql(
ALTER TABLE bench_case ADD layout TEXT DEFAULT 'contiguous';
ALTER TABLE bench_case ADD data TEXT DEFAULT 'uniform';
ALTER TABLE bench_case ADD idle TEXT DEFAULT '0';
ALTER TABLE bench_case ADD dimensions TEXT;  -- A JSON object of the shape's extents, by name.
ALTER TABLE result ADD flops REAL;  -- Of one call.
ALTER TABLE result ADD peak_gflop_per_s REAL;  -- The machine's, for the case's dtype and threads.
ALTER TABLE result ADD peak_gb_per_s REAL;  -- The machine's, for as many bytes and threads.
ALTER TABLE result ADD spread REAL;  -- The distance between the quartiles of its samples.
ALTER TABLE result ADD baseline_value REAL;  -- Of a metric other than time.
)sql";

constexpr std::string_view kVersion6 = R"sql(
ALTER TABLE run ADD timing INTEGER NOT NULL DEFAULT 1;  -- The way in which its cases were timed.
)sql";

constexpr std::string_view kVersion7 = R"sql(
ALTER TABLE run ADD account TEXT;  -- The login that made it, and archived its inputs.
ALTER TABLE run ADD yardstick_ns REAL;  -- The time of a fixed loop.
ALTER TABLE result ADD inputs TEXT;  -- The name of its list in `input`. NULL: it was not watched.

-- Cases and runs that use the same files share a list. An empty list has no rows.
CREATE TABLE input (
  list TEXT NOT NULL, path TEXT NOT NULL, kind TEXT NOT NULL, hash TEXT NOT NULL,
  PRIMARY KEY (list, path)
) WITHOUT ROWID;

-- The files that a subject has been seen to write.
CREATE TABLE output (
  library TEXT NOT NULL, path TEXT NOT NULL, kind TEXT NOT NULL, hash TEXT NOT NULL,
  PRIMARY KEY (library, path)
) WITHOUT ROWID;
)sql";

constexpr std::string_view kVersion8 = R"sql(
-- A run of several subjects has a row for each. Those share their number.
ALTER TABLE run ADD number INTEGER;
ALTER TABLE run ADD git_branch TEXT;  -- NULL: its ancestors were not looked up, so all runs are.
ALTER TABLE run ADD place TEXT;  -- Its commit, with '+' if it had changes, or else its UUID.
UPDATE run SET number = id, place = iif(git_commit IS NULL OR command = 'import', uuid, git_commit);
CREATE INDEX run_by_number ON run (number);
CREATE INDEX run_by_build ON run (build_id);

CREATE TABLE ancestry (
  library TEXT NOT NULL, place TEXT NOT NULL, ancestor TEXT NOT NULL,
  PRIMARY KEY (library, place, ancestor)
) WITHOUT ROWID;
-- A line of commits keeps the baselines that it was judged by, wherever those came from.
INSERT OR IGNORE INTO ancestry
SELECT coalesce(run.imported_library, build.library), run.place, origin.place
FROM (SELECT DISTINCT run_id, baseline_id FROM result WHERE baseline_id NOT NULL) used
JOIN (SELECT DISTINCT run_id, build_id FROM baseline) move
  ON move.build_id = used.baseline_id AND move.run_id < used.run_id
JOIN run ON run.id = used.run_id AND run.command = 'run' JOIN build ON build.id = run.build_id
JOIN run origin ON origin.id = move.run_id AND origin.place != run.place;

-- What each run made of a finding. The row of the run that opened it has run_id = opened_id.
CREATE TABLE finding (
  case_id INTEGER NOT NULL REFERENCES bench_case,
  run_id INTEGER NOT NULL REFERENCES run,
  kind TEXT NOT NULL,  -- 'slower' or 'wrong'
  opened_id INTEGER NOT NULL,
  state TEXT NOT NULL,  -- 'measured', 'carried' or 'mended'
  measured_id INTEGER NOT NULL,  -- The last run that measured it.
  PRIMARY KEY (case_id, run_id, kind, opened_id)
) WITHOUT ROWID;
CREATE INDEX finding_by_run ON finding (run_id);

-- Two cases are one benchmark.
CREATE TABLE rename (
  former_id INTEGER NOT NULL REFERENCES bench_case,
  case_id INTEGER NOT NULL REFERENCES bench_case,
  run_id INTEGER REFERENCES run  -- It holds for this run's descendants. NULL: someone said so.
);

ALTER TABLE waiver ADD git_commit TEXT;  -- Its trailer made the statement.
ALTER TABLE result ADD baseline_run INTEGER;  -- That run made its baseline one.
ALTER TABLE result ADD since INTEGER;  -- The number of the imported run from which it is slower.
UPDATE result SET since = CAST(substr(note, 11) AS INTEGER)
WHERE verdict = 'slower' AND note GLOB 'since run *';
UPDATE result SET evidence = 'none' WHERE evidence = 'regret';

-- Results and decisions that only repeated an open finding become what was measured.
INSERT OR IGNORE INTO agenda SELECT run_id, case_id, -1, threshold, shard FROM result
WHERE gap = 'budget';
DELETE FROM decision WHERE (run_id, case_id) IN (
  SELECT run_id, case_id FROM result WHERE gap = 'budget');
DELETE FROM result WHERE gap = 'budget';
UPDATE result SET evidence = 'none', ratio = NULL, ratio_low = NULL, ratio_high = NULL,
  verdict = CASE gap WHEN 'vanished' THEN 'missing' WHEN 'skip' THEN 'skipped' ELSE 'inconclusive' END,
  gap = nullif(gap, 'noise')
WHERE verdict = 'slower' AND gap IN ('noise', 'skip', 'vanished', 'baseline');
UPDATE decision SET verdict = 'inconclusive', note = NULL WHERE note GLOB 'it was wrong before,*';

ALTER TABLE agenda ADD baseline_id INTEGER REFERENCES build;
UPDATE agenda SET baseline_id = (
  SELECT move.build_id FROM baseline move JOIN run earlier ON earlier.id = move.run_id, run
  WHERE move.case_id = agenda.case_id AND run.id = agenda.run_id
    AND (earlier.started, earlier.id) < (run.started, run.id) ORDER BY move.id DESC);
)sql";

constexpr std::string_view kVersion9 = R"sql(
-- The parallel regions of an audited case.
CREATE TABLE region (
  run_id INTEGER NOT NULL,
  case_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  module TEXT NOT NULL, module_offset INTEGER NOT NULL,
  function TEXT, file TEXT, line INTEGER,
  calls REAL NOT NULL,  -- In one call of the case.
  threads_used INTEGER NOT NULL,
  auto_ns REAL NOT NULL, never_ns REAL, always_ns REAL,  -- Of one call of the region.
  ratio REAL, ratio_low REAL, ratio_high REAL,  -- Of the case, to its time with the region forced.
  lost_ns REAL NOT NULL,
  verdict TEXT NOT NULL,
  note TEXT,
  advice TEXT,
  PRIMARY KEY (run_id, case_id, position),
  FOREIGN KEY (run_id, case_id) REFERENCES result ON DELETE CASCADE
) WITHOUT ROWID;
)sql";

constexpr std::string_view kVersion10 = R"sql(
-- Otherwise a rename would check every view, and those are made anew afterwards.
PRAGMA legacy_alter_table = ON;
ALTER TABLE agenda RENAME TO pending;
ALTER TABLE keeper RENAME TO build_owner;
PRAGMA legacy_alter_table = OFF;

-- What `explain` last said of a result. Only a frame of the flame graph has the last five columns.
CREATE TABLE diagnosis (
  run_id INTEGER NOT NULL,
  case_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  section TEXT NOT NULL,  -- 'cause', 'caveat', 'same_cause', 'evidence' or 'frame'
  text TEXT NOT NULL,
  depth INTEGER, start REAL, width REAL, before_ns REAL, now_ns REAL,
  PRIMARY KEY (run_id, case_id, position),
  FOREIGN KEY (run_id, case_id) REFERENCES result ON DELETE CASCADE
) WITHOUT ROWID;
)sql";

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr std::array kSteps{kVersion1, kVersion2, kVersion3, kVersion4, kVersion5,
                                     kVersion6, kVersion7, kVersion8, kVersion9, kVersion10};
  return kSteps;
}

}  // namespace opbench::results
