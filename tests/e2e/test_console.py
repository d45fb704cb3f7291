"""Runs each of console/tests in Chromium, against a server and a lake of its own."""

import os
import shutil
import subprocess

import pytest
from rigs.limno import ROOT
from rigs.process import KEY, SECRET, environment, free_port

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


@pytest.fixture(scope="module")
def chromium():
    for name in [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS:
        if path := shutil.which(name):
            return path
    pytest.fail(
        "Chromium was not found. Install it (on Debian: apt-get install chromium), or set CHROMIUM to its path.",
        pytrace=False,
    )


@pytest.mark.parametrize("script", sorted((ROOT / "console" / "tests").glob("*.test.ts")), ids=lambda path: path.stem)
def test_in_chromium(script, chromium, limno, lake):
    reader = limno.json("keys", "add", "reader", "--read-only")
    s3_port = free_port()  # For a script that plays a bucket.
    with limno.serve("--allow-local", lake, env={"AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3_port}"}) as server:
        settings = {
            "CHROMIUM": chromium,
            "SERVER_URL": server.url,
            "LAKE": lake,
            "S3_PORT": s3_port,
            "KEY_ID": KEY,
            "KEY_SECRET": SECRET,
            "READ_ONLY_KEY_ID": reader["access_key_id"],
            "READ_ONLY_KEY_SECRET": reader["secret_access_key"],
        }
        done = subprocess.run(["node", script], env=environment(settings), capture_output=True, text=True, timeout=900)
    if done.returncode != 0:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
