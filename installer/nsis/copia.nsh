; The copy of the files that users edit, made before an installation goes. At its next start the
; program merges the hints in it, and shows its aviso.txt.

Var Copia

!macro Copiar origen nombre
  ${If} ${FileExists} "${origen}"
    System::Call 'kernel32::CopyFileW(w "${origen}", w "$Copia\${nombre}", i 1) i .r0'
    ${If} $0 = 0
      Call ${UN}DescartarCopia
      ${Fallar} ${FALLO} "$(NoSePuedeGuardar)"
    ${EndIf}
    SetFileAttributes "$Copia\${nombre}" NORMAL
  ${EndIf}
!macroend

!macro Copia
  ; $R9 is 1 if the files $R0 and $R1 both exist and hold the same bytes.
  Function ${UN}Iguales
    StrCpy $R9 0
    ClearErrors
    FileOpen $0 $R0 r
    FileOpen $1 $R1 r
    ${IfNot} ${Errors}
      ${Do}
        FileReadByte $0 $2
        FileReadByte $1 $3
        ${IfThen} "$2$3" == "" ${|} StrCpy $R9 1 ${|}
      ${LoopWhile} "$R9:$2" == "0:$3"
    ${EndIf}
    FileClose $0
    FileClose $1
  FunctionEnd

  ; Copies from the installation in the folder $R0.
  Function ${UN}GuardarCopia
    StrCpy $5 "$R0\python\Lib\site-packages"
    FindFirst $0 $1 "$5\jmax_panel-*.dist-info"
    FindClose $0
    StrCpy $6 "$5\$1\extra_metadata"
    StrCpy $5 "$5\jmax\core"

    ${Do}
      ${GetTime} "" LS $0 $1 $2 $3 $4 $7 $8
      StrCpy $4 "0$4" "" -2
      StrCpy $Copia "$Datos\anterior\$2$1$0T$4$7$8Z"
      ${IfNotThen} ${FileExists} $Copia ${|} ${Break} ${|}
      Sleep 200
    ${Loop}
    CreateDirectory $Copia
    ; The shipped file first: the user's one alone would be taken for all their own work.
    !insertmacro Copiar "$6\harness.py" harness.serie.py
    !insertmacro Copiar "$5\harness.py" harness.py

    StrCpy $R0 "$5\presupuestos.py"
    StrCpy $R1 "$6\presupuestos.py"
    Call ${UN}Iguales
    ${If} $R9 = 0
    ${AndIf} ${FileExists} $R0
      !insertmacro Copiar $R1 presupuestos.serie.py
      !insertmacro Copiar $R0 presupuestos.py
      FileOpen $0 "$Copia\aviso.txt" w
      Push $0
      Push "$(Presupuestos)"
      Call ${UN}Escribir
      FileClose $0
    ${EndIf}
    RMDir $Copia
  FunctionEnd

  ; For when the installation stays after all.
  Function ${UN}DescartarCopia
    ${If} $Copia != ""
      Delete "$Copia\*.py"
      Delete "$Copia\aviso.txt"
      RMDir $Copia
      StrCpy $Copia ""
    ${EndIf}
  FunctionEnd

  Function ${UN}AvisarDeLaCopia
    ${If} $Copia != ""
    ${AndIf} ${FileExists} "$Copia\presupuestos.py"
      Push "$(Presupuestos)"
      Call ${UN}Decir
    ${EndIf}
  FunctionEnd
!macroend

!insertmacro ParaAmbos Copia
