#!/usr/bin/env bash
# Regenerate the paper from a fresh clone. Needs Python 3.11 or newer (or name one in PYTHON).
#
#   ./run_all.sh                    tables, figures, the paper and every notebook: minutes on two cores
#   ./run_all.sh --profile laptop   also trains small models on the corpus: hours on a CPU
#   ./run_all.sh --profile paper    the paper's models, five seeds: needs a GPU
#   ./run_all.sh --test             lint, types, tests and the notebooks' recorded outputs
#
# Other options go to `roast reproduce` (see --help). The first call installs into .venv: about 2 GB
# with a CPU build of torch, 7 GB with the CUDA build that Linux gets by default (see docs/researcher/running.md).
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$root/.venv

# The stamp is written last, so an interrupted install is redone, as is one that has moved or is outdated.
wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
if [[ ! -x $venv/bin/python || $(cat "$venv/installed" 2>/dev/null) != "$wanted" ]]; then
    if ! "$venv/bin/python" -c 'import sys; sys.exit(sys.version_info < (3, 11) or sys.prefix == sys.base_prefix)' 2>/dev/null; then
        for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11} ""; do
            [[ $python ]] || { echo "ROAST needs Python 3.11 or newer. Install it, or name it in PYTHON." >&2; exit 1; }
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        "$python" -m venv --clear "$venv"
    fi
    echo "Installing into $venv" >&2
    (
        cd "$root"
        "$venv/bin/python" -m pip --version &>/dev/null || "$venv/bin/python" -m ensurepip >/dev/null
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -c constraints.txt torch==2.13.0
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
    )
    echo "$wanted" >"$venv/installed"
fi

if [[ ${1:-} != --test ]]; then
    exec "$venv/bin/python" -m roast_absa reproduce "$@"
fi

shift
cd "$root"
unset MPLBACKEND
export TQDM_DISABLE=1 PYTHONHASHSEED=0
"$venv/bin/python" -m ruff check
"$venv/bin/python" -m ruff format --check
"$venv/bin/lint-imports" --no-cache
"$venv/bin/python" -m mypy
"$venv/bin/python" -m pytest --nbval --nbval-current-env "$@"
