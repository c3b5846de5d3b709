"""Installing the project away from the checkout."""

import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def install(requirement, folder):
    """Installs into a new environment, and returns its `mcmc-lab`.

    The dependencies are borrowed from this environment. Its path files are not read, so an editable
    install of the checkout stays out of reach.
    """
    venv.create(folder)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    pip = [sys.executable, "-m", "pip", "--python", str(folder)]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", str(requirement)], check=True)
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return str(Path(paths["scripts"], "mcmc-lab"))
