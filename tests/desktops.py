"""Real clipboards that belong to a test. Each is a context manager, with the `variables` that lead a program to it."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

NOBODY = 65534
NOT_ROOT = {"user": NOBODY, "group": NOBODY} if os.name == "posix" and os.geteuid() == 0 else {}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class LinuxDesktop(ExitStack):
    def __enter__(self):
        if sys.platform != "linux" or "microsoft" in platform.release().lower():
            pytest.skip("only on Linux can a test have a desktop of its own")  # WSL uses the clipboard of Windows
        if missing := [program for program in self.programs if not shutil.which(program)]:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}; see .ci/desktops")
        self.variables = {}
        with ExitStack() as on_failure:
            on_failure.push(self)
            self.start()
            on_failure.pop_all()
        return self

    def launch(self, *command, **options):
        process = subprocess.Popen(command, **{"env": os.environ | self.variables, **QUIET, **options})
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def serve(self, *command, **options):
        """A server is asked to end, so that it removes its sockets."""
        server = self.launch(*command, **options)
        self.callback(server.wait, 30)
        self.callback(server.terminate)
        return server

    def copy(self, content, kind=None):
        """Returns the program that owns the clipboard.

        Without data-control, our own look may take the keyboard from the copier, which then fails. So it tries again.
        """
        data = content if isinstance(content, bytes) else content.encode()
        for head_start in (0, 0.5, 2, 5):
            owner = self.launch(*self.copier, *(["-t", kind] if kind else []), stdin=subprocess.PIPE)
            owner.stdin.write(data)
            owner.stdin.close()
            time.sleep(head_start)
            with suppress(AssertionError):
                wait_for(lambda: self.paste(kind) == data, seconds=5)
                return owner
            owner.kill()
        raise AssertionError("the clipboard never took the copy")

    def paste(self, kind=None):
        command = [*self.paster, *(["-t", kind] if kind else [])]
        with suppress(subprocess.TimeoutExpired):
            return subprocess.run(command, capture_output=True, env=os.environ | self.variables, timeout=2).stdout


class X(LinuxDesktop):
    programs = ("Xvfb", "xclip")
    copier = ("xclip", "-quiet", "-selection", "clipboard")
    paster = ("xclip", "-o", "-selection", "clipboard")

    def start(self):
        server = self.serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", stdout=subprocess.PIPE)
        self.name = self.variables["DISPLAY"] = ":" + server.stdout.readline().decode().strip()


class Wayland(LinuxDesktop):
    copier = ("wl-copy", "--foreground")
    paster = ("wl-paste", "--no-newline")

    def compose(self, *command, **variables):
        """The compositor logs each request that it gets. None is meant to run as root."""
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        if NOT_ROOT:
            shutil.chown(folder, **NOT_ROOT)
        self.log = folder / "log"
        variables |= {"XDG_RUNTIME_DIR": str(folder), "HOME": str(folder), "WAYLAND_DEBUG": "server"}
        with self.log.open("w") as log:
            self.serve(*command, env=os.environ | variables, stderr=log, cwd=folder, **NOT_ROOT)
        wait_for(lambda: list(folder.glob("wayland-?")))
        self.variables |= {"XDG_RUNTIME_DIR": str(folder), "WAYLAND_DISPLAY": next(folder.glob("wayland-?")).name}

    def windows_opened(self):
        """A program takes the keyboard focus by opening one."""
        return self.log.read_text(errors="replace").count(".get_toplevel(")


class Sway(Wayland):
    """It has the data-control protocol, which lets a program read the clipboard without a window."""

    programs = ("sway", "wl-copy")

    def start(self):
        self.compose("sway", "-c", os.devnull, WLR_BACKENDS="headless", WLR_RENDERER="pixman")


class Weston(Wayland):
    """It has no data-control. It needs an X screen to have a keyboard."""

    programs = ("weston", "wl-copy")

    def start(self):
        screen = self.enter_context(X())
        options = ("--no-config", "--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so")
        self.compose("weston", *options, DISPLAY=screen.name)


class Gnome(Wayland):
    """Mutter is GNOME's compositor. It has no data-control either, but serves X programs too."""

    programs = ("mutter", "Xwayland", "dbus-daemon", "weston-simple-shm", "wl-copy")

    def start(self):
        screen = self.enter_context(X())
        bus = self.serve("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE, **NOT_ROOT)
        address = bus.stdout.readline().decode().strip()
        buses = {"DBUS_SESSION_BUS_ADDRESS": address, "DBUS_SYSTEM_BUS_ADDRESS": address}
        self.compose("mutter", "--wayland", "--nested", "--sm-disable", DISPLAY=screen.name, **buses)
        wait_for(lambda: "Using Wayland display name" in self.log.read_text(errors="replace"))
        self.variables |= {
            "XDG_CURRENT_DESKTOP": "ubuntu:GNOME",
            "DISPLAY": re.search(r"public X11 display (:\d+)", self.log.read_text(errors="replace"))[1],
            "XAUTHORITY": str(next(self.log.parent.glob(".mutter-Xwaylandauth.*"))),
        }
        self.launch("weston-simple-shm")  # a window that has the keyboard, as the browser does
        wait_for(self.windows_opened)


class Windows(ExitStack):
    """Windows has one clipboard for all, so it is used only where tools/test_windows.sh says that it is nobody's."""

    def __enter__(self):
        if os.name != "nt" or not os.environ.get("CBG_PASTE_THROWAWAY_CLIPBOARD"):
            pytest.skip("needs a throwaway Windows: run tools/test_windows.sh")
        import ctypes

        ctypes.windll.user32.GetDesktopWindow()  # Wine drops the clipboard when the last program leaves the desktop
        self.variables = {}
        self.copy("")
        return self

    def copy(self, text):
        import pyperclip

        pyperclip.copy(text.replace("\n", "\r\n"))  # as a browser does

    def copy_both_sides(self, plain, fragment):
        """As a browser does: the HTML is in UTF-8, under a header of byte offsets, and ends with a zero."""
        import ctypes
        from ctypes.wintypes import HANDLE

        header = "Version:0.9\r\nStartHTML:{:010}\r\nEndHTML:{:010}\r\nStartFragment:{:010}\r\nEndFragment:{:010}\r\n"
        before, after = b"<html>\r\n<body>\r\n<!--StartFragment-->", b"<!--EndFragment-->\r\n</body>\r\n</html>"
        page = before + fragment.encode() + after
        start = len(header.format(0, 0, 0, 0))
        end = start + len(page)
        data = header.format(start, end, start + len(before), end - len(after)).encode() + page + b"\0"

        self.copy(plain)
        user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
        kernel32.GlobalAlloc.restype = kernel32.GlobalLock.restype = HANDLE
        movable = 2
        handle = HANDLE(kernel32.GlobalAlloc(movable, len(data)))
        ctypes.memmove(kernel32.GlobalLock(handle), data, len(data))
        kernel32.GlobalUnlock(handle)
        wait_for(lambda: user32.OpenClipboard(None))
        assert user32.SetClipboardData(user32.RegisterClipboardFormatW("HTML Format"), handle)
        user32.CloseClipboard()

    def paste(self):
        import pyperclip

        return pyperclip.paste().replace("\r\n", "\n").encode()
