"""The example JupyterHub, on loopback and without the accounts that only root could make."""

import contextlib
import sys
from pathlib import Path

from browser import free_port, serve

EXAMPLE = Path(__file__).parent.parent / "hub" / "jupyterhub_config.py"
PASSWORD = "only-for-this-test"


@contextlib.contextmanager
def example_hub(folder, students, more=None):
    """Yields the hub's URL. Its state stays in `folder`, and each student's home is under it."""
    folder.mkdir(exist_ok=True)
    port = free_port()
    changes = {
        "JupyterHub.bind_url": f"http://127.0.0.1:{port}",
        "JupyterHub.hub_bind_url": f"http://127.0.0.1:{free_port()}",
        "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
        "ConfigurableHTTPProxy.command": [
            str(Path(sys.executable).parent / "configurable-http-proxy")
        ],
        "JupyterHub.authenticator_class": "dummy",
        "DummyAuthenticator.password": PASSWORD,
        "DummyAuthenticator.allow_all": False,
        "DummyAuthenticator.allowed_users": set(students),
        "JupyterHub.spawner_class": "simple",
        "SimpleLocalProcessSpawner.home_dir_template": str(folder / "{username}"),
    } | (more or {})
    options = ["--allow-root", "--LabApp.expose_app_in_browser=True"]
    options += ["--LabApp.extension_manager=readonly"]
    lines = [
        EXAMPLE.read_text(encoding="utf-8"),
        f"__import__('os').chdir({str(folder)!r})",
        *(f"c.{name} = {value!r}" for name, value in changes.items()),
        f"c.Spawner.args += {options!r}",
    ]
    config = folder / "config.py"
    config.write_text("\n".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "jupyterhub", "-f", str(config)]
    with serve(command, port, folder / "jupyter") as url:
        yield url
