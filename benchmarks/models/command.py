"""Runs `mcmc-lab`, and then prints its CPU seconds and its peak memory in MB on standard error."""

import re
import sys
import time
from pathlib import Path

from mcmc_lab.cli import main

if main():
    sys.exit(2)
# Not getrusage, whose peak includes that of the parent process.
peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
print(time.process_time(), int(peak) * 1024 / 1e6, file=sys.stderr)
