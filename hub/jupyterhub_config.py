"""A class on one Linux machine. Run as root: jupyterhub -f jupyterhub_config.py"""

import sys

from lesson_lib.course.launch import jupyter_environment
from lesson_lib.shipped import shipped_folder

c = get_config()  # noqa: F821  (JupyterHub supplies it)

# Learners sign in with their own account on this machine, which also keeps their files apart.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"learners"}

# Passwords must not cross a network in the clear, so the hub is private until it has a certificate.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
# c.JupyterHub.bind_url = "https://:443"
# c.JupyterHub.ssl_cert = "/path/to/fullchain.pem"
# c.JupyterHub.ssl_key = "/path/to/privkey.pem"

# This runs as the learner, so the copies are theirs. It adds missing lessons and replaces none.
START = """
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from jupyterhub.singleuser import main
from lesson_lib.course.copies import copy_lessons

os.umask(0o077)  # on many systems, classmates could otherwise read what a learner saves
copy_lessons(Path.home() / "my-lessons")
with TemporaryDirectory() as private:  # for the kernels' socket files, whose paths must be short
    os.environ["JUPYTER_RUNTIME_DIR"] = private
    main()
"""
c.Spawner.cmd = [sys.executable, "-P", "-c", START]
c.Spawner.notebook_dir = "~"
first_lesson = min(shipped_folder("notebooks").glob("*.ipynb"))
c.Spawner.default_url = f"/lab/tree/my-lessons/{first_lesson.name}"
# The arrays are small, so more threads would only compete with other learners.
c.Spawner.environment = {**jupyter_environment(), "OPENBLAS_NUM_THREADS": "1"}
# A lesson whose tab has been closed gives its memory back after half an hour.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=1800"]
# When a class starts its kernels together, two can pick the same port, and one then hangs.
c.Spawner.args += ["--KernelManager.transport=ipc"]
# A whole class signs in within the same minute.
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
