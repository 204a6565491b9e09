import sqlite3
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from . import read


class ReadTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name, "what? #1 50%.db")

    def test_each_view_is_a_list_of_dicts(self) -> None:
        with closing(sqlite3.connect(self.file)) as database:
            database.executescript(
                "PRAGMA application_id = 0x4f504243; CREATE TABLE run (id);"
                "INSERT INTO run VALUES (1), (2); CREATE VIEW runs AS SELECT id AS run FROM run"
            )
        rows = [{"run": 1}, {"run": 2}]
        self.assertEqual(dict(read(self.file)), {"runs": rows})
        self.assertEqual(read(self.file).runs, rows)
        self.assertEqual(read(str(self.file), "runs"), rows)
        with self.assertRaisesRegex(KeyError, "run is no view; there are runs"):
            read(self.file, "run")

    def test_a_missing_database_is_not_made(self) -> None:
        with self.assertRaisesRegex(FileNotFoundError, "there is no database"):
            read(self.file)
        self.assertFalse(self.file.exists())

    def test_another_file_is_refused(self) -> None:
        self.file.write_text("case,time\n" * 20)
        with self.assertRaisesRegex(ValueError, "is not an opbench database"):
            read(self.file)
