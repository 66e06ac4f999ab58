"""Serves nbgrader's formgrader for one class, and nothing that would run a student's code."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions import formgrader
from tornado.web import RedirectHandler
from traitlets.config import Config

from .classroom import Classroom
from .gradebook import database_url
from .pages import exporter

# These pages autograde and release in nbgrader's own way, which would overwrite the marks.
CLOSED = [
    r"/",
    r"/formgrader/?",
    r"/formgrader/manage_.*",
    r"/formgrader/api/(?:assignment|submission)/.+/.+",
    r"/(?:api|files|view)/.*",
]


class _Server(ServerApp):
    def _handle_sigint(self, sig: Any, frame: Any) -> None:
        self._signal_stop(sig, frame)  # every mark is saved already, so there is nothing to ask


def serve(room: Classroom, port: int | None, browser: bool) -> None:
    """Run the marking page on this computer until Ctrl-C."""
    root, start = room.folder.resolve(), f"/formgrader/gradebook/{room.name}/{room.name}"
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # The instructor's settings for other nbgrader courses must not lead to another gradebook.
        os.environ["JUPYTER_CONFIG_DIR"] = scratch
        Path("nbgrader_config.py").touch()  # or nbgrader warns that there is none
        config = Config()
        # formgrader's own pages would set the login cookie for their path alone.
        config.IdentityProvider.cookie_options = {"path": "/"}
        config.CourseDirectory.root = str(root)
        config.CourseDirectory.db_url = database_url(root / "gradebook.db")
        config.CourseDirectory.course_id = "default_course"
        config.Exchange.root = scratch
        config.ServerApp.update(
            ip="127.0.0.1",
            root_dir=str(root),
            default_url=start,
            open_browser=browser,
            allow_root=True,
            log_level="ERROR",
        )
        if port:
            config.ServerApp.update(port=port, port_retries=0)
        server = _Server.instance(config=config)
        server.initialize([], find_extensions=False)
        server.web_app.add_handlers(
            ".*$", [(url, RedirectHandler, {"url": start, "permanent": False}) for url in CLOSED]
        )
        formgrader.load_jupyter_server_extension(server)
        server.web_app.settings["nbgrader_exporter"] = exporter("formgrade")
        print(
            f"Marking page: http://127.0.0.1:{server.port}{start}"
            f"?token={server.identity_provider.token}\n"
            "Marks are saved as you give them. Press Ctrl-C here when you have finished.",
            flush=True,
        )
        server.start()
