import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, contents, crowdspin, not_sanitized

CONSUMER = """
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
find_package(crowdspin 1.0 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer crowdspin::rhythms crowdspin::cooperation crowdspin::inputs)
"""


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def main_job(prefix):
    programs, examples = Path(prefix).resolve() / "bin", Path(prefix) / "share/crowdspin/input"
    crowdspin("synth", "--channels", 4, "--samples", 2000, program=programs / "crowdspin")
    crowdspin("rhythms", "--input", "synth.csv", "--surrogates", 19, "--until", "sync", ranks=2,
              program=programs / "crowdspin")
    assert contents("rhythms.h5")["/sync/threshold"].size
    crowdspin("rhythms.h5", "rhythms.h5", program=programs / "crowdspin-compare")
    crowdspin("rhythms.h5", program=programs / "crowdspin-report")
    assert (examples / "groups.csv").exists()


@not_sanitized
def test_an_installation_works_after_it_has_moved():
    run("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved here").resolve()
    main_job(prefix)
    assert str(ROOT) not in (prefix / "bin/crowdspin-report").read_text()

    Path("CMakeLists.txt").write_text(CONSUMER)
    Path("main.cpp").write_text('#include <crowdspin/core/grid.hpp>\n'
                                'int main() { return crowdspin::parse_grid("1:7:1").size(); }\n')
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert subprocess.run("build/consumer").returncode == 7


@not_sanitized
def test_the_debian_package_runs_the_main_job():
    if not shutil.which("dpkg-shlibdeps") or "/usr/bin/python3" not in (
            BUILD / "bin/crowdspin-report").read_text():
        pytest.skip("this is not a build on Debian's packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "package")
    package, = Path("package").glob("*.deb")
    assert "libhdf5-openmpi" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, "root")
    main_job("root/usr")


def test_the_option_reference_is_current():
    assert crowdspin("--reference").stdout == (ROOT / "docs/options.md").read_text()
