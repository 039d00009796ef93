; Installing and upgrading.

Var Previa ; an installation of ours in another folder, which this one replaces
Var Rechazada ; a /D= that NSIS found invalid, and replaced with the usual folder without a word

Function .onInit
  System::Call 'kernel32::GetCommandLineW() w .r0'
  ${GetOptions} $0 "/D=" $0
  StrLen $1 $0
  StrCpy $1 "$INSTDIR\" $1
  ${IfThen} $0 != $1 ${|} StrCpy $Rechazada $0 ${|}

  InitPluginsDir
  File "/oname=$PLUGINSDIR\${LISTA}" "${OBRA}\${LISTA}"
  Call Empezar
FunctionEnd

Function ExigirCerradas
  StrCpy $R0 $INSTDIR
  Call ExigirCerrado
  ${If} $Previa != ""
    StrCpy $R0 $Previa
    Call ExigirCerrado
  ${EndIf}
FunctionEnd

Function Preparar
  ; Only a 64-bit Windows has this variable.
  ReadEnvStr $0 ProgramW6432
  ${IfNot} ${AtLeastWin10}
  ${OrIf} $0 == ""
    ${Fallar} ${FALLO} "$(WindowsAntiguo)"
  ${EndIf}
  Call ExigirSerElUnico
  ${If} $Rechazada != ""
  ${AndIf} ${Silent}
    StrCpy $INSTDIR $Rechazada
    ${Fallar} ${FALLO} "$(NoSePuedeEscribir)"
  ${EndIf}
  Call RevisarCarpeta
  ${If} $Alternativa != ""
    ${Fallar} ${CARPETA_AJENA} "$(AjenaSinPreguntar)"
  ${EndIf}
  StrCpy $R0 $INSTDIR
  Call ExigirCerrado
  Call Recuperar
  ${If} $R9 = 0
    ${Fallar} ${FALLO} "$(NoSePuedeCambiar)"
  ${EndIf}
FunctionEnd

; A folder has many spellings, so this one is told by the work folder that it now holds.
Function BuscarPrevia
  ReadRegStr $R0 HKCU "${CLAVE}" InstallLocation
  ${If} $R0 != ""
  ${AndIf} ${FileExists} "$R0\${LISTA}"
  ${AndIfNot} ${FileExists} "$R0\~cambio"
    StrCpy $Previa $R0
  ${EndIf}
FunctionEnd

Function QuitarPrevia
  StrCpy $R0 $Previa
  Call Quitar
  ${IfThen} $R9 = 0 ${|} Call QuitarLaMarca ${|}
  StrCpy $R1 quitar
  Call Ordenes
FunctionEnd

; The taskbar groups the window with the shortcut that carries its AppUserModelID.
Function CrearAcceso
  SetOutPath $PROFILE ; the shortcut's working folder
  CreateShortcut "${ACCESO}" "$INSTDIR\${VENTANA}" "" "$INSTDIR\${VENTANA}" 0 SW_SHOWNORMAL "" "$(Descripcion)"
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${ACCESO}", 2).r5'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
    ${If} $5 = 0
    ${AndIf} $1 P<> 0
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID}) p .r2'
      System::Call '*(&w32 "${IDENTIDAD}") p .r3'
      System::Call '*(&i2 ${VT_LPWSTR}, &i2 0, &i4 0, p r3, p 0) p .r4'
      ${IPropertyStore::SetValue} $1 '($2, $4)'
      ${IPropertyStore::Commit} $1 ''
      ${IPersistFile::Save} $0 '("${ACCESO}", 1)'
      ${IUnknown::Release} $1 ''
      System::Free $2
      System::Free $3
      System::Free $4
    ${EndIf}
    ${IUnknown::Release} $0 ''
  ${EndIf}
FunctionEnd

Function Registrar
  WriteRegStr HKCU "${CLAVE}" DisplayName "${NOMBRE}"
  WriteRegStr HKCU "${CLAVE}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${CLAVE}" DisplayIcon "$INSTDIR\${VENTANA}"
  WriteRegStr HKCU "${CLAVE}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${CLAVE}" UninstallString '"$INSTDIR\${DESINSTALADOR}"'
  WriteRegStr HKCU "${CLAVE}" QuietUninstallString '"$INSTDIR\${DESINSTALADOR}" /S'
  WriteRegStr HKCU "${CLAVE}" Idioma $LANGUAGE
  WriteRegDWORD HKCU "${CLAVE}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${CLAVE}" NoModify 1
  WriteRegDWORD HKCU "${CLAVE}" NoRepair 1
FunctionEnd

Var Desempaquetando

Section
  SetDetailsPrint textonly
  Call Preparar

  StrCpy $Desempaquetando 1
  CreateDirectory "${NUEVO}"
  ${IfNot} ${FileExists} "${NUEVO}\*.*"
    ${Fallar} ${FALLO} "$(NoSePuedeEscribir)"
  ${EndIf}
  Call BuscarPrevia
  ClearErrors
  SetOutPath "${NUEVO}"
  File /r "${OBRA}\JMAX\*"
  File "${OBRA}\${LISTA}"
  WriteUninstaller "${NUEVO}\${DESINSTALADOR}"
  ${If} ${Errors}
    ${Fallar} ${FALLO} "$(NoSePuedeEscribir)"
  ${EndIf}
  SetDetailsPrint none

  ; Again, because unpacking takes long enough to open the program.
  Call ExigirCerradas
  ${If} $Previa != ""
    StrCpy $R0 $Previa
    Call GuardarCopia
    Call AvisarDeLaCopia
    StrCpy $Copia ""
  ${EndIf}
  ${If} ${FileExists} "$INSTDIR\${LISTA}"
    StrCpy $R0 $INSTDIR
    Call GuardarCopia
  ${EndIf}
  Call Cambiar
  ${If} $R9 = 0
    Call Recuperar
    ${IfThen} $R9 = 1 ${|} Call DescartarCopia ${|}
    ${Fallar} ${FALLO} "$(NoSePuedeCambiar)"
  ${EndIf}

  Call Registrar
  Call Recuperar
  ${IfThen} $Previa != "" ${|} Call QuitarPrevia ${|}
  StrCpy $R0 $INSTDIR
  StrCpy $R1 poner
  Call Ordenes
  Call CrearAcceso
  Call AvisarDeLaCopia
  SetDetailsPrint both
SectionEnd

Function .onInstFailed
  ${If} $Desempaquetando = 1
    Call Recuperar
    RMDir $INSTDIR
  ${EndIf}
FunctionEnd
