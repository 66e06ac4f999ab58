"""A JupyterHub on one Linux machine, where each student lands in their own copy of the course.

Run `jupyterhub -f jupyterhub_config.py` as root. docs/jupyterhub.md has the steps.
"""

import sys

c = get_config()  # noqa: F821

# Students log in with their own accounts on this machine, and only if they are in this group.
# Each server runs as its student, so file permissions keep their work apart.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"students"}

# Passwords must travel over HTTPS, so only a reverse proxy on this machine can reach the hub.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# `course start` fills ~/my-course, brings corrections, and then becomes the student's server.
c.Spawner.cmd = [sys.executable, "-P", "-m", "course", "start", "--hub"]
# A kernel holds most of the memory, so stop it after an idle hour. The notebook stays.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=3600"]
# With more students than cores, several threads each make every fit slower.
c.Spawner.environment = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# A whole class logs in at once.
c.Spawner.http_timeout = 300
