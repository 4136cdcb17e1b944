"""A real one-node SLURM on the loopback interface, with its own key, ports and folders."""
import getpass
import os
import secrets
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import BUILD, ROOT, environment, wait_for

CONFIGURATION = """
ClusterName=crowdspin
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
SlurmdParameters=config_overrides
KillWait=5
KillOnBadExit=1
NodeName={host} NodeAddr=127.0.0.1 CPUs=32 RealMemory=64000
PartitionName=test Nodes={host} Default=YES State=UP
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm:
    def __init__(self, folder):
        # No setting of a real cluster around this test may reach the private one.
        self.env = {name: value for name, value in environment().items()
                    if not name.startswith(("SLURM", "SBATCH", "SRUN", "SQUEUE", "SCANCEL"))}
        self.env.update(SLURM_CONF=f"{folder}/slurm.conf", CROWDSPIN_JOBS=str(ROOT / "jobs"),
                        CROWDSPIN_BUILD=str(BUILD), PATH=os.environ["PATH"] + ":/usr/sbin")

    def __call__(self, *words, **env):
        return subprocess.run([str(word) for word in words], env={**self.env, **env}, check=True,
                              stdout=subprocess.PIPE, text=True, timeout=120).stdout.strip()

    def submit(self, script, *arguments, sbatch=("--ntasks=2", "--cpus-per-task=2"), **env):
        return self("sbatch", "--parsable", *sbatch, ROOT / "jobs" / script, *arguments, **env)

    def queued(self):
        return self("squeue", "--noheader", "--format=%F").split()

    def finish(self, job):
        """Waits for the job, and returns what `scontrol show job` says of it."""
        wait_for(lambda: job not in self.queued(), patience=400, pause=0.2)
        return self("scontrol", "show", "job", job)


@contextmanager
def private_slurm():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        slurm = Slurm(folder)

        def daemon(*words):
            process = subprocess.Popen(words, env=slurm.env, cwd=folder)
            cleanup.callback(process.wait)
            cleanup.callback(process.terminate)

        def cancel_all():
            for job in set(slurm.queued()):
                slurm("scancel", job)
            wait_for(lambda: not slurm.queued(), pause=0.2)

        for name in ("state", "spool"):
            Path(folder, name).mkdir()
        Path(folder, "munge.key").touch(0o600)
        Path(folder, "munge.key").write_bytes(secrets.token_bytes(128))
        Path(slurm.env["SLURM_CONF"]).write_text(CONFIGURATION.format(
            host=socket.gethostname().split(".")[0], ports=[free_port(), free_port()],
            user=getpass.getuser(), folder=folder))

        daemon("munged", "--foreground", "--force", f"--socket={folder}/munge.socket",
               *(f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")))
        wait_for(Path(folder, "munge.socket").exists)
        daemon("slurmctld", "-D")
        daemon("slurmd", "-D")
        wait_for(lambda: slurm("sinfo", "--noheader", "--format=%t") == "idle", pause=0.2)
        cleanup.callback(cancel_all)
        yield slurm
