# Installs, uses, upgrades and uninstalls the built installer on a real Windows.
# It uses the account's own data folder and credential store, so it runs only on a CI runner.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
if (-not $env:GITHUB_ACTIONS) { throw 'This script is for a throwaway runner.' }

$programa = "$env:LOCALAPPDATA\Programs\JMAX"
$python = "$programa\python\python.exe"
$jmax = "$programa\bin\jmax.exe"
$menu = [Environment]::GetFolderPath('Programs')
$instalador = (Get-Item dist/*.exe).FullName

function Exigir($cierto, $que) { if (-not $cierto) { throw "Expected: $que." } }
function Esperar($que, $condicion) {
    $limite = (Get-Date).AddSeconds(120)
    while (-not (& $condicion)) {
        Exigir ((Get-Date) -lt $limite) $que
        Start-Sleep -Milliseconds 200
    }
}
function Codigo($exe, $opciones) { (Start-Process $exe $opciones -Wait -PassThru).ExitCode }

Exigir ((Codigo $instalador '/S') -eq 0) 'a silent installation'
$acceso = (New-Object -ComObject Shell.Application).NameSpace($menu).ParseName('JMAX Panel.lnk')
Exigir ($acceso.ExtendedProperty('System.AppUserModel.ID') -eq 'JMAX.Panel') 'the taskbar identity'

$turno = "$env:RUNNER_TEMP\turno.jsonl"
'{"id": "t1", "modelo": "qwen3", "cumplio": true, "chat": "c1", "respuesta_id": "r1"}' > $turno
& $jmax importar $turno
& $jmax calificar c1 r1 5
& $jmax pistas promover fs_read --texto 'Mira la carpeta.'
& "$env:LOCALAPPDATA\Programs\JMAX\python\python.exe" scripts\ver_traza.py
Exigir ((Codigo "$programa\JMAX.exe" "--demo --captura `"$PWD\build\capturas`"") -eq 0) 'screenshots'

Start-Process $acceso.Path
Esperar 'the window' { Get-Process | Where-Object MainWindowTitle -eq 'JMAX Panel' }
Exigir ((Codigo $instalador '/S') -eq 4) 'a refusal while the window is open'
$ventana = Get-Process | Where-Object MainWindowTitle -eq 'JMAX Panel'
Exigir ($ventana.CloseMainWindow() -and $ventana.WaitForExit(60000)) 'the window to close'

Exigir ((Codigo $instalador '/S') -eq 0) 'an upgrade'
& $jmax pistas listar
$pista = & $python -c "from jmax.core.harness import _HINTS; print(_HINTS['fs_read'])"
Exigir ($pista -eq 'Mira la carpeta.') 'the hint after the upgrade'
$traza = & $jmax traza --json | ConvertFrom-Json
Exigir ($traza.turnos[0].estrellas -eq 5) 'the rating after the upgrade'

Start-Process "$programa\desinstalar.exe" '/S' -Wait
Esperar 'the program to be gone' { -not (Test-Path $programa) }
Exigir (Test-Path "$env:LOCALAPPDATA\JMAX\backend\data\jmax.db") 'the data after uninstalling'
