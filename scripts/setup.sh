#!/bin/sh
# Installs what `make demo` (argument: demo) or `make test` (argument: test) lacks, saying so first.
set -eu

packages="libcairo2-dev pkg-config gcc"
extras=pycairo
if [ "$1" = test ]; then
  # The tests read our output back with other people's programs.
  packages="$packages librsvg2-bin poppler-utils hp2xx qqwing chromium firefox-esr git ghostscript fonts-dejavu-core fonts-noto-color-emoji fonts-ipafont-gothic"
  extras=pycairo,dev
fi
"$PYTHON" -c 'import ensurepip' 2>/dev/null || packages="$packages python3-venv"
"$PYTHON" -c 'import os, sysconfig; assert os.path.exists(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
  packages="$packages python3-dev"

if command -v apt-get >/dev/null; then
  missing=
  for package in $packages; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  if [ -n "$missing" ]; then
    echo "Installing these system packages with apt-get:$missing"
    [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
  fi
elif ! pkg-config --exists cairo 2>/dev/null; then
  echo "Install cairo and pkg-config first (brew install cairo pkg-config; dnf install cairo-devel)." >&2
  exit 2
fi

echo "Installing mazeart and its Python packages into $VENV"
[ -x "$VENV/bin/python" ] || "$PYTHON" -m venv "$VENV"
"$VENV/bin/python" -m pip install --quiet --editable ".[$extras]"
