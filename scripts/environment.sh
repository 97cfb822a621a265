# Sourced by the scripts beside it. `prepare [EXTRA]` installs the project into .venv, once for each pyproject.toml.
# PYTHON names the interpreter, VENV another folder than .venv, and PINS a file of versions to hold to.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
venv=${VENV:-$root/.venv}
bin="$venv/bin"

prepare() {
    stamp="$venv/installed-${1:-base}"
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Wound Ledger needs Python 3.11 or later: set PYTHON to one." >&2
        exit 1
    fi
    echo "Setting up $venv ..." >&2
    # A checkout that has been moved has an environment full of old paths.
    grep -qsF "$venv" "$bin/pip" || "$python" -m venv --clear "$venv"
    "$bin/python" -m pip install --quiet --disable-pip-version-check ${PINS:+--constraint "$PINS"} \
        --editable "$root${1:+[$1]}" >&2 </dev/null
    echo "$wanted" >"$stamp"
}
