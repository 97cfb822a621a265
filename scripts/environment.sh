# Sourced by the scripts beside it. `prepare [EXTRA]` installs the project into .venv, once for each pyproject.toml.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
bin="$root/.venv/bin"

prepare() {
    stamp="$root/.venv/installed-${1:-base}"
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Wound Ledger needs Python 3.11 or later: set PYTHON to one." >&2
        exit 1
    fi
    echo "Setting up $root/.venv ..." >&2
    # A checkout that has been moved has an environment full of old paths.
    grep -qsF "$root/.venv" "$bin/pip" || "$python" -m venv --clear "$root/.venv"
    "$bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2 </dev/null
    echo "$wanted" >"$stamp"
}
