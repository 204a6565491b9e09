"""Walks through the site and the HTML report in Chromium. $OPBENCH names the program."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

SKIPPED = 77
DRIVER = shutil.which("chromedriver")
if DRIVER is None:
    print("skipped: needs chromium-driver")
    sys.exit(SKIPPED)

from selenium import webdriver  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402
from selenium.webdriver.common.by import By  # noqa: E402
from selenium.webdriver.common.keys import Keys  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

PROGRAM = Path(os.environ["OPBENCH"])
HOSTILE = "=1|</script><img src=x onerror=alert(1)>&run=2#'\" %20 (a)"
SLOW = "scale/forward/float32/4096/auto"
HOST = "https://example.org/team/kernels"


def shell(folder: Path, line: str) -> str:
    settings = {
        "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        "FIXTURES": str(PROGRAM.parent.parent / "harness"),
        "GIT_CONFIG_GLOBAL": "/dev/null",
        "OPBENCH_DB": "opbench.db",
    }
    return subprocess.run(
        ["bash", "-ec", line],
        cwd=folder,
        env=os.environ | settings,
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout


def make_history(folder: Path) -> list[str]:
    """Returns the commits of main. Its third makes a kernel ten times as slow."""
    for day in range(1, 41):
        context = {"date": f"2026-{1 + day // 28:02}-{1 + day % 28:02}", "executable": "imported"}
        cases = [{"name": HOSTILE, "real_time": (100 if day < 35 else 140) + day % 3 / 5}]
        (folder / f"{day}.json").write_text(json.dumps({"context": context, "benchmarks": cases}))
    return shell(
        folder,
        f"""opbench import *.json --label '<i>x' >/dev/null
        git init -qb main; git remote add origin {HOST}.git
        night() {{
          git -c user.name=a -c user.email=a@b commit -q --allow-empty -m "$1"
          cp "$FIXTURES/libfixture_$2.so" libmine.so
          opbench run --lib libmine.so --op scale,cube --shape 64,4096 --threshold 100% \\
            --omp-tolerance 100 --no-strict >&2 || (($? == 1))
        }}
        night first 1; night good 1; night bad 2; night still 2
        opbench explain {SLOW} >&2
        git checkout -qb topic; night exact 2
        opbench accept 'scale/*' --reason 'it is <b>exact</b>' --by ann >&2
        opbench site site >&2; opbench report 44 --html report.html
        git rev-list --reverse main""",
    ).split()


class Site(unittest.TestCase):
    folder: Path
    commits: list[str]
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.commits = make_history(cls.folder)
        options = webdriver.ChromeOptions()
        for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-background-networking"):
            options.add_argument(f"--{flag}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(DRIVER), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.emulate(1280, "light")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def emulate(self, width: int, scheme: str) -> None:
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def ask(self, expression: str) -> Any:
        return self.browser.execute_script(f"return {expression}")

    def shown(self, part: str = "") -> str:
        """Waits until the view is drawn and has this text, and returns all its text."""
        is_drawn = (
            "!document.querySelector('[aria-busy]')"
            " && [...document.querySelectorAll('canvas')].every(Chart.getChart)"
        )
        text = "document.querySelector('main').innerText"
        WebDriverWait(self.browser, 60).until(
            lambda _: self.ask(is_drawn) and part in self.ask(text), f"no {part!r} came"
        )
        return str(self.ask(text))

    def open(self, address: str, page: str = "site/index.html") -> str:
        self.browser.get("about:blank")
        self.browser.get(f"{(self.folder / page).as_uri()}{address}")
        return self.shown()

    def follow(self, link: str, part: str) -> str:
        self.browser.find_element(By.PARTIAL_LINK_TEXT, link).click()
        return self.shown(part)

    def series(self) -> list[Any]:
        first = "Chart.getChart(document.querySelector('canvas'))"
        return list(self.ask(f"{first}.data.datasets.map(one => [one.label, one.data.length])"))

    def test_the_front_page_leads_to_a_finding_its_case_its_commit_and_a_comparison(self) -> None:
        good, bad = self.commits[1:3]
        front = self.open("")
        self.assertRegex(
            front, rf"(?s)slower\s+fixture: scale/.*{bad[:8]}\s+last good {good[:8]}.*\smain\s"
        )
        self.follow("scale/forward", "Run 44: ")
        self.browser.find_element(By.CSS_SELECTOR, ".asked a").click()
        self.assertIn("This build became the baseline", self.shown("Against its baseline"))
        self.assertEqual(self.series(), [["this build", 4], ["its baseline", 3]])
        self.assertIn("Open findings that began here", self.follow(bad[:8], bad))
        self.assertEqual(
            self.ask("[...document.querySelectorAll('header a.host')].map(a => a.href)"),
            [f"{HOST}/commit/{bad}", f"{HOST}/compare/{good}...{bad}"],
        )
        compared = self.follow("Compare with", "From run 42")
        self.assertRegex(compared, rf"{SLOW}\t.*\t\+[\d,]{{3,}}% ±[\d,]+\tpaired")
        self.assertEqual(self.open(f"#compare={good[:7]}..{bad[:7]}"), compared)

    def test_a_case_shows_its_diagnosis_acceptance_and_overlays(self) -> None:
        text = self.open(f"#case={SLOW}&branch=topic&overlay=branch&by=date")
        self.assertRegex(text, r"ann accepted it on [\d-]+: it is <b>exact</b>")
        self.assertRegex(text, r"(?s)Diagnoses\s+In run 44.*location: ")
        self.assertEqual(self.series(), [["main", 4], ["topic", 5]])
        self.open("#case=cube/forward/float32/64/auto&overlay=mode")
        self.assertEqual(self.series(), [["always", 4], ["auto", 4], ["never", 4]])

    def test_names_stay_text_in_pages_and_addresses(self) -> None:
        self.open("")
        self.assertIn("<i>x", self.follow("onerror", "Run 40: imported"))
        self.assertRegex(self.follow("onerror", "Events"), r"\+(39|40)\.\d% from run 35")
        self.browser.refresh()
        self.assertIn(f"imported: {HOSTILE}\n", self.shown("Events"))
        self.assertEqual(self.series(), [["this build", 40]])
        self.assertEqual(self.ask("document.querySelectorAll('img, i').length"), 0)

    def test_the_keyboard_filters_and_opens_and_the_address_keeps_the_filter(self) -> None:
        self.open("#cases")
        self.browser.switch_to.active_element.send_keys("/")
        self.browser.switch_to.active_element.send_keys("4096 SCALE*/auto")
        self.assertNotIn("cube", self.shown(SLOW))
        self.browser.refresh()
        self.assertNotIn("cube", self.shown(SLOW))
        for key in ("/", Keys.ARROW_DOWN, Keys.ENTER):
            self.browser.switch_to.active_element.send_keys(key)
        self.assertIn(SLOW, self.shown("Against its baseline"))

    def test_every_view_fits_a_narrow_dark_window(self) -> None:
        self.emulate(380, "dark")
        views = ["", "runs", "cases", "run=44", f"case={SLOW}", "operator=cube", "compare=41..44"]
        for view in [*views, f"commit={self.commits[2]}"]:
            self.assertNotIn("cannot be shown", self.open(f"#{view}"))
            self.assertLessEqual(self.ask("document.documentElement.scrollWidth"), 380, view)
        background = self.ask("getComputedStyle(document.body).backgroundColor")
        self.assertEqual(background, "rgb(15, 19, 24)")

    def test_an_operator_has_a_heat_map_and_a_crossover(self) -> None:
        self.assertIn("OpenMP crossover over time", self.open("#operator=cube"))
        self.assertEqual(self.ask("document.querySelectorAll('.map a').length"), 2)
        self.assertEqual(sum(points for _, points in self.series()[1:]), 2 * 4)

    def test_what_is_not_there_is_named(self) -> None:
        self.assertIn("There is no run 99", self.open("#run=99"))
        self.assertIn("There is no case “x”", self.open("#case=x"))
        self.assertIn("No run has the number or the commit “zz”", self.open("#compare=41..zz"))

    def test_the_report_is_one_file_with_its_cases_histories(self) -> None:
        text = self.open("#filter=scale*auto", "report.html")
        self.assertRegex(text, r"(?s)^FAIL Run 44.*Why they are slower.*OpenMP modes by size")
        self.assertNotIn("cube/forward/float32/64/never", text)
        self.follow(SLOW, "Against its baseline")
        self.assertEqual(self.series(), [["this build", 4], ["its baseline", 3]])


if __name__ == "__main__":
    unittest.main()
