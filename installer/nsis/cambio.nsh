; Replacing an installation all at once.
;
; The new files are unpacked in NUEVO. Then each top-level part goes from the folder to VIEJO, and
; from NUEVO to the folder. The list moves last: until it has, the change is undone, and from then
; on it is completed. Recuperar does whichever applies, also after a power cut.

!define TRABAJO "$INSTDIR\~cambio"
!define NUEVO "${TRABAJO}\nuevo"
!define VIEJO "${TRABAJO}\viejo"
!define FILE_ATTRIBUTE_DIRECTORY_OR_LINK 0x410

!macro CadaParte macro
  !insertmacro ${macro} python
  !insertmacro ${macro} ${VENTANA}
  !insertmacro ${macro} bin
  !insertmacro ${macro} scripts
  !insertmacro ${macro} licencias
  !insertmacro ${macro} ${DESINSTALADOR}
  !insertmacro ${macro} ${LISTA}
!macroend

; Returns from the calling function, with $R9 at 0, if the move fails.
!macro Mover origen destino
  ${If} ${FileExists} "${origen}"
    StrCpy $R0 "${origen}"
    StrCpy $R1 "${destino}"
    Call ${UN}Mover
    ${IfThen} $R9 = 0 ${|} Return ${|}
  ${EndIf}
!macroend

!macro CambiarParte parte
  !insertmacro Mover "$INSTDIR\${parte}" "${VIEJO}\${parte}"
  !insertmacro Mover "${NUEVO}\${parte}" "$INSTDIR\${parte}"
!macroend

!macro DeshacerParte parte
  ${IfNot} ${FileExists} "${NUEVO}\${parte}"
    !insertmacro Mover "$INSTDIR\${parte}" "${NUEVO}\${parte}"
  ${EndIf}
  !insertmacro Mover "${VIEJO}\${parte}" "$INSTDIR\${parte}"
!macroend

!macro Cambio
  ; An antivirus holds new files for a moment.
  Function ${UN}Mover
    StrCpy $R9 1
    ${For} $R8 1 20
      ClearErrors
      Rename $R0 $R1
      ${IfNot} ${Errors}
        Return
      ${EndIf}
      Sleep 250
    ${Next}
    StrCpy $R9 0
  FunctionEnd

  ; Moves all that is in the folder $R0, which is the user's, into $R1. A name that is taken
  ; gains `.anterior`. A link is moved, never followed.
  Function ${UN}Devolver
    System::Store S
    StrCpy $2 $R0
    StrCpy $3 $R1
    FindFirst $0 $1 "$2\*"
    ${DoWhile} $1 != ""
      ${If} $1 != "."
      ${AndIf} $1 != ".."
        System::Call 'kernel32::GetFileAttributesW(w "$2\$1") i .r4'
        IntOp $4 $4 & ${FILE_ATTRIBUTE_DIRECTORY_OR_LINK}
        StrCpy $R0 "$2\$1"
        StrCpy $R1 "$3\$1"
        ${If} $4 = 0x10
        ${AndIf} ${FileExists} "$R1\*.*"
          Call ${UN}Devolver
        ${Else}
          ${DoWhile} ${FileExists} $R1
            StrCpy $R1 "$R1.anterior"
          ${Loop}
          Call ${UN}Mover
        ${EndIf}
      ${EndIf}
      FindNext $0 $1
    ${Loop}
    FindClose $0
    RMDir $2
    System::Store L
  FunctionEnd

  ; Leaves one whole installation, the old or the new. $R9 is 0 if it could not.
  Function ${UN}Recuperar
    SetOutPath $TEMP
    ${If} ${FileExists} "${VIEJO}"
      ${If} ${FileExists} "${NUEVO}\${LISTA}"
        !insertmacro CadaParte DeshacerParte
        RMDir "${VIEJO}"
      ${Else}
        StrCpy $R0 "${VIEJO}"
        ${For} $R7 1 5
          Call ${UN}Quitar
          ${IfThen} $R9 = 0 ${|} ${Break} ${|}
          Sleep 1000
        ${Next}
        Call ${UN}QuitarLaMarca
        StrCpy $R1 $INSTDIR
        Call ${UN}Devolver
      ${EndIf}
    ${EndIf}
    StrCpy $R9 0
    ${IfNot} ${FileExists} "${VIEJO}"
      RMDir /r "${NUEVO}"
      RMDir "${TRABAJO}"
      StrCpy $R9 1
    ${EndIf}
  FunctionEnd
!macroend

!insertmacro ParaAmbos Cambio

; $R9 is 0 if it stopped half way.
Function Cambiar
  SetOutPath $TEMP
  CreateDirectory "${VIEJO}"
  !insertmacro CadaParte CambiarParte
FunctionEnd
