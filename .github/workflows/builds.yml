# NOT YET RUN. It would test Bothways on real Linux, Windows and macOS, and build the download for each.
name: Builds
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  licences:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/upload-artifact@v4
        with:
          name: gnu-licences
          path: /usr/share/common-licenses/*GPL-3

  build:
    needs: licences
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: gnu-licences
          path: build/gnu
      - if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0
          libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 xvfb xdotool openbox libglib2.0-bin desktop-file-utils
      - if: runner.os == 'Windows'
        run: |
          choco install -y nsis
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
          echo 'QT_QPA_FONTDIR=C:\Windows\Fonts' >> "$GITHUB_ENV"
      - run: pip install -c requirements.lock -e ".[test,standalone]"
      # With CI set, the tests insist on reference material that is not in the repository.
      - run: env -u CI pytest -n auto
      - run: python resources/standalone/build.py --gnu-licences build/gnu
      - run: python resources/standalone/package.py
      - if: runner.os == 'Linux'
        run: xvfb-run -a -s "-screen 0 1600x1000x24" python tests/standalone/walk.py dist/*.tar.xz
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist\*-setup.exe) /S
          & "$env:LOCALAPPDATA\Programs\Bothways\bothways.exe" check
          if ($LASTEXITCODE) { exit 1 }
          Start-Process -Wait "$env:LOCALAPPDATA\Programs\Bothways\uninstall-bothways.exe" /S
          if (Test-Path "$env:LOCALAPPDATA\Programs\Bothways") { exit 1 }
      - if: runner.os == 'macOS'
        run: dist/Bothways.app/Contents/MacOS/bothways check
      - uses: actions/upload-artifact@v4
        with:
          name: bothways-${{ runner.os }}
          path: |
            dist/*.tar.xz
            dist/*-setup.exe
            dist/*.dmg
