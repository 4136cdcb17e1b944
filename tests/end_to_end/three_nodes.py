"""Twelve ranks over TCP on three nodes, of which one is killed and one is cut off.

    unshare --net python3 -m pytest tests/end_to_end/three_nodes.py

It needs root, so it is not part of the suite. Each node has its own network, host name and
processes, and their switch is in the namespace of that command, away from the machine's network.
"""
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import h5py
import psutil
import pytest

from harness import BIN, assert_same_bits, crowdspin, environment, wait_for

ADDRESSES = ["10.0.0.1", "10.0.0.2", "10.0.0.3"]
JOBS = {
    "surrogates": ["--input", "in.csv", "--surrogates", 60, "--surrogate-method", "iaaft"],
    "rhythms": ["--input", "in.csv", "--surrogates", 19, "--threshold-surrogates", 40],
    "sweep": ["--network", "er:300:6"],
}
OVER_TCP = {
    "OMPI_MCA_btl": "tcp,self",
    # Open MPI notices a silent node by these probes, which by default take eight minutes.
    "OMPI_MCA_oob_tcp_keepalive_time": "2",
    "OMPI_MCA_oob_tcp_keepalive_intvl": "1",
    "OMPI_MCA_oob_tcp_keepalive_probes": "3",
}


def shell(command):
    subprocess.run(command, shell=True, check=True)


@contextmanager
def node(number):
    """Gives the node's first process, whose end is the end of all others on it."""
    with subprocess.Popen(["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child",
                           "sleep", "infinity"]) as holder:
        try:
            children = psutil.Process(holder.pid).children
            wait_for(lambda: children() and children()[0].name() == "sleep")
            first = children()[0]
            inside = f"nsenter --target {first.pid} --net --uts"
            shell(f"ip link add port{first.pid} type veth peer name eth0 netns {first.pid} && "
                  f"ip link set port{first.pid} master switch up && {inside} hostname node{number}"
                  f" && {inside} ip address add {ADDRESSES[number]}/24 dev eth0 && "
                  f"{inside} ip link set eth0 up && {inside} ip link set lo up")
            yield first
        finally:
            holder.kill()


@contextmanager
def on_three_nodes(*job):
    """Gives the running mpirun and the nodes."""
    with ExitStack() as stack:
        nodes = [stack.enter_context(node(number)) for number in range(3)]
        agent = Path("enter").resolve()
        agent.write_text("#!/bin/sh\ncase $1 in\n" + "".join(
            f"{address}) node={first.pid} ;;\n" for address, first in zip(ADDRESSES, nodes))
            + 'esac\nshift\nexec nsenter --target "$node" --all sh -c "$*"\n')
        agent.chmod(0o755)
        words = ["mpirun", "--mca", "plm_rsh_agent", agent, "--mca", "plm_rsh_no_tree_spawn", 1,
                 "--host", ",".join(f"{address}:4" for address in ADDRESSES), "--bind-to", "none",
                 "--wdir", Path.cwd(), "-n", 12, BIN / "crowdspin", *job]
        # The launcher shares the first node's network, but must see all nodes' processes.
        mpirun = subprocess.Popen(
            ["nsenter", "--target", str(nodes[0].pid), "--net", "--uts", *map(str, words)],
            env=environment(**OVER_TCP), stdin=subprocess.DEVNULL)
        stack.callback(mpirun.wait)
        stack.callback(mpirun.terminate)
        yield mpirun, nodes


@pytest.fixture(scope="module", autouse=True)
def switch():
    assert not any(link.isup for link in psutil.net_if_stats().values()), "run under unshare --net"
    shell("ip link set lo up && ip link add switch up type bridge")


@pytest.mark.parametrize("command, mishap",
                         [("surrogates", "killed"), ("rhythms", "cut off"), ("sweep", None)])
def test_the_bits_are_those_of_one_process(command, mishap):
    crowdspin("synth", "--channels", 6, "--samples", 6000, "--output", "in.csv")
    crowdspin(command, *JOBS[command], "--output", "reference.h5")
    job = [command, *JOBS[command], "--output", "out.h5"]
    if mishap:
        with on_three_nodes(*job, "--checkpoint-every", "1ms") as (mpirun, nodes):
            wait_for(lambda: Path("out.h5.checkpoint").exists() or mpirun.poll() is not None)
            if mishap == "killed":
                nodes[2].kill()
            else:
                shell(f"ip link set port{nodes[2].pid} nomaster")
            assert mpirun.wait(60) != 0
        assert Path("out.h5.checkpoint").exists() and not Path("out.h5").exists()
    with on_three_nodes(*job) as (mpirun, _):
        assert mpirun.wait(120) == 0
    assert_same_bits("reference.h5", "out.h5")
    with h5py.File("out.h5") as result:
        assert result["provenance/ranks"][()] == 12
