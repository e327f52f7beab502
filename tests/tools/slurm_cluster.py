"""A Slurm cluster of one node, on loopback, that lives in a temporary folder and uses nothing under /etc.

Run as a program, this is the cluster's keeper. It starts the daemons and, when its standard input closes,
kills them and all that they started. So no process is left, however the test ends.
"""

import contextlib
import ctypes
import os
import pwd
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
NEEDED = "munged", "slurmctld", "slurmd", "sbatch"
MISSING = [name for name in NEEDED if not shutil.which(name, path=SEARCH_PATH)]
MAX_ARRAY_SIZE = 20
PATIENCE_SECONDS = 300  # only there to end a hang
PR_SET_CHILD_SUBREAPER = 36

CONFIGURATION = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize={max_array_size}
MessageTimeout=60
BatchStartTimeout=120
KillWait=2
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=main Nodes=localhost Default=YES
PartitionName=brief Nodes=localhost MaxTime=30
"""


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.1)
    return result


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


class Cluster:
    def __init__(self, preload):
        """`preload` is the library built from preload/named_localhost.c."""
        self.folder = Path(tempfile.mkdtemp(prefix="worldscan-slurm-"))
        self.ports = free_ports()
        self.configure()
        # The tests may themselves run in a job of another cluster.
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_"))}
        self.environment["SLURM_CONF"] = str(self.folder / "slurm.conf")
        shutil.copy(preload, self.folder / "localhost.so")
        with open(self.folder / "log", "wb") as log:
            self.keeper = subprocess.Popen([sys.executable, __file__], cwd=self.folder, env=self.environment,
                                           stdin=subprocess.PIPE, stdout=log, stderr=log,
                                           start_new_session=True)

    def configure(self):
        (self.folder / "slurm.conf").write_text(CONFIGURATION.format(
            folder=self.folder, ports=self.ports, user=pwd.getpwuid(os.getuid()).pw_name,
            max_array_size=MAX_ARRAY_SIZE))
        (self.folder / "munge.key").write_bytes(os.urandom(128))
        (self.folder / "munge.key").chmod(0o600)
        for name in "state", "spool":
            (self.folder / name).mkdir()

    def wait_until_ready(self):
        def is_ready():
            is_listening = len(self.listening_addresses()) == 2
            return is_listening and self.run("sinfo", "-ho%T", check=False) == "idle\n"

        with contextlib.suppress(TimeoutError):
            wait_for(lambda: self.keeper.poll() is not None or is_ready(), "the node")
            if self.keeper.poll() is None:
                return
        raise RuntimeError("Slurm did not start:\n" + (self.folder / "log").read_text())

    def listening_addresses(self):
        """Those of the cluster's ports, in the kernel's hexadecimal."""
        tables = Path("/proc/net").glob("tcp*")
        rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
        listeners = [row[1].split(":") for row in rows if row[3] == "0A"]
        return [address for address, port in listeners if int(port, 16) in self.ports]

    def run(self, *command, check=True):
        result = subprocess.run(command, env=self.environment, text=True, capture_output=True, check=check)
        return result.stdout

    def stop(self):
        self.keeper.communicate()
        shutil.rmtree(self.folder)


def children():
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{os.getpid()}\n".encode() in status.read_bytes():
                yield int(status.parent.name)


def kill_descendants():
    """The children of those that die become this process's own, so each pass takes a generation."""
    while generation := list(children()):
        for child in generation:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def keep(folder):
    environment = {**os.environ, "PATH": SEARCH_PATH, "LD_PRELOAD": str(folder / "localhost.so")}
    daemons = []

    def start(*command):
        daemons.append(subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL))

    # --force: munged wants its socket's folder open to all, but here it serves one user.
    start("munged", "--foreground", "--force", "--origin=127.0.0.1", f"--socket={folder}/munge.socket",
          *(f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")))
    wait_for(lambda: (folder / "munge.pid").exists() or daemons[0].poll() is not None, "munged")
    start("slurmctld", "-D")
    start("slurmd", "-D", "-N", "localhost")
    while all(daemon.poll() is None for daemon in daemons) and not select.select([sys.stdin], [], [], 0.5)[0]:
        pass


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        keep(Path.cwd())
    finally:
        kill_descendants()
