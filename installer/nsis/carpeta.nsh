; Whether a folder may be installed in.

Var Alternativa

; $R9 is 1 if the folder $R0 holds a program that this installer did not put there. A folder with
; other files, such as those that an uninstallation left, is fine while none would be replaced.
Function EsAjena
  StrCpy $R9 0
  ${If} ${FileExists} "$R0\${LISTA}"
  ${OrIf} ${FileExists} "$R0\~cambio"
  ${OrIfNot} ${FileExists} $R0
    Return
  ${EndIf}
  StrCpy $R9 1
  ${If} ${FileExists} "$R0\*.exe"
  ${OrIf} ${FileExists} "$R0\python\*.exe"
  ${OrIf} ${FileExists} "$R0\jmax\core"
  ${OrIf} ${FileExists} "$R0\backend"
    Return
  ${EndIf}
  StrCpy $R9 0
  !insertmacro EnLaLista "$PLUGINSDIR\${LISTA}"
    StrCpy $2 $1 1 -1
    ${If} $2 != "\"
    ${AndIf} ${FileExists} "$R0\$1"
      StrCpy $R9 1
      ${Break}
    ${EndIf}
  !insertmacro FinDeLista
FunctionEnd

; $Alternativa is empty if $INSTDIR will do, and otherwise a folder beside it that will.
Function RevisarCarpeta
  StrCpy $Alternativa ""
  StrCpy $R0 $INSTDIR
  StrCpy $R7 1
  ${Do}
    Call EsAjena
    ${IfThen} $R9 = 0 ${|} Return ${|}
    StrCpy $R0 "$INSTDIR Panel"
    ${IfThen} $R7 > 1 ${|} StrCpy $R0 "$R0 $R7" ${|}
    StrCpy $Alternativa $R0
    IntOp $R7 $R7 + 1
  ${Loop}
FunctionEnd

; Abort keeps the user on the page.
Function AlElegirCarpeta
  Call RevisarCarpeta
  ${If} $Alternativa != ""
    ${IfNot} ${Cmd} `MessageBox MB_YESNO|MB_ICONEXCLAMATION "$(Ajena)" IDYES`
      Abort
    ${EndIf}
    ; NSIS reads the box once more after this function.
    SendMessage $mui.DirectoryPage.Directory ${WM_SETTEXT} 0 "STR:$Alternativa"
    StrCpy $INSTDIR $Alternativa
  ${EndIf}
FunctionEnd
