"""Adds up the test cases in a Meson testlog.json. Meson itself counts only programs."""

import json
import re
import sys
from pathlib import Path

# For GoogleTest, Check and unittest: how many cases ran, and how many of those did not pass.
RAN = re.compile(r"(\d+) tests? from \d+ test suites? ran|%: Checks: (\d+)|^Ran (\d+) test", re.MULTILINE)
FAILED = re.compile(r"^ *(\d+) FAILED TEST|(?:, Failures: |, Errors: |failures=|errors=)(\d+)", re.MULTILINE)
SKIPPED = re.compile(r"\[  SKIPPED \] (\d+) test|skipped=(\d+)")
# The line in which each of them names a case that did not pass.
FAILED_CASE = re.compile(r"^(?:\[  FAILED  \] \w.* ms\)|\S+:\d+:[EF]:.*|(?:FAIL|ERROR): \w.*)$", re.MULTILINE)


def total(pattern: re.Pattern[str], output: str) -> int:
    return sum(int("".join(groups)) for groups in pattern.findall(output))


def main(log: Path) -> int:
    passed = failed = 0
    for program in map(json.loads, log.read_text().splitlines()):
        output = program.get("stdout", "") + program.get("stderr", "")
        if program["result"] == "SKIP":
            print(f"Not run: {program['name']}: {output.strip()}")
            continue
        ran = total(RAN, output)
        # A crash, or a program that ran nothing, reports no failure of its own.
        failures = max(total(FAILED, output), int(program["result"] != "OK" or ran == 0))
        if failures:
            for case in FAILED_CASE.findall(output) or [program["result"]]:
                print(f"FAILED: {program['name']}: {case}")
        passed += max(ran - failures - total(SKIPPED, output), 0)
        failed += failures
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
