"""Opens the built page in WebKitGTK and in Firefox, as Debian builds them. Playwright can drive neither.

Both take WebDriver's commands: WebKitGTK over HTTP, and Firefox over its own Marionette protocol. Both need the X
display that `DISPLAY` names, and use its clipboard.
"""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to an element
_CONTROL = "\ue009"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _until(attempt, seconds=90):
    """Return the first true value that `attempt` gives. A refused connection counts as none."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := attempt():
                return value
        except ConnectionRefusedError:
            pass
        time.sleep(0.05)
    raise TimeoutError


class Browser:
    """What the two have in common. Each gives `send`, which takes a command's name in both protocols."""

    def __init__(self, command, home, **environment):
        folders = {"HOME": str(home), **{f"XDG_{name}_HOME": str(home) for name in ("CACHE", "CONFIG", "DATA")}}
        self._process = subprocess.Popen(
            command,
            env=os.environ | folders | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def open(self, path):
        self.send("Navigate", "url", url=path.as_uri())

    def evaluate(self, expression):
        return self.send("ExecuteScript", "execute/sync", script=f"return {expression}", args=[])

    def wait_for(self, selector):
        _until(lambda: self.evaluate(f"!!document.querySelector({json.dumps(selector)})"))

    def _find(self, xpath):
        return self.send("FindElement", "element", using="xpath", value=xpath)[_ELEMENT]

    def click(self, xpath):
        element = self._find(xpath)
        self.send("ElementClick", f"element/{element}/click", id=element)

    def press(self, label):
        self.click(f"//button[contains(., '{label}')]")

    def choose(self, path):
        element = self._find("//input[@id='files']")
        self.send("ElementSendKeys", f"element/{element}/value", id=element, text=str(path))

    def paste(self):
        presses = (("keyDown", _CONTROL), ("keyDown", "v"), ("keyUp", "v"), ("keyUp", _CONTROL))
        keys = {"type": "key", "id": "keyboard", "actions": [{"type": kind, "value": key} for kind, key in presses]}
        self.click("//textarea[@id='box']")
        self.send("PerformActions", "actions", actions=[keys])


class WebKit(Browser):
    program = shutil.which("WebKitWebDriver")

    def __init__(self, home):
        self._port = _free_port()
        super().__init__([self.program, f"--port={self._port}"], home, WEBKIT_DISABLE_COMPOSITING_MODE="1")
        self._session = _until(lambda: self._post("/session", {"capabilities": {}}))["sessionId"]

    def send(self, _name, path, **parameters):
        return self._post(f"/session/{self._session}/{path}", parameters)

    def _post(self, path, parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=90)
        connection.request("POST", path, json.dumps(parameters))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        connection.close()
        if response.status != 200:
            raise RuntimeError(value)
        return value


class Firefox(Browser):
    program = shutil.which("firefox-esr") or shutil.which("firefox")

    def __init__(self, home):
        port = _free_port()
        Path(home, "user.js").write_text(f'user_pref("marionette.port", {port});\n')
        super().__init__([self.program, "--marionette", "--offline", "--no-remote", "--profile", home], home)
        self._stream = _until(lambda: socket.create_connection(("127.0.0.1", port), timeout=90)).makefile("rwb")
        self._receive()  # its greeting
        self.send("NewSession", "")

    def send(self, name, _path, **parameters):
        data = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(error)
        return result.get("value")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))
