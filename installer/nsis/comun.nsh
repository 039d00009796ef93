; What the installer and the uninstaller share. NSIS wants each function once for each of them,
; hence the macros. A function takes its arguments in $R0 and $R1 and answers in $R9.

!define ERROR_SHARING_VIOLATION 32
!define ERROR_ALREADY_EXISTS 183

!macro Fallar codigo texto
  Push "${texto}"
  Call ${UN}Decir
  SetErrorLevel ${codigo}
  Abort "${texto}"
!macroend
!define Fallar "!insertmacro Fallar"

; Runs the lines up to FinDeLista with $1 as each entry of a list of installed files.
!macro EnLaLista lista
  FileOpen $0 "${lista}" r
  ${Do}
    ClearErrors
    FileReadUTF16LE $0 $1
    ${IfThen} ${Errors} ${|} ${Break} ${|}
    StrCpy $1 $1 -2
!macroend
!macro FinDeLista
  ${Loop}
  FileClose $0
!macroend

!macro Comun
  ; Writes the text on the stack as UTF-8 to the handle under it.
  Function ${UN}Escribir
    System::Store S
    Pop $1
    Pop $0
    System::Alloc 4096
    Pop $2
    System::Call 'kernel32::WideCharToMultiByte(i 65001, i 0, w r1, i -1, p r2, i 4096, p 0, p 0) i .r3'
    IntOp $3 $3 - 1
    System::Call 'kernel32::WriteFile(p r0, p r2, i r3, *i 0, p 0)'
    System::Free $2
    System::Store L
  FunctionEnd

  ; Tells the user the text on the stack: in a dialog or, when silent, on the standard error.
  Function ${UN}Decir
    System::Store S
    Pop $0
    ${If} ${Silent}
      System::Call 'kernel32::GetStdHandle(i -12) p .r1'
      ${If} $1 P= 0
        System::Call 'kernel32::AttachConsole(i -1)'
        System::Call 'kernel32::GetStdHandle(i -12) p .r1'
      ${EndIf}
      StrCpy $0 "$0$\r$\n"
      StrLen $2 $0
      System::Call 'kernel32::WriteConsoleW(p r1, w r0, i r2, *i 0, p 0) i .r3'
      ${If} $3 = 0
        Push $1
        Push $0
        Call ${UN}Escribir
      ${EndIf}
    ${Else}
      MessageBox MB_OK|MB_ICONEXCLAMATION $0
    ${EndIf}
    System::Store L
  FunctionEnd

  Function ${UN}Empezar
    ReadEnvStr $Datos JMAX_HOME
    ${IfThen} $Datos == "" ${|} StrCpy $Datos "$LOCALAPPDATA\JMAX" ${|}
    System::Call 'kernel32::GetFullPathNameW(w "$Datos", i ${NSIS_MAX_STRLEN}, w .s, p 0)'
    Pop $Datos
    ${GetOptions} $CMDLINE "/IDIOMA=" $0
    ${If} $0 == es
      StrCpy $LANGUAGE ${LANG_SPANISHINTERNATIONAL}
    ${ElseIf} $0 == en
      StrCpy $LANGUAGE ${LANG_ENGLISH}
    ${Else}
      !if "${UN}" == ""
        !insertmacro MUI_LANGDLL_DISPLAY
      !else
        ReadRegStr $0 HKCU "${CLAVE}" Idioma
        ${IfThen} $0 != "" ${|} StrCpy $LANGUAGE $0 ${|}
      !endif
    ${EndIf}
  FunctionEnd

  Function ${UN}ExigirSerElUnico
    System::Call 'kernel32::CreateMutexW(p 0, i 0, w "${IDENTIDAD}.instalador") p ?e'
    Pop $0
    ${If} $0 = ${ERROR_ALREADY_EXISTS}
      ${Fallar} ${EN_USO} "$(OtroInstalador)"
    ${EndIf}
  FunctionEnd

  ; Goes on only once nothing runs from the folder $R0. Every command of ours loads Python's DLL,
  ; and Windows lets nobody write a DLL that is loaded.
  Function ${UN}ExigirCerrado
    ${Do}
      StrCpy $3 0
      FindFirst $0 $1 "$R0\python\python3*.dll"
      ${DoWhile} $1 != ""
        System::Call 'kernel32::CreateFileW(w "$R0\python\$1", i 0x40000000, i 7, p 0, i 3, i 0, p 0) p .r2 ?e'
        Pop $4
        ${If} $2 P<> -1
          System::Call 'kernel32::CloseHandle(p r2)'
        ${ElseIf} $4 = ${ERROR_SHARING_VIOLATION}
          StrCpy $3 1
        ${EndIf}
        FindNext $0 $1
      ${Loop}
      FindClose $0
      ${IfThen} $3 = 0 ${|} Return ${|}
    ${LoopWhile} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Cierralo)" /SD IDCANCEL IDRETRY`
    ${If} ${Silent}
      ${Fallar} ${EN_USO} "$(SigueAbierto)"
    ${EndIf}
    SetErrorLevel ${EN_USO}
    Abort "$(SigueAbierto)"
  FunctionEnd

  ; Deletes from the folder $R0 the files on its list, and the bytecode made from them.
  ; $R9 is how many of them could not be deleted.
  Function ${UN}Quitar
    StrCpy $R9 0
    !insertmacro EnLaLista "$R0\${LISTA}"
      StrCpy $2 $1 1 -1
      ${If} $2 == "\"
        Delete "$R0\$1__pycache__\*.pyc"
        RMDir "$R0\$1__pycache__"
        RMDir "$R0\$1"
      ${Else}
        Delete "$R0\$1"
        ${IfThen} ${FileExists} "$R0\$1" ${|} IntOp $R9 $R9 + 1 ${|}
      ${EndIf}
    !insertmacro FinDeLista
  FunctionEnd

  ; The list goes last: it is what marks the folder $R0 as ours.
  Function ${UN}QuitarLaMarca
    Delete "$R0\${DESINSTALADOR}"
    Delete "$R0\${LISTA}"
    RMDir $R0
  FunctionEnd

  ; Runs `poner` or `quitar` ($R1) on the user's PATH for the commands in the folder $R0.
  Function ${UN}Ordenes
    StrCpy $0 ""
    ExecWait '"$INSTDIR\python\pythonw.exe" -m jmax_windows.ordenes $R1 "$R0\bin"' $0
    ${If} $0 != 0
      Push "$(SinPath)"
      Call ${UN}Decir
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
  FunctionEnd
!macroend

!macro ParaAmbos macro
  !define /redef UN "un."
  !insertmacro ${macro}
  !define /redef UN ""
  !insertmacro ${macro}
!macroend

!insertmacro ParaAmbos Comun
