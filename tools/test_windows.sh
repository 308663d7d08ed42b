#!/usr/bin/env bash
# Runs the tests of this work tree with Windows' own Python, under Wine. For Debian 12 on x86_64, with micromamba.
# Usage: tools/test_windows.sh [PYTEST OPTION...]
# The first run sets up a throwaway Windows in $CBG_PASTE_WINE. Later runs use it again; delete it to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$(realpath -m "${CBG_PASTE_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/cbg-paste-wine}")
drive=$home/prefix/drive_c

export WINEPREFIX=$home/prefix WINEDEBUG=-all
export WINEPATH='C:\venv\Scripts;C:\python;C:\python\Library\bin'
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='  # each would open a dialog, and wait
export LC_ALL=C.UTF-8  # or Wine cannot spell a file name that is not ASCII
unset TERM WAYLAND_DISPLAY PYTHONDONTWRITEBYTECODE  # with the last, each command takes three times as long

windows() { wine "$@" </dev/null 2>&1 | cat; }  # Python under Wine needs pipes for its standard streams

install_programs() {
    if ! { command -v wine && command -v ld && command -v Xvfb; } >/dev/null; then
        sudo=$([ "$(id -u)" = 0 ] || echo sudo)
        $sudo apt-get update -qq
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64 binutils xvfb
    fi
}

# Wine shares its clipboard with its display, so it gets a display of its own.
start_wine() {
    exec {number}< <(exec Xvfb -displayfd 1 -nolisten tcp -noreset 2>/dev/null)
    screen=$!
    trap 'wineserver -k || true; kill "$screen"' EXIT
    read -r -u "$number" display
    export DISPLAY=:$display
    wineserver -p </dev/null >/dev/null 2>&1
    wine wineboot --init </dev/null >/dev/null 2>&1
}

install_python() {
    windows winecfg -v win10
    # Wheels built with Rust take random bytes from a DLL that Wine 8 lacks. This one passes the call on.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
    ld -m i386pep --shared -e 0 -o "$drive/windows/system32/bcryptprimitives.dll" "$home/random.def"
    # Python 3.12 calls functions that Wine 8 lacks.
    rm -rf "$drive/python"
    micromamba create -q -y -r "$home/mamba" -p "$drive/python" --platform win-64 -c conda-forge python=3.11 >/dev/null
    rm -rf "$home/mamba" "$drive/python/lib" "$drive/python/bin"  # to Windows, this lib would hide Lib
    python3 -m venv "$home/uv"
    "$home/uv/bin/pip" install -qq uv
    touch "$home/has-python"
}

# uv, unlike pip, can judge the dependencies' markers for another system than its own.
install_project() {
    windows 'C:\python\python.exe' -m venv --clear 'C:\venv'
    "$home/uv/bin/uv" pip install -q --target "$drive/venv/Lib/site-packages" --upgrade --link-mode copy \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 -r pyproject.toml --extra test setuptools
    windows 'C:\venv\Scripts\python.exe' -m pip --isolated install -q --no-index --no-build-isolation -e 'C:\project'
    cp pyproject.toml "$home/installed.toml"
}

mkdir -p "$WINEPREFIX"
exec {lock}>"$home/lock"
flock -n "$lock" || { echo "another run is using $home" >&2; exit 2; }
install_programs
start_wine
[ -e "$home/has-python" ] || install_python
rm -rf "$drive/project"
mkdir "$drive/project"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - --ignore-failed-read | tar -x -C "$drive/project"
cmp -s pyproject.toml "$home/installed.toml" || install_project

cd "$drive/project"
CBG_PASTE_THROWAWAY_CLIPBOARD=1 windows 'C:\venv\Scripts\python.exe' -m pytest "$@"
