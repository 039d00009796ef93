; The installer's identity and its pages. construir.py passes the defines in capitals that are
; not set here.

Target ${DESTINO}
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 32
; The program tells one installation from the next by the date of its files.
SetDateSave off
AllowSkipFiles off
ShowInstDetails nevershow
ShowUninstDetails nevershow

!define NOMBRE "JMAX Panel"
!define IDENTIDAD "JMAX.Panel"
!define CLAVE "Software\Microsoft\Windows\CurrentVersion\Uninstall\${IDENTIDAD}"
!define ACCESO "$SMPROGRAMS\${NOMBRE}.lnk"
!define VENTANA "JMAX.exe"
!define LISTA "jmax-panel.lista"
!define DESINSTALADOR "desinstalar.exe"

; Exit codes. NSIS itself gives 1 for a cancellation.
!define FALLO 2
!define CARPETA_AJENA 3
!define EN_USO 4
!define QUEDAN_DATOS 5

Name "${NOMBRE}"
OutFile "${SALIDA}"
InstallDir "$LOCALAPPDATA\Programs\JMAX"
InstallDirRegKey HKCU "${CLAVE}" InstallLocation
BrandingText "${NOMBRE} ${VERSION}"

VIProductVersion ${NUMEROS}
VIAddVersionKey /LANG=0 ProductName "${NOMBRE}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "${NOMBRE} Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!include MUI2.nsh
!include FileFunc.nsh
!include WinVer.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define MUI_ICON "${OBRA}\jmax.ico"
!define MUI_UNICON "${OBRA}\jmax.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${OBRA}\lateral.bmp"
!define MUI_LANGDLL_WINDOWTITLE "${NOMBRE}"
!define MUI_LANGDLL_INFO "Elige un idioma. / Choose a language."

!define MUI_WELCOMEPAGE_TITLE "${NOMBRE} ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "$(Bienvenida)"
!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_HEADER_TEXT "$(CarpetaTitulo)"
!define MUI_PAGE_HEADER_SUBTEXT "$(CarpetaSubtitulo)"
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(Carpeta)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE AlElegirCarpeta
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "$(FinalTitulo)"
!define MUI_FINISHPAGE_TEXT "$(Final)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${VENTANA}"
!define MUI_FINISHPAGE_RUN_TEXT "$(Abrir)"
!define MUI_FINISHPAGE_NOREBOOTSUPPORT
!insertmacro MUI_PAGE_FINISH

UninstPage custom un.PreguntarPorLosDatos un.LeerRespuesta
!insertmacro MUI_UNPAGE_INSTFILES

; The first is the one for a Windows in any other language.
!insertmacro MUI_LANGUAGE SpanishInternational
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_RESERVEFILE_LANGDLL
ReserveFile /plugin System.dll
ReserveFile /plugin nsDialogs.dll
ReserveFile "${OBRA}\${LISTA}"

Var Datos

!include textos.nsh
!include comun.nsh
!include cambio.nsh
!include copia.nsh
!include carpeta.nsh
!include instalar.nsh
!include desinstalar.nsh
