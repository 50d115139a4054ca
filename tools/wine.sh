#!/bin/bash
# Run the tests on a Windows Python under Wine, setting it up first. See docs/developing.md.
#
#   tools/wine.sh [PYTEST ARGUMENTS]
#   tools/wine.sh python [PYTHON ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."

# Not in the checkout: a prefix links to the root folder, which would trap whatever walks it.
export WINEPREFIX=${CHALKSTEP_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/chalkstep-wine}
export WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8
# No Mono, Gecko, debugger or menu entries; and our libraries before Wine's.
export WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase,mscms=n,b"
export KMP_AFFINITY=disabled # torch's OpenMP asks for a processor map that Wine 8 lacks
drive=$WINEPREFIX/drive_c
system=$drive/windows/system32
packages=$drive/venv/Lib/site-packages

# Python's streams are invalid under Wine if they are files, so they are pipes.
windows() { wine "$@" </dev/null 2>&1 | cat; }

compile() { x86_64-w64-mingw32-gcc -shared -o "$system/$1" -x c - "${@:2}"; }

# A library with each function that another imports from it. They all return 0, which is failure.
stand_in() {
    x86_64-w64-mingw32-objdump -p "$2" | awk -v name="$1" '
        /DLL Name:/ { wanted = $3 == name }
        !NF { wanted = 0 }
        wanted && $1 ~ /^[0-9a-f]+$/ { print "void *" $NF "(void) { return 0; }" }
    ' | compile "$1"
}

set_up() {
    for program in wine micromamba python3 x86_64-w64-mingw32-gcc; do
        command -v $program >/dev/null || { echo "Install $program: see docs/developing.md." >&2; exit 1; }
    done
    mkdir -p "$WINEPREFIX"
    windows winecfg -v win10
    rm -rf "$drive/python" "$drive/venv"
    micromamba create -qy --platform win-64 -p "$drive/python" --override-channels -c conda-forge \
        python=3.11 pip
    rm -rf "$drive/python/lib" "$drive/python/bin" # laid out for Linux, and `lib` would hide `Lib`
    cp --remove-destination "$drive/python/ucrtbase.dll" "$system"
    windows 'C:\python\python.exe' -m venv 'C:\venv'
    # Linux's pip unpacks them much faster.
    python3 -m pip install -q --no-deps --no-compile --upgrade --only-binary=:all: \
        --platform win_amd64 --python-version 3.11 --target "$packages" -r tools/constraints.txt
    cp "$packages"/bin/*.exe "$drive/venv/Scripts"

    # What Windows 10 has and Wine 8 lacks: Qt's rarer encodings and colour profiles, which
    # Chalkstep does not use, and the source of random numbers for packages written in Rust.
    stand_in icuuc.dll "$packages/PySide6/Qt6Core.dll"
    stand_in mscms.dll "$packages/PySide6/plugins/platforms/qwindows.dll"
    compile bcryptprimitives.dll -lbcrypt <<'END'
#include <windows.h>
#include <bcrypt.h>
BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return BCRYPT_SUCCESS(BCryptGenRandom(NULL, bytes, count, BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}
END
    cp /usr/share/fonts/truetype/dejavu/*.ttf "$drive/windows/Fonts"
    cp tools/constraints.txt "$WINEPREFIX"
}

cmp -s tools/constraints.txt "$WINEPREFIX/constraints.txt" || set_up

unset "${!PIP_@}" "${!PYTHON@}" "${!QT_@}" "${!NUMBA_@}" "${!OPENBLAS_@}" # meant for Linux
python='C:\venv\Scripts\python.exe'
if [ "${1-}" = python ]; then
    windows "$python" "${@:2}"
else
    windows "$python" -m chalkstep.engine.compiling
    windows "$python" -X utf8 -m pytest "$@"
fi
