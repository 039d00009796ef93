name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  instalador:
    runs-on: windows-2022
    timeout-minutes: 40
    defaults:
      run:
        shell: pwsh
    steps:
      - name: Keep the repository's line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install NSIS
        run: choco install nsis --yes --no-progress
      - name: Build
        run: python installer/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: JMAX-Setup
          path: dist/*.exe
          if-no-files-found: error
      - name: Install, use, upgrade and uninstall
        run: ./.github/recorrido.ps1
      - name: Run the ordinary tests on the installed Python
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $carpeta = "$env:RUNNER_TEMP\José Peña\JMAX"
          $instalador = Start-Process (Get-Item dist/*.exe) "/S /D=$carpeta" -Wait -PassThru
          if ($instalador.ExitCode) { throw "The installer exited with $($instalador.ExitCode)." }
          python -m installer.pruebas "$carpeta\python"
          $env:QT_QPA_FONTDIR = "$env:WINDIR\Fonts"
          & "$carpeta\python\python.exe" -m pytest
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: capturas
          path: build/capturas
