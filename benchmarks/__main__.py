"""Run every benchmark that needs only this environment, each in a process of its own."""

import subprocess
import sys

for name in "sliders", "descent", "tables", "pictures", "checks", "lessons", "setup_time":
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
