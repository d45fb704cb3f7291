"""A crawl on a standalone Spark cluster of two workers, one of which is killed in the middle of a task."""

import contextlib
import os
import signal
from pathlib import Path

import pyspark
from rigs.limno import PROGRAM, ROOT, Limno
from rigs.process import Daemon, free_port, is_listening
from rigs.shared_crawl import varied_lake, whole_catalog

SPARK = Path(pyspark.__file__).parent
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

# The first task of the last round says whose it is, and hangs for as long as that worker lives.
LIMNO_THAT_HANGS_ONCE = """#!/bin/bash
if [[ $1 == worker && $* != *--shallow* ]] && mkdir {folder}/hung 2>/dev/null; then
  touch {folder}/hung/$CLUSTER_MEMBER
  exec tail --pid=$(cat {folder}/$CLUSTER_MEMBER.pid) -f /dev/null
fi
exec {program} "$@"
"""


@contextlib.contextmanager
def member(folder, name, role, *arguments):
    """A master or a worker, in a process group with all that it starts."""
    command = [SPARK / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1", "--webui-port", 0]
    options = f"{SMALL_JVM} -Dspark.master.rest.enabled=false"
    env = {"CLUSTER_MEMBER": name, "SPARK_DAEMON_JAVA_OPTS": options}
    daemon = Daemon([*command, *arguments], folder / f"{name}.log", env, process_group=0)
    (folder / f"{name}.pid").write_text(str(daemon.process.pid))
    try:
        yield daemon
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(daemon.process.pid, signal.SIGKILL)
        daemon.process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_catalog_of_one_machine(limno, lake, tmp_path, monkeypatch):
    alone = Limno(tmp_path / "alone")
    alone.crawl(varied_lake(lake, days=12), "--exclude", "scratch/**")
    program = tmp_path / "limno"
    program.write_text(LIMNO_THAT_HANGS_ONCE.format(folder=tmp_path, program=PROGRAM))
    program.chmod(0o755)
    for name, value in {"SPARK_HOME": SPARK, "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_DIRS": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    port = free_port()
    url = f"spark://127.0.0.1:{port}"

    with contextlib.ExitStack() as cluster:
        master = cluster.enter_context(member(tmp_path, "master", "master.Master", "--port", port))
        master.wait_until(lambda: is_listening(port))
        workers = {
            name: cluster.enter_context(
                member(tmp_path, name, "worker.Worker", "--cores", 1, "--work-dir", tmp_path / name, url)
            )
            for name in ("first", "second")
        }
        settings = ["ui.enabled=false", "driver.host=127.0.0.1", f"executor.extraJavaOptions={SMALL_JVM}"]
        submit = [SPARK / "bin/spark-submit", "--master", url, "--driver-java-options", SMALL_JVM]
        submit += [f"--conf=spark.{setting}" for setting in settings]
        crawl = ["--limno", program, "--tasks", 3, lake, "--database", "db", "--exclude", "scratch/**"]
        crawl += ["--copy", "never"]
        command = [*submit, ROOT / "tools/spark_crawl.py", *crawl]
        job = cluster.enter_context(Daemon(command, tmp_path / "job.log", limno.env, cwd=tmp_path))

        (victim,) = job.wait_until(lambda: list(tmp_path.glob("hung/*")), 600)
        os.killpg(workers[victim.name].process.pid, signal.SIGKILL)
        workers[victim.name].process.wait()
        assert job.process.wait(600) == 0, job.output()[-3000:]
    assert "Lost executor" in job.output()
    assert whole_catalog(limno) == whole_catalog(alone)
