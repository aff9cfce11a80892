"""A real Slurm of one node with two pretend GPUs, on loopback, that lives in a scratch folder."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

_SEARCHED = f"{os.environ['PATH']}:/usr/sbin"
PROGRAMS = {
    name: shutil.which(name, path=_SEARCHED) for name in ("munged", "slurmctld", "slurmd", "sbatch")
}


def obstacle():
    """Why this machine cannot have one, if it cannot."""
    if absent := [name for name, path in PROGRAMS.items() if not path]:
        return f"Slurm is not installed: there is no {', '.join(absent)}"
    if not _address().startswith("127."):
        return "Slurm listens at the address of the host's name, which here is not loopback"
    return ""


def _address():
    try:
        return socket.gethostbyname(socket.gethostname())
    except OSError:
        return ""


def until(condition, seconds=300):
    """The deadline only keeps a broken run from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return result


class Slurm:
    def __init__(self, folder):
        self.env = {"SLURM_CONF": f"{folder}/slurm.conf"}
        # Jobs inherit this. Without it they would refuse to run, since their GPUs are pretend.
        self.env["STYLESTEER_ALLOW_CPU"] = "1"

    def __call__(self, *command):
        done = subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)
        return done.stdout.strip()

    def jobs(self):
        """As `scontrol` describes them, in the order of submission."""
        lines = self("scontrol", "--oneliner", "show", "job").splitlines()
        jobs = (dict(w.split("=", 1) for w in line.split() if "=" in w) for line in lines)
        return sorted(filter(None, jobs), key=lambda job: int(job["JobId"]))


@contextmanager
def running():
    # Not under pytest's folder: a socket's path must be short.
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as daemons:
        folder, slurm = Path(scratch), Slurm(scratch)
        _configure(folder)

        def start(name, *arguments):
            log = daemons.enter_context((folder / f"{name}.out").open("w"))
            command, env = [PROGRAMS[name], *arguments], os.environ | slurm.env
            daemon = subprocess.Popen(command, env=env, stdout=log, stderr=log)
            daemons.callback(daemon.wait)
            daemons.callback(daemon.terminate)
            return daemon

        files = (f"--{each}-file={folder}/munge.{each}" for each in ("key", "pid", "seed"))
        start("munged", "-F", "--force", f"--socket={folder}/munge", *files)
        until((folder / "munge").exists, 60)
        both = start("slurmctld", "-D"), start("slurmd", "-D", "-N", "node")

        def ready():
            logs = [path.read_text() for path in folder.glob("*.out")]
            assert all(each.poll() is None for each in both), logs
            return slurm("sinfo", "-h", "-p", "light", "-o", "%t") == "idle"

        until(ready, 120)
        try:
            yield slurm
        finally:
            if left := slurm("squeue", "-h", "-o", "%i").split():
                slurm("scancel", *left)
                until(lambda: not slurm("squeue", "-h"), 120)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _configure(folder):
    user, host = getpass.getuser(), socket.gethostname().split(".")[0]
    folder.chmod(0o755)
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(64))
    # Slurm takes any character device for a GPU.
    for number, device in enumerate(("/dev/zero", "/dev/full")):
        (folder / f"card{number}").symlink_to(device)
    (folder / "gres.conf").write_text(f"Name=gpu Type=pretend File={folder}/card[0-1]\n")
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}({_address()})",
        "SlurmctldPort": _free_port(),
        "SlurmdPort": _free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "AuthInfo": f"socket={folder}/munge",
        "SlurmUser": user,
        "SlurmdUser": user,
        "StateSaveLocation": folder / "controller",
        "SlurmdSpoolDir": folder / "node",
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        "MailProg": shutil.which("true"),
        "MpiDefault": "none",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU_Memory",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1,bf_interval=1",
        "SlurmdParameters": "config_overrides",  # the node need not have what it claims
        "MinJobAge": 36000,  # `jobs` must still know the first job of a long run
        "GresTypes": "gpu",
        "NodeName": f"node NodeHostname={host} NodeAddr={_address()} CPUs=4 RealMemory=64000 "
        "Gres=gpu:pretend:2 Features=a100,h100",
    }
    lines = [f"{key}={value}" for key, value in settings.items()]
    lines += ["PartitionName=light Nodes=node Default=YES", "PartitionName=heavy Nodes=node"]
    (folder / "slurm.conf").write_text("\n".join(lines) + "\n")
