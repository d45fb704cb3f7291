"""OpenTofu with the AWS provider: what it applies must read back with no drift, before and after a change."""

import os
import shutil
import subprocess
from pathlib import Path

from rigs.process import environment


def test_apply_plan_change_and_destroy(limno, minio, tmp_path):
    shutil.copy(Path(__file__).with_name("catalog.tf"), tmp_path)
    with limno.serve(env=minio.env) as server:
        settings = {"TF_VAR_endpoint": server.url, "TF_VAR_bucket": minio.new_bucket(), "HOME": tmp_path}

        def tofu(*arguments):
            command = ["tofu", *arguments, "-no-color"]
            done = subprocess.run(command, cwd=tmp_path, env=environment(settings), capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

        tofu("init", f"-plugin-dir={os.environ['CONDA_PREFIX']}/plugins")
        for word in ("first", "second"):
            settings["TF_VAR_word"] = word
            tofu("apply", "-auto-approve")
            tofu("plan", "-detailed-exitcode")
            assert server.glue.get_crawler(Name="sales")["Crawler"]["Description"] == word
        tofu("destroy", "-auto-approve")
        glue = server.glue
        assert glue.get_databases()["DatabaseList"] + glue.get_crawlers()["Crawlers"] == []
        assert glue.get_classifiers()["Classifiers"] + glue.get_connections()["ConnectionList"] == []
