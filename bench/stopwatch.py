"""stopwatch.py OUTPUT COMMAND...: prints the command's seconds, CPU seconds and peak megabytes.

A child's peak memory starts from its parent's, so commands are started from this small process, of about 9 MB.
"""

import os
import sys
import time

output = (os.POSIX_SPAWN_OPEN, 1, sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=[output]), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
