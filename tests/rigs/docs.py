import re
import subprocess

from rigs.limno import PROGRAM, ROOT
from rigs.process import environment


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


def run_example(limno, page):
    """Runs a page's first shell example in the folder of `limno`, and returns what it printed."""
    return run_script(limno, blocks(page, "sh")[0])


def run_script(limno, script):
    env = environment(limno.env)
    env["PATH"] = f"{PROGRAM.parent}:{env['PATH']}"
    done = subprocess.run(["bash", "-ec", script], cwd=limno.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
