; Uninstalling.

!define /redef UN "un."

Var BorrarDatos
Var Casilla

Function un.onInit
  ClearErrors
  ${GetOptions} $CMDLINE "/BORRARDATOS" $0
  ${IfNotThen} ${Errors} ${|} StrCpy $BorrarDatos 1 ${|}
  Call un.Empezar
FunctionEnd

Function un.PreguntarPorLosDatos
  !insertmacro MUI_HEADER_TEXT "$(QuitarTitulo)" "$(QuitarSubtitulo)"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateLabel} 0 0 100% 60u "$(QuitarTexto)"
  Pop $0
  ${NSD_CreateCheckbox} 0 68u 100% 12u "$(BorrarDatos)"
  Pop $Casilla
  ${NSD_SetState} $Casilla $BorrarDatos
  nsDialogs::Show
FunctionEnd

Function un.LeerRespuesta
  ${NSD_GetState} $Casilla $BorrarDatos
  ${If} $BorrarDatos = 1
  ${AndIfNot} ${Cmd} `MessageBox MB_YESNO|MB_ICONEXCLAMATION|MB_DEFBUTTON2 "$(BorrarSeguro)" IDYES`
    Abort
  ${EndIf}
FunctionEnd

Section Uninstall
  SetDetailsPrint none
  Call un.ExigirSerElUnico
  StrCpy $R0 $INSTDIR
  Call un.ExigirCerrado
  Call un.Recuperar
  ${If} $R9 = 0
    ${Fallar} ${FALLO} "$(QuedanArchivos)"
  ${ElseIfNot} ${FileExists} "$INSTDIR\${LISTA}"
    ${Fallar} ${FALLO} "$(SinLista)"
  ${EndIf}

  StrCpy $0 ""
  ${If} $BorrarDatos = 1
    ExecWait '"$INSTDIR\python\pythonw.exe" -m jmax_windows.datos' $0
    ${If} $0 != 0
      Push "$(QuedanDatos)"
      Call un.Decir
      SetErrorLevel ${QUEDAN_DATOS}
    ${EndIf}
  ${EndIf}
  ${If} $0 != 0
    StrCpy $R0 $INSTDIR
    Call un.GuardarCopia
  ${EndIf}

  StrCpy $R0 $INSTDIR
  StrCpy $R1 quitar
  Call un.Ordenes
  SetDetailsPrint textonly
  Call un.Quitar
  ${If} $R9 > 0
    ${Fallar} ${FALLO} "$(QuedanArchivos)"
  ${EndIf}
  Call un.QuitarLaMarca

  ReadRegStr $0 HKCU "${CLAVE}" InstallLocation
  ${IfNot} ${FileExists} "$0\${LISTA}"
    Delete "${ACCESO}"
    DeleteRegKey HKCU "${CLAVE}"
  ${EndIf}
  Call un.AvisarDeLaCopia
  SetDetailsPrint both
SectionEnd
