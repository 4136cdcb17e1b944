import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BUILD, ROOT, contents, crowdspin, not_sanitized


def run(*words, **how):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **how).stdout


def example(language):
    """From the manual."""
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1]


def main_job(prefix, packages):
    programs, examples = Path(prefix).resolve() / "bin", Path(prefix) / "share/crowdspin/input"
    crowdspin("synth", "--channels", 4, "--samples", 2000, program=programs / "crowdspin")
    crowdspin("rhythms", "--input", "synth.csv", "--surrogates", 19, "--until", "sync", ranks=2,
              program=programs / "crowdspin")
    assert contents("rhythms.h5")["/sync/threshold"].size
    crowdspin("rhythms.h5", "rhythms.h5", program=programs / "crowdspin-compare")
    crowdspin("rhythms.h5", program=programs / "crowdspin-report")
    assert (examples / "groups.csv").exists()
    packages = Path(prefix).resolve() / packages
    assert run(sys.executable, "-c", "import crowdspin; print(crowdspin.commands.__file__); "
               "crowdspin.sweep('karate', steps=100)['node/cooperation'].sel(node='1')",
               env={"PYTHONPATH": packages}).startswith(str(packages))
    assert (packages / "crowdspin/commands.pyi").exists()


@not_sanitized
def test_an_installation_works_after_it_has_moved():
    run("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved here").resolve()
    main_job(prefix, "lib/python{}.{}/site-packages".format(*sys.version_info))
    assert str(ROOT) not in (prefix / "bin/crowdspin-report").read_text()

    Path("CMakeLists.txt").write_text(example("cmake"))
    Path("main.cpp").write_text(example("cpp"))
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert "Tests at the 0.05 level against 99 surrogates" in run("build/mine", "synth.csv")


@not_sanitized
def test_the_debian_package_runs_the_main_job():
    if not shutil.which("dpkg-shlibdeps") or "/usr/bin/python3" not in (
            BUILD / "bin/crowdspin-report").read_text():
        pytest.skip("this is not a build on Debian's packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "package")
    package, = Path("package").glob("*.deb")
    assert "libhdf5-openmpi" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, "root")
    main_job("root/usr", "lib/python3/dist-packages")


@pytest.mark.parametrize("option, page", [("--reference", "options"), ("--datasets", "datasets")])
def test_the_reference_pages_are_current(option, page):
    assert crowdspin(option).stdout == (ROOT / f"docs/{page}.md").read_text()
