"""A class on one machine: everyone signs in to a real JupyterHub and moves a slider once a second.

Run it with the Python of hub/environment.yml, on Linux. Each learner is a thread that sends their
own kernel what their browser would. Half the moves are arrow keys and half are clicks anywhere on
the track. Everyone starts within the same second, with no frame fetched yet: the worst case.
A wait ends when the frame arrives, so painting it is counted for neither side.
"""

import json
import random
import re
import secrets
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from os import environ, pathsep
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
import requests
import websocket
from jupyter_client.session import Session

CONFIG = Path(__file__).resolve().parent.parent / "hub" / "jupyterhub_config.py"
PATIENCE = 300  # seconds for any one thing, after which the benchmark gives up
GRACE = 30  # seconds after the last move; a frame that has not come by then has failed

EXPLORER = """
from lesson_lib import datasets, explore
explore(datasets.synthetic(), start=(1.13, -1.08), learning_rate=0.01, max_steps=1000)
"""
INTERACT = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatLogSlider, interact
from lesson_lib import SquaredError, datasets, descend

data = datasets.synthetic()
error = SquaredError(data)
across, up = np.linspace(0, 8, 60), np.linspace(-2, 6, 60)
heights = np.log([[error.value((a, b)) for a in across] for b in up])

@interact(rate=FloatLogSlider(0.01, min=-3, max=0))
def draw(rate):
    run = descend(error, start=(1.13, -1.08), learning_rate=rate, max_steps=1000)
    panels = plt.subplots(1, 3, figsize=(11, 3.4))[1]
    panels[0].plot(data.x, data.y, ".", [0, 2], [run.final[0], run.final @ [1, 2]])
    panels[1].contour(across, up, heights)
    panels[1].plot(*run.parameters.T)
    panels[2].semilogy(run.errors)
    plt.show()
"""


@contextmanager
def jupyter_hub(password: str) -> Iterator[tuple[str, psutil.Process]]:
    """The project's own configuration, with a shared password and folders in place of accounts."""
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        public, hub, proxy = (f"http://127.0.0.1:{probe.getsockname()[1]}" for probe in probes)
    with TemporaryDirectory() as scratch, open(f"{scratch}/log.txt", "w+") as log:
        changes = f"""
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {scratch!r} + "/{{username}}"
c.Spawner.notebook_dir = ""
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url = {public!r}, {hub!r}
c.ConfigurableHTTPProxy.api_url = {proxy!r}
"""
        Path(scratch, "jupyterhub_config.py").write_text(CONFIG.read_text() + changes)
        path = {"PATH": f"{Path(sys.executable).parent}{pathsep}{environ['PATH']}"}
        command = [sys.executable, "-m", "jupyterhub"]
        server = psutil.Popen(
            command, cwd=scratch, env=environ | path, stdout=log, stderr=subprocess.STDOUT
        )
        try:
            deadline = time.monotonic() + PATIENCE
            while "JupyterHub is now running" not in (said := Path(log.name).read_text()):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterHub did not start:\n{said}")
                time.sleep(0.2)
            yield public, server
        except Exception:
            trouble = re.findall(r"(?m)^(?:\[[WEC] |\S*Error).*", Path(log.name).read_text())
            print("From the hub's log:", *trouble[-40:], sep="\n", file=sys.stderr)
            raise
        finally:
            family = [server, *server.children(recursive=True)]
            server.terminate()
            for survivor in psutil.wait_procs(family, timeout=60)[1]:
                survivor.kill()


def sign_in(address: str, name: str, password: str) -> tuple[str, dict[str, str]]:
    """Fill in the form and wait for JupyterLab. Gives its API and the header that its page uses."""
    with requests.Session() as browser:
        browser.get(f"{address}/hub/login", timeout=PATIENCE)
        form = {"username": name, "password": password, "_xsrf": browser.cookies["_xsrf"]}
        page = browser.post(f"{address}/hub/login", form, timeout=PATIENCE)
        deadline = time.monotonic() + PATIENCE
        while "/spawn-pending/" in page.url and time.monotonic() < deadline:
            time.sleep(2)
            page = browser.get(page.url, timeout=PATIENCE)
    token = re.search(r'"token": "(\w+)"', page.text)
    if not token:
        raise RuntimeError(f"{name} did not reach JupyterLab: {page.status_code} at {page.url}")
    return f"{address}/user/{name}/api", {"Authorization": f"token {token[1]}"}


class Kernel:
    """A learner's new kernel, reached through the hub's proxy, with one cell run in it."""

    def __init__(self, api: str, header: dict[str, str], cell: str) -> None:
        started = requests.post(f"{api}/kernels", headers=header, timeout=PATIENCE)
        started.raise_for_status()
        self.url, self.header = f"{api}/kernels/{started.json()['id']}", header
        channels = f"{self.url.replace('http', 'ws', 1)}/channels"
        self.socket = websocket.create_connection(
            channels, PATIENCE, header=header, skip_utf8_validation=True
        )
        self.session = Session()
        self.widgets: dict[str, dict[str, Any]] = {}
        request = self.send("execute_request", {"code": cell, "silent": False})
        while not finishes(message := self.receive(PATIENCE), request):
            if message["msg_type"] == "comm_open":
                self.widgets[message["content"]["comm_id"]] = message["content"]["data"]["state"]

    def send(self, kind: str, content: dict[str, Any]) -> str:
        message = self.session.msg(kind, content)
        self.socket.send(json.dumps({**message, "channel": "shell"}, default=str))
        return message["msg_id"]

    def set(self, widget: str, **state: float) -> str:
        update = {"method": "update", "state": state, "buffer_paths": []}
        return self.send("comm_msg", {"comm_id": widget, "data": update})

    def receive(self, seconds: float) -> dict[str, Any]:
        self.socket.settimeout(max(seconds, 0.001))
        message = json.loads(self.socket.recv())
        if message["msg_type"] == "error":
            raise RuntimeError(f"A kernel failed: {message['content']['evalue']}")
        return message

    def close(self) -> None:
        self.socket.close()
        requests.delete(self.url, headers=self.header, timeout=PATIENCE).raise_for_status()


def finishes(message: dict[str, Any], request: str | None) -> bool:
    is_idle = message["content"].get("execution_state") == "idle"
    return is_idle and message["parent_header"].get("msg_id") == request


class Explorer:
    """As in views/browser: one request at a time, the frame in view first, then its neighbours."""

    cell = EXPLORER

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.busy, self.slow = kernel, False, False
        self.late_after, self.rest_until = np.inf, 0.0
        self.widget, opening = next(
            (name, state["_opening"])
            for name, state in kernel.widgets.items()
            if "_opening" in state
        )
        frame = opening["frames"][0]
        self.settings, self.parts = frame["settings"], set(opening["parts"])
        controls = opening["parts"][frame["controls"]]
        self.stops = next(one["values"] for one in controls if one["name"] == "learning_rate")
        self.at_hand = {self.settings["learning_rate"]}

    def moved(self, rate: float) -> None:
        self.kernel.set(self.widget, learning_rate=rate)

    def fetch(self, rate: float) -> None:
        resting = self.slow or time.monotonic() < self.rest_until
        if self.busy or (resting and rate in self.at_hand):
            return
        here = self.stops.index(rate)
        nearest = sorted(enumerate(self.stops), key=lambda stop: abs(stop[0] - here - 0.25))
        missing = [stop for _, stop in nearest if stop not in self.at_hand]
        rates = missing[:12] if rate in self.at_hand else [rate]
        if rates:
            wanted = [self.settings | {"learning_rate": each} for each in rates]
            request = {"id": "only", "wanted": wanted, "have": list(self.parts)}
            data = {"method": "custom", "content": request}
            self.kernel.send("comm_msg", {"comm_id": self.widget, "data": data})
            self.busy = True
            self.late_after = time.monotonic() + 0.15 if rate in self.at_hand else np.inf

    def hear(self, message: dict[str, Any]) -> None:
        data = message["content"].get("data", {})
        if data.get("method") == "custom":
            reply = data["content"]
            if "problem" in reply:
                raise RuntimeError(f"A frame failed: {reply['problem']}")
            self.at_hand |= {frame["settings"]["learning_rate"] for frame in reply["frames"]}
            self.parts |= set(reply["parts"])
            self.busy, self.slow = False, reply["slow"]
            if time.monotonic() > self.late_after:
                self.rest_until = time.monotonic() + 1


class Interact:
    """As in ipywidgets: while the kernel is drawing, only the latest move waits to be sent."""

    cell = INTERACT
    stops = np.logspace(-3, 0, 85).tolist()

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.request, self.asked = kernel, None, None
        self.widget = next(name for name, state in kernel.widgets.items() if "base" in state)
        self.at_hand: set[float | None] = set()

    def moved(self, rate: float) -> None:
        self.at_hand &= {rate}

    def fetch(self, rate: float) -> None:
        if self.request is None and rate not in self.at_hand:
            self.request, self.asked = self.kernel.set(self.widget, value=rate), rate

    def hear(self, message: dict[str, Any]) -> None:
        if message["msg_type"] == "display_data" and "image/png" in message["content"]["data"]:
            self.at_hand = {self.asked}
        elif finishes(message, self.request):
            self.request = None


def take_part(view: Explorer | Interact, learner: int, began: float, moves: int) -> list[float]:
    """Seconds from each move until its picture or a later one is there; infinite if none comes."""
    chance, last = random.Random(learner), len(view.stops) - 1
    place, start = last // 3, began + chance.random()
    due = [start + second for second in range(moves)]
    waiting: list[tuple[float, float]] = []
    delays: list[float] = []
    while (due or waiting) and (now := time.monotonic()) < start + moves + GRACE:
        if due and now >= due[0]:
            jump = chance.choice([-1, 1]) if chance.random() < 0.5 else chance.randint(1, last)
            place = (place + jump) % (last + 1)
            waiting.append((due.pop(0), view.stops[place]))
            view.moved(view.stops[place])
        served = max(
            (n for n, (_, rate) in enumerate(waiting, 1) if rate in view.at_hand), default=0
        )
        delays += [now - moved_at for moved_at, _ in waiting[:served]]
        del waiting[:served]
        if now >= start:
            view.fetch(view.stops[place])
        with suppress(websocket.WebSocketTimeoutException):
            view.hear(view.kernel.receive(due[0] - time.monotonic() if due else 0.1))
    return delays + [np.inf] * (moves - len(delays))


def memory(hub: psutil.Process) -> tuple[float, float]:
    """In MB: the most that any kernel has held, and all that the servers and kernels hold now."""
    learners = [p for p in hub.children(recursive=True) if p.name().startswith("python")]
    kernels = [process for process in learners if "ipykernel_launcher" in process.cmdline()]
    status = "".join(Path(f"/proc/{kernel.pid}/status").read_text() for kernel in kernels)
    peak = max(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) * 1024
    return peak / 1e6, sum(process.memory_full_info().pss for process in learners) / 1e6


def measure(kind: type, seats: list, hub: psutil.Process, moves: int) -> dict[str, float]:
    with ThreadPoolExecutor(len(seats)) as pool, ExitStack() as stack:
        kernels = list(pool.map(lambda seat: Kernel(*seat, kind.cell), seats))
        views = [kind(stack.enter_context(closing(kernel))) for kernel in kernels]
        began = time.monotonic()
        each = pool.map(lambda n: take_part(views[n], n, began, moves), range(len(seats)))
        delays = 1000 * np.concatenate(list(each))
        peak, total = memory(hub)
    return {
        "median": np.percentile(delays, 50, method="higher"),
        "slowest": np.percentile(delays, 95, method="higher"),
        "prompt": 100 * np.mean(delays <= 250),
        "failed": np.isinf(delays).sum(),
        "peak": peak,
        "each": total / len(seats),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    if not (1 <= options.learners <= 100 and 1 <= options.seconds <= 600):
        parser.error("Choose 1 to 100 learners, and 1 to 600 seconds.")

    password = secrets.token_hex(16)
    with jupyter_hub(password) as (address, hub):
        names = [f"learner{number}" for number in range(options.learners)]
        with ThreadPoolExecutor(len(names)) as pool:
            seats = list(pool.map(lambda name: sign_in(address, name, password), names))
        ours, theirs = (measure(kind, seats, hub, options.seconds) for kind in (Explorer, Interact))

    for key, what, unit, goal in [
        ("median", "median wait for a move's frame", " ms", "2x"),
        ("slowest", "wait that 95% of moves stay within", " ms", "250 ms"),
        ("prompt", "moves with their frame within 250 ms", "%", "95%"),
        ("failed", "moves that never got a frame", "", "0"),
        ("peak", "peak memory of the largest kernel", " MB", "250 MB"),
        ("each", "memory for each learner, server and kernel", " MB", ""),
    ]:
        ratio = f"{theirs[key] / ours[key]:,.1f}x" if unit == " ms" else ""
        figures = " | ".join(
            f"{side[key]:,.1f}".removesuffix(".0") + unit for side in (ours, theirs)
        )
        print(
            f"| {len(seats)} learners, against `interact`: {what} | {figures} | {ratio} | {goal} |"
        )


if __name__ == "__main__":
    main()
